#pragma once

#include <vector>

#include "geometry/triangle_tree.hpp"

namespace riprap {

// A way from a corner into its solid that never leaves it. A surface that cuts this way has been pierced by the corner.
struct CornerRoot {
  Vec3 inner;  // halfway through the solid, straight in from the corner
  Vec3 end;    // the centre if that is in sight, and otherwise `inner`
};

struct CornerRoots {
  // Of a closed mesh about its centre of mass, for some of its vertices.
  CornerRoots(const TriangleTree& triangles, const std::vector<Vec3>& corners);

  std::vector<CornerRoot> roots;
  bool all_reach_centre = true;
};

}  // namespace riprap
