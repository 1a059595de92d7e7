#pragma once

#include "collision/manifold.hpp"
#include "geometry/shape.hpp"

namespace riprap {

// Contacts that are found on the triangles themselves, afresh each time. A mesh that comes second has two sides, so it
// can be a container.

Manifold sphere_on_sphere(const Relative& second, const Effort& effort);
Manifold sphere_on_plane(const Relative& plane, const Effort& effort);
Manifold sphere_on_triangles(const Shape& mesh, const Relative& relative, const Effort& effort);
Manifold solid_on_plane(const Shape& solid, const Relative& plane, const Effort& effort);
Manifold solid_on_triangles(const Shape& solid, const Shape& mesh, const Relative& relative, const Effort& effort);

// The ridge between two points that one of the above has found.
double exact_ridge(const Shape& first, const Shape& second, const Relative& relative, const ContactPoint& one,
                   const ContactPoint& other);

}  // namespace riprap
