#pragma once

#include "collision/shape_pair.hpp"

namespace riprap {

struct PairPose {
  Vec3f offset;
  Quaternion<float> first;
  Quaternion<float> second;
};

// Two bodies as they were last marked.
struct MarkedPair {
  const Placed& first;
  const Placed& second;
  Vec3 offset;         // to the second's nearest image
  float first_radius;  // how far their outlines move for each radian
  float second_radius;

  [[nodiscard]] RIPRAP_INLINE PairPose pose() const {
    return {cast<float>(offset), cast<float>(first.orientation), cast<float>(second.orientation)};
  }
};

// Bounds on how far a pair has moved.
struct PairMotion {
  float whole = 0;    // of its outlines, which is what frozen arms and normals err by
  float closing = 0;  // of one surface against the other, wherever they may be within `reach` of each other
};

RIPRAP_PORTABLE PairMotion motion_since(const PairPose& earlier, const MarkedPair& pair, float reach) {
  const auto& [a, b, offset, first_radius, second_radius] = pair;
  const PairPose now = pair.pose();
  const float distance = norm(now.offset);
  const Vec3f shift = now.offset - earlier.offset;
  if (first_radius + second_radius == 0) return {norm(shift), norm(shift)};
  const float turning =
      first_radius * small_angle(now.first, earlier.first) +
      lesser(second_radius, distance + static_cast<float>(a.size)) * small_angle(now.second, earlier.second);
  if (b.shape->kind() == ShapeKind::plane) {
    // Sliding along a plane changes nothing but the round-off in the gaps.
    const float moved = turning + std::abs(dot(shift, rotate(now.second, Vec3f{0, 0, 1}))) + 0.05F * norm(shift);
    return {moved, moved};
  }

  // They can meet only in the lens that their bounding spheres share, and so in the ball around that.
  const float one = static_cast<float>(a.size * a.shape->bounding_radius()) + reach;
  const float other = static_cast<float>(b.size * b.shape->bounding_radius()) + reach;
  const float distance2 = greater(distance * distance, 1e-30F);
  const float part = lesser(greater(0.5F + (one * one - other * other) / (2 * distance2), 0.F), 1.F);
  const float radius = part < 1 ? root(greater(one * one - part * part * distance2, 0.F)) : other;
  const Vec3f centre = part * now.offset;
  const Quaternion<float> first_back = earlier.first * inverse(now.first);
  const Quaternion<float> second_back = earlier.second * inverse(now.second);
  const Vec3f parted = earlier.offset + rotate(second_back, centre - now.offset) - rotate(first_back, centre);
  const float whole = norm(shift) + turning;
  return {whole, lesser(whole, norm(parted) + radius * small_angle(first_back, second_back))};
}

}  // namespace riprap
