#pragma once

#include "collision/manifold.hpp"
#include "collision/shapes.hpp"

namespace riprap {

// Contacts that are found on the triangles themselves, afresh each time. A mesh that comes second has two sides, so it
// can be a container.

RIPRAP_OUTLINE Manifold sphere_on_sphere(const Relative& second, const Effort& effort);
RIPRAP_OUTLINE Manifold sphere_on_plane(const Relative& plane, const Effort& effort);
RIPRAP_OUTLINE Manifold sphere_on_triangles(const Shape& mesh, const Relative& relative, const Effort& effort);
RIPRAP_OUTLINE Manifold solid_on_plane(const Shape& solid, const Relative& plane, const Effort& effort);
RIPRAP_OUTLINE Manifold solid_on_triangles(const Shape& solid, const Shape& mesh, const Relative& relative,
                                           const Effort& effort);

// The ridge between two points that one of the above has found.
RIPRAP_OUTLINE double exact_ridge(const Shape& first, const Shape& second, const Relative& relative,
                                  const ContactPoint& one, const ContactPoint& other);

}  // namespace riprap
