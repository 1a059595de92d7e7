#pragma once

#include "collision/shapes.hpp"
#include "collision/solid_kernels.hpp"

namespace riprap {

// The field of a solid this many times larger is too coarse for the smaller one.
inline constexpr double largest_smooth_ratio = 3;

// A shape in the world.
struct Placed {
  Vec3 position;
  Quat orientation;
  double size = 1;
  const Shape* shape = nullptr;
};

RIPRAP_INLINE bool has_volume(const Placed& body) {
  return body.shape->kind() == ShapeKind::sphere || body.shape->kind() == ShapeKind::solid;
}

// Whether `a` is the first of the pair: spheres before solids before the rest, and among like the smaller.
RIPRAP_INLINE bool goes_first(const Placed& a, const Placed& b) {
  return a.shape->kind() != b.shape->kind() ? a.shape->kind() < b.shape->kind() : a.size < b.size;
}

// Whether contact between these is worked out at all. Planes and open surfaces pass through each other.
RIPRAP_INLINE bool can_touch(const Placed& first, const Placed& second) {
  return has_volume(first) && second.shape->kind() != ShapeKind::point;
}

// The size that a pair's tolerances and overlaps are measured by.
RIPRAP_INLINE double pair_size(const Placed& first, const Placed& second) {
  return has_volume(second) ? lesser(first.size, second.size) : first.size;
}

// The narrow phase: picks the method for two shapes. Its points are in the first shape's frame, at its unit size.
class ShapePair {
 public:
  RIPRAP_OUTLINE ShapePair(const Placed& first, const Placed& second, SolidKernels kernels = plain_solid_kernels());

  // Whether `follow` is cheaper than `search`. If not, it is the same.
  [[nodiscard]] RIPRAP_PORTABLE bool can_follow() const { return smooth_; }

  // Of `earlier`, it reads the points' positions and the features.
  [[nodiscard]] RIPRAP_OUTLINE Manifold search(const Manifold& earlier, const Effort& effort) const;
  [[nodiscard]] RIPRAP_OUTLINE Manifold follow(const Manifold& earlier, const Effort& effort) const;
  // As `search`, for shapes without pieces.
  [[nodiscard]] RIPRAP_OUTLINE Manifold search_whole(const Manifold& earlier, const Effort& effort) const;

  // Asks the cache for what `follow` will read of a point.
  RIPRAP_OUTLINE void prefetch(const Vec3f& position) const;

  // How far the gap rises between two points. Bumps well below the surface tolerance do not count.
  [[nodiscard]] RIPRAP_OUTLINE double ridge(const ContactPoint& one, const ContactPoint& other) const;

 private:
  [[nodiscard]] RIPRAP_OUTLINE SolidJob solids() const;

  SolidKernels kernels_;
  const Shape& first_;
  const Shape& second_;
  Quat turn_;  // from the first's axes to the second's
  Relative relative_;
  bool pieces_;  // one is a clump or a compound
  bool convex_;  // two convex bodies, of which one at least is a solid
  bool smooth_;
};

}  // namespace riprap
