#pragma once

#include "collision/shape_pair.hpp"
#include "dynamics/facts.hpp"

// Which bodies make a pair, in which order, and when two spheres are looked at.

namespace riprap {

// The radius that the contact law takes for a pair: from spheres of equal volume, with walls flat.
RIPRAP_INLINE double effective_radius(const Placed& first, const Placed& second) {
  const bool flat = second.shape->kind() == ShapeKind::plane || second.shape->kind() == ShapeKind::surface;
  return 0.5 / (1 / first.size + (flat ? 0 : 1 / second.size));
}

// Zero if neither body can move.
RIPRAP_INLINE double effective_mass(double first_inverse, double second_inverse) {
  return first_inverse + second_inverse > 0 ? 1 / (first_inverse + second_inverse) : 0;
}

// Joints and bonds may keep them apart besides.
RIPRAP_INLINE bool may_meet(const BodyFacts& one, const BodyFacts& other) {
  if (one.motion == Motion::fixed && other.motion == Motion::fixed) return false;
  if (!one.collides || !other.collides || (one.confines && other.confines)) return false;
  const auto loose = [](const BodyFacts& body) { return body.motion == Motion::free && !body.jointed; };
  return !(one.confines || other.confines) || loose(one) || loose(other);
}

// The order must outlast a rearrangement, and be the same on two ranks, so ids break ties.
RIPRAP_INLINE bool leads(const Placed& one, BodyId own_id, const Placed& other, BodyId other_id) {
  return goes_first(one, other) || (!goes_first(other, one) && own_id < other_id);
}

// A strain of periodic space moves a body towards its neighbours by up to this much for each unit.
RIPRAP_INLINE double leverage_of(const Placed& body) { return 1.5 * body.size * body.shape->bounding_radius(); }

// Two spheres, from their positions.
struct SphereSighting {
  RIPRAP_INLINE SphereSighting(const Vec3& between, double sum_of_sizes, const Margins& margins)
      : offset(between), distance(norm(between)), gap(distance - sum_of_sizes / 2), margin(2 * margins.allowance) {}

  // Whether they could touch before the next inspection.
  [[nodiscard]] RIPRAP_INLINE bool near() const { return !(gap >= margin); }
  // The sum of their odometers at which to look again.
  [[nodiscard]] RIPRAP_INLINE float due(double travelled) const {
    return static_cast<float>(near() ? travelled + 2 * margin : travelled + gap - margin);
  }
  [[nodiscard]] RIPRAP_INLINE Vec3f normal() const {
    return distance > 0 ? cast<float>(offset / distance) : Vec3f{0, 0, 1};
  }

  Vec3 offset;
  double distance;
  double gap;
  double margin;
};

}  // namespace riprap
