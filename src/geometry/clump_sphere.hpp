#pragma once

#include "core/span.hpp"
#include "core/vector.hpp"

namespace riprap {

struct ClumpSphere {
  Vec3 centre;
  double radius = 0;
};

// Every pair of two clumps' spheres may have to be tested.
inline constexpr int most_clump_spheres = 1000;

// Exact outside the clump. Inside it is negative, and the depth in the sphere that holds the point deepest.
RIPRAP_PORTABLE double distance_to(Span<ClumpSphere> spheres, const Vec3& p) {
  double least = HUGE_VAL;
  for (const auto& [centre, radius] : spheres) {
    const double apart2 = norm2(p - centre);
    if (apart2 < (least + radius) * (least + radius)) least = lesser(least, root(apart2) - radius);
  }
  return least;
}

}  // namespace riprap
