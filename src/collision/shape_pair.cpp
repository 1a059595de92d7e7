#include "collision/shape_pair.hpp"

#include <algorithm>

#include "collision/exact_pairs.hpp"
#include "collision/solid_pair.hpp"

namespace riprap {
namespace {

// The field of a solid this many times larger is too coarse for the smaller one.
constexpr double largest_smooth_ratio = 3;

bool has_volume(const Placed& body) {
  return body.shape->kind() == ShapeKind::sphere || body.shape->kind() == ShapeKind::solid;
}

SolidPair solid_pair(const Shape& first, const Shape& second, const Relative& relative) {
  return {first.smooth().view, second.smooth().view, relative};
}

}  // namespace

bool goes_first(const Placed& a, const Placed& b) {
  return std::pair(a.shape->kind(), a.size) < std::pair(b.shape->kind(), b.size);
}

bool can_touch(const Placed& first, const Placed& second) {
  return has_volume(first) && second.shape->kind() != ShapeKind::point;
}

double pair_size(const Placed& first, const Placed& second) {
  return has_volume(second) ? std::min(first.size, second.size) : first.size;
}

ShapePair::ShapePair(const Placed& first, const Placed& second)
    : first_(*first.shape),
      second_(*second.shape),
      relative_{to_matrix(inverse(second.orientation) * first.orientation),
                rotate(inverse(first.orientation), second.position - first.position) / first.size,
                second.size / first.size},
      smooth_(first_.kind() == ShapeKind::solid && second_.kind() == ShapeKind::solid &&
              relative_.size <= largest_smooth_ratio) {}

Manifold ShapePair::search(const Manifold& earlier, const Effort& effort) const {
  const bool sphere = first_.kind() == ShapeKind::sphere;
  if (second_.kind() == ShapeKind::sphere) return sphere_on_sphere(relative_, effort);
  if (second_.kind() == ShapeKind::plane) {
    return sphere ? sphere_on_plane(relative_, effort) : solid_on_plane(first_, relative_, effort);
  }
  const double apart = norm(relative_.centre) - first_.bounding_radius() - relative_.size * second_.bounding_radius();
  if (apart > effort.reach) return {.clearance = apart};
  if (smooth_) return solid_pair(first_, second_, relative_).search(earlier, effort);
  return sphere ? sphere_on_triangles(second_, relative_, effort)
                : solid_on_triangles(first_, second_, relative_, effort);
}

Manifold ShapePair::follow(const Manifold& earlier, const Effort& effort) const {
  return smooth_ ? solid_pair(first_, second_, relative_).follow(earlier, effort) : search(earlier, effort);
}

double ShapePair::ridge(const ContactPoint& one, const ContactPoint& other) const {
  const double height = smooth_ ? solid_pair(first_, second_, relative_).ridge(one, other)
                                : exact_ridge(first_, second_, relative_, one, other);
  return height - 0.1 * std::max(first_.tolerance(), second_.tolerance()) * std::min(1.0, relative_.size);
}

}  // namespace riprap
