#pragma once

#include <array>

#include "collision/convex_body.hpp"

namespace riprap {

// The plane that best parts two convex bodies: their distance if they are apart, and otherwise the shortest way out.
struct Separation {
  Vec3 normal;  // from the first to the second
  double gap = -HUGE_VAL;
  Vec3 on_first;
  int first_corner = 0;  // each body's farthest towards the other
  int second_corner = 0;
  std::uint64_t features = 0;
  // Where two edges cross, their ends. Otherwise -1.
  std::array<int, 2> first_edge{-1, -1};
  std::array<int, 2> second_edge{-1, -1};

  [[nodiscard]] ContactPoint point() const { return {on_first + (gap / 2) * normal, normal, gap}; }
};

// Starts from the `features` of an earlier result, if they are not 0. Beyond `reach`, the gap is only a close lower
// bound.
Separation separation(const ConvexBody& first, const ConvexBody& second, std::uint64_t features, double reach);

}  // namespace riprap
