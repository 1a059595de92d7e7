#pragma once

#include <vector>

#include "core/vector.hpp"

namespace riprap {

struct Hull {
  std::vector<Vec3> corners;
  double volume = 0;
};

// Throws an InputError if the points lie in one plane.
Hull convex_hull(const std::vector<Vec3>& points);

}  // namespace riprap
