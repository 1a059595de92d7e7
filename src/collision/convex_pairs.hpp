#pragma once

#include "collision/manifold.hpp"
#include "collision/shapes.hpp"

namespace riprap {

// Exact contacts of polyhedra and cylinders. `features` are those of the pair's last manifold, or 0.

RIPRAP_OUTLINE Manifold sphere_on_convex(const Shape& convex, const Relative& relative, std::uint64_t features,
                                         const Effort& effort);
RIPRAP_OUTLINE Manifold convex_on_convex(const Shape& first, const Shape& second, const Relative& relative,
                                         std::uint64_t features, const Effort& effort);
RIPRAP_OUTLINE Manifold convex_on_plane(const Shape& convex, const Relative& plane, const Effort& effort);
// The mesh has two sides, so it can be a container.
RIPRAP_OUTLINE Manifold convex_on_triangles(const Shape& convex, const Shape& mesh, const Relative& relative,
                                            const Effort& effort);

// Whether a mesh runs flat from one point to the other, so that no ridge parts them.
RIPRAP_OUTLINE bool on_one_flat(const Shape& mesh, const Relative& relative, const ContactPoint& one,
                                const ContactPoint& other);

}  // namespace riprap
