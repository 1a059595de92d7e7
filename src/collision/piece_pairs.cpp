#include "collision/piece_pairs.hpp"

#include "collision/gatherer.hpp"

namespace riprap {
namespace {

RIPRAP_PORTABLE bool is_spheres(const Shape& shape) {
  return shape.kind() == ShapeKind::sphere || !shape.spheres().empty();
}

RIPRAP_PORTABLE bool is_compound(const Shape& shape) { return shape.has_pieces() && shape.spheres().empty(); }

}  // namespace

RIPRAP_OUTLINE Manifold search_each_piece(const Shape& first, const Shape& second, const Relative& relative,
                                          const Quat& turn, const Effort& effort) {
  const Placed a{.shape = &first};
  const Placed b{relative.centre, inverse(turn), relative.size, &second};
  const bool splits_first = is_compound(first) || (first.has_pieces() && !is_compound(second));
  const Placed& whole = splits_first ? a : b;
  Gatherer gatherer(whole, splits_first ? b : a, !splits_first, effort);
#ifdef RIPRAP_DEVICE
  const Shape own = Shape::sphere();
  const Shape* const sphere = &own;
#else
  static const Shape* const sphere = Shape::sphere().get();
  gather_parts(whole, gatherer);
#endif
  for (const auto& [centre, radius] : whole.shape->spheres())
    gatherer.add({centre, {}, 2 * radius, sphere}, [](const Vec3&, const Vec3&) { return true; });
  return gatherer.manifold();
}

RIPRAP_OUTLINE Manifold search_pieces(const Shape& first, const Shape& second, const Relative& relative,
                                      const Quat& turn, std::uint64_t features, const Effort& effort) {
  if (is_spheres(first) && is_spheres(second)) return spheres_on_spheres(first, second, relative, features, effort);
  if (second.kind() == ShapeKind::plane) {
    return is_spheres(first) ? clump_on_plane(first, relative, effort)
                             : search_each_piece(first, second, relative, turn, effort);
  }
  double apart = norm(relative.centre) - first.bounding_radius() - relative.size * second.bounding_radius();
  // A wall's bounding sphere holds every grain.
  if (apart <= effort.reach && relative.size > 2 && !second.has_pieces() && second.round() == nullptr) {
    const Vec3 centre = relative.into({});
    apart = relative.size * norm(second.triangles().nearest(centre) - centre) - first.bounding_radius();
  }
  return apart > effort.reach ? Manifold{.clearance = apart} : search_each_piece(first, second, relative, turn, effort);
}

}  // namespace riprap
