#include <algorithm>

#include "collision/gatherer.hpp"
#include "collision/piece_pairs.hpp"

namespace riprap {
namespace {

// Whether a point lies in a shape, or within `margin` of it.
bool is_near(const Shape& shape, const Vec3& p, double margin) {
  if (norm(p) > shape.bounding_radius() + margin) return false;
  if (shape.kind() == ShapeKind::sphere) return true;
  if (!shape.spheres().empty()) return distance_to(shape.spheres(), p) < margin;
  if (norm(shape.triangles().nearest(p) - p) < margin) return true;
  // From inside, a way out cuts the surface an odd number of times.
  const Vec3 outside = 2 * shape.bounding_radius() * Vec3{0.48, 0.6, 0.64};
  bool inside = false;
  for (Vec3 from = p;; inside = !inside) {
    const double part = shape.triangles().first_cut(from, outside);
    if (part > 1) return inside;
    from += (part + 1e-7) * (outside - from);
  }
}

// Whether a point of one part faces into another. Such points would make a bump of every seam.
bool is_buried(const Placed& whole, const Shape::Part& own, const Vec3& point, const Vec3& outward) {
  constexpr double probe = 1e-4;
  const Vec3 ahead = rotate(inverse(whole.orientation), (point - whole.position) / whole.size + probe * outward);
  return std::ranges::any_of(whole.shape->parts(), [&](const Shape::Part& part) {
    return &part != &own &&
           is_near(*part.shape, rotate(inverse(part.axes), ahead - part.centre) / part.size, 0.999 * probe / part.size);
  });
}

}  // namespace

void gather_parts(const Placed& whole, Gatherer& gatherer) {
  for (const Shape::Part& part : whole.shape->parts()) {
    gatherer.add({part.centre, part.axes, part.size, part.shape.get()},
                 [&](const Vec3& point, const Vec3& outward) { return !is_buried(whole, part, point, outward); });
  }
}

}  // namespace riprap
