#pragma once

#include "collision/separation.hpp"
#include "collision/workspace.hpp"

namespace riprap {

// The most that a pair turns while it moves by the reach. A point on a steeper slope above another cannot touch first.
RIPRAP_PORTABLE double tilt_within(double reach) { return greater(0.03, 3 * reach); }

// Seen along their normal, the gap between two polyhedra is linear between the places where a corner lies over a face
// or two edges cross. Adds those that are within reach, all with that normal.
RIPRAP_OUTLINE void add_overlay(const ConvexBody& first, const ConvexBody& second, const Separation& parting,
                                const Effort& effort, Points& found);

// The points that hold a convex body: the deepest, and those that a small motion could bring down below the rest.
RIPRAP_OUTLINE Manifold outline_of(const Points& found, const Effort& effort);

}  // namespace riprap
