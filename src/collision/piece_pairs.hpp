#pragma once

#include "collision/manifold.hpp"
#include "collision/shapes.hpp"

namespace riprap {

// Where one shape or both are made of pieces: a clump's spheres, or a compound's parts. Each piece is tested by its own
// method. `turn` is the rotation of `relative`, and `features` are those of the pair's last manifold, or 0.
RIPRAP_OUTLINE Manifold search_pieces(const Shape& first, const Shape& second, const Relative& relative,
                                      const Quat& turn, std::uint64_t features, const Effort& effort);

// The quick way for a clump and a sphere, a clump or a plane. The twin is `search_each_piece`.
RIPRAP_OUTLINE Manifold spheres_on_spheres(const Shape& first, const Shape& second, const Relative& relative,
                                           std::uint64_t features, const Effort& effort);
RIPRAP_OUTLINE Manifold clump_on_plane(const Shape& clump, const Relative& plane, const Effort& effort);
RIPRAP_OUTLINE Manifold search_each_piece(const Shape& first, const Shape& second, const Relative& relative,
                                          const Quat& turn, const Effort& effort);

struct Placed;
class Gatherer;
// Those of a compound, which only the CPU has.
void gather_parts(const Placed& whole, Gatherer& gatherer);

}  // namespace riprap
