#include "collision/shape_pair.hpp"

#include "collision/convex_pairs.hpp"
#include "collision/exact_pairs.hpp"
#include "collision/piece_pairs.hpp"

namespace riprap {
namespace {

// A closed mesh is a container to a sphere or a much smaller solid whose centre is inside it.
RIPRAP_PORTABLE bool are_convex(const Shape& first, const Shape& second, const Relative& relative) {
  const bool sphere = first.kind() == ShapeKind::sphere;
  if (second.kind() == ShapeKind::plane) return first.polyhedron() != nullptr;
  if (second.polyhedron() == nullptr || (!sphere && first.polyhedron() == nullptr)) return false;
  const bool may_contain = second.round() == nullptr && (sphere || relative.size > largest_smooth_ratio);
  return !may_contain || !second.polyhedron()->contains(relative.into({}));
}

}  // namespace

RIPRAP_OUTLINE ShapePair::ShapePair(const Placed& first, const Placed& second, SolidKernels kernels)
    : kernels_(kernels),
      first_(*first.shape),
      second_(*second.shape),
      turn_(inverse(second.orientation) * first.orientation),
      relative_{to_matrix(turn_), rotate(inverse(first.orientation), second.position - first.position) / first.size,
                second.size / first.size},
      pieces_(first_.has_pieces() || second_.has_pieces()),
      convex_(are_convex(first_, second_, relative_)),
      smooth_(!pieces_ && !convex_ && first_.kind() == ShapeKind::solid && second_.kind() == ShapeKind::solid &&
              relative_.size <= largest_smooth_ratio) {}

RIPRAP_OUTLINE SolidJob ShapePair::solids() const { return {first_.smooth().view, second_.smooth().view, relative_}; }

RIPRAP_OUTLINE Manifold ShapePair::search(const Manifold& earlier, const Effort& effort) const {
  return pieces_ ? search_pieces(first_, second_, relative_, turn_, earlier.features, effort)
                 : search_whole(earlier, effort);
}

RIPRAP_OUTLINE Manifold ShapePair::search_whole(const Manifold& earlier, const Effort& effort) const {
  const bool sphere = first_.kind() == ShapeKind::sphere;
  if (second_.kind() == ShapeKind::sphere) return sphere_on_sphere(relative_, effort);
  if (second_.kind() == ShapeKind::plane) {
    if (convex_) return convex_on_plane(first_, relative_, effort);
    return sphere ? sphere_on_plane(relative_, effort) : solid_on_plane(first_, relative_, effort);
  }
  const double apart = norm(relative_.centre) - first_.bounding_radius() - relative_.size * second_.bounding_radius();
  // The true gap lets a convex pair wait longer than a small one between the bounding spheres does.
  if (apart > effort.reach + (convex_ ? 0.2 : 0)) return {.clearance = apart};
  if (convex_) {
    return sphere ? sphere_on_convex(second_, relative_, earlier.features, effort)
                  : convex_on_convex(first_, second_, relative_, earlier.features, effort);
  }
  if (smooth_) return kernels_.search(solids(), earlier, effort);
  if (first_.polyhedron() != nullptr) return convex_on_triangles(first_, second_, relative_, effort);
  return sphere ? sphere_on_triangles(second_, relative_, effort)
                : solid_on_triangles(first_, second_, relative_, effort);
}

RIPRAP_OUTLINE Manifold ShapePair::follow(const Manifold& earlier, const Effort& effort) const {
  return smooth_ ? kernels_.follow(solids(), earlier, effort) : search(earlier, effort);
}

RIPRAP_OUTLINE void ShapePair::prefetch(const Vec3f& position) const {
  const SolidJob job = solids();
  job.first.field.prefetch(position);
  job.second.field.prefetch(cast<float>(relative_.into(cast<double>(position))));
}

RIPRAP_OUTLINE double ShapePair::ridge(const ContactPoint& one, const ContactPoint& other) const {
  if (convex_) return 0;
  if (!smooth_ && !pieces_ && first_.polyhedron() != nullptr && on_one_flat(second_, relative_, one, other)) return 0;
  const double height =
      smooth_ ? kernels_.ridge(solids(), one, other) : exact_ridge(first_, second_, relative_, one, other);
  return height - 0.1 * greater(first_.tolerance(), second_.tolerance()) * lesser(1.0, relative_.size);
}

}  // namespace riprap
