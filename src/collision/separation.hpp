#pragma once

#include "collision/convex_body.hpp"

namespace riprap {

// The corners at the ends of an edge, or -1.
struct EdgeEnds {
  int ends[2] = {-1, -1};

  RIPRAP_PORTABLE int operator[](int end) const { return ends[end]; }
};

// The plane that best parts two convex bodies: their distance if they are apart, and otherwise the shortest way out.
struct Separation {
  Vec3 normal;  // from the first to the second
  double gap = -HUGE_VAL;
  Vec3 on_first;
  int first_corner = 0;  // each body's farthest towards the other
  int second_corner = 0;
  std::uint64_t features = 0;
  EdgeEnds first_edge;  // where two edges cross
  EdgeEnds second_edge;

  [[nodiscard]] RIPRAP_PORTABLE ContactPoint point() const { return {on_first + (gap / 2) * normal, normal, gap}; }
};

// Starts from the `features` of an earlier result, if they are not 0. Beyond `reach`, the gap is only a close lower
// bound.
RIPRAP_OUTLINE Separation separation(const ConvexBody& first, const ConvexBody& second, std::uint64_t features,
                                     double reach);

}  // namespace riprap
