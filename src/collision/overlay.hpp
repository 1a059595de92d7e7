#pragma once

#include <vector>

#include "collision/separation.hpp"

namespace riprap {

// The most that a pair turns while it moves by the reach. A point on a steeper slope above another cannot touch first.
inline double tilt_within(double reach) { return greater(0.03, 3 * reach); }

// Seen along their normal, the gap between two polyhedra is linear between the places where a corner lies over a face
// or two edges cross. Adds those that are within reach, all with that normal.
void add_overlay(const ConvexBody& first, const ConvexBody& second, const Separation& parting, double reach,
                 std::vector<ContactPoint>& found);

// The points that hold a convex body: the deepest, and those that a small motion could bring down below the rest.
Manifold outline_of(const std::vector<ContactPoint>& found, double reach);

}  // namespace riprap
