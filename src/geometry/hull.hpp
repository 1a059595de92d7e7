#pragma once

#include <vector>

#include "geometry/mesh.hpp"

namespace riprap {

struct Hull {
  std::vector<Vec3> corners;
  std::vector<std::vector<int>> faces;  // their corners, anticlockwise seen from outside
  double volume = 0;
};

// Faces are listed only with a `flatness`: those that are coplanar within it, over the points' extent, are merged.
// Throws an InputError if the points lie in one plane.
Hull convex_hull(const std::vector<Vec3>& points, double flatness = 0);

// Twice the area, along the outward normal.
Vec3 area_vector(const Hull& hull, const std::vector<int>& face);

TriangleMesh triangulated(const Hull& hull);

}  // namespace riprap
