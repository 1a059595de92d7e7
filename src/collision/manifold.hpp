#pragma once

#include "core/rotation.hpp"

namespace riprap {

inline constexpr int most_points = 8;

// Where two shapes touch or nearly do. The narrow phase works in the first shape's frame, at its unit size.
struct ContactPoint {
  Vec3 position;
  Vec3 normal;  // from the first shape to the second
  double gap = 0;
  // Not a local minimum of the gap, but a point of a flat region that a small tilt would bring down first.
  bool support = false;
};

struct Manifold {
  ContactPoint points[most_points];
  int count = 0;
  double clearance = 0;  // the shapes are at least this far apart, wherever there is no point

  // When full it keeps the deepest.
  RIPRAP_PORTABLE void add(const ContactPoint& point) {
    if (count < most_points) {
      points[count++] = point;
      return;
    }
    int widest = 0;
    for (int i = 1; i < count; ++i) widest = points[i].gap > points[widest].gap ? i : widest;
    if (point.gap < points[widest].gap) points[widest] = point;
  }

  [[nodiscard]] RIPRAP_PORTABLE int deepest() const {
    int result = 0;
    for (int i = 1; i < count; ++i) result = points[i].gap < points[result].gap ? i : result;
    return result;
  }
};

// The second shape as seen from the first.
struct Relative {
  Mat3 rotation;  // from the first's axes to the second's
  Vec3 centre;    // of the second
  double size = 1;

  [[nodiscard]] RIPRAP_INLINE Vec3 into(const Vec3& p) const { return rotation * (p - centre) / size; }
  [[nodiscard]] RIPRAP_INLINE Vec3 out_of(const Vec3& p) const { return centre + size * transposed_times(rotation, p); }
};

// How hard to look, in the first shape's unit size.
struct Effort {
  double reach = 0;      // points with a wider gap are left out
  double precision = 0;  // of a gap
};

// Whether no candidate within `radius`, and facing the same way, lies lower than the given one.
template <class Candidate, class SameWay>
RIPRAP_PORTABLE bool lowest_nearby(const Candidate* candidates, int count, int index, double radius,
                                   const SameWay& same_way) {
  const Candidate& one = candidates[index];
  for (int i = 0; i < count; ++i) {
    const Candidate& other = candidates[i];
    const bool lower = other.gap < one.gap || (other.gap == one.gap && i < index);
    if (lower && norm2(other.position - one.position) < radius * radius && same_way(one, other)) return false;
  }
  return true;
}

// Tilts the contact a little in six directions, and calls add(candidate) for each that would then lie lower, by more
// than `gain`, than every point of the manifold. Those keep a flat face from sinking in between refreshes.
template <class Candidate, class Add>
RIPRAP_PORTABLE void add_supports(const Candidate* candidates, int count, const Manifold& manifold, double tilt,
                                  double gain, const Add& add) {
  const Vec3 normal = manifold.points[manifold.deepest()].normal;
  const Vec3 side = perpendicular(normal);
  // Turned off the axes, so that a tilt finds the corner of a box and not the middle of its edge.
  const Vec3 u = tilt * (0.966 * side + 0.259 * cross(normal, side));
  const Vec3 v = cross(normal, u);
  const Vec3 slopes[3] = {u, 0.5 * u + 0.866 * v, 0.866 * v - 0.5 * u};
  for (int way = 0; way < 6; ++way) {
    const Vec3 slope = way % 2 == 0 ? slopes[way / 2] : -slopes[way / 2];
    double lowest = HUGE_VAL;
    for (int i = 0; i < manifold.count; ++i) {
      lowest = lesser(lowest, manifold.points[i].gap + dot(slope, manifold.points[i].position) - gain);
    }
    int best = -1;
    for (int i = 0; i < count; ++i) {
      const double height = candidates[i].gap + dot(slope, cast<double>(candidates[i].position));
      if (height >= lowest) continue;
      lowest = height;
      best = i;
    }
    if (best >= 0) add(candidates[best]);
  }
}

// How far the gap rises above the straight line between two contact points: the ridge that parts their patches.
template <class GapAt>
RIPRAP_PORTABLE double ridge_between(const Vec3& from, const Vec3& to, const GapAt& gap_at) {
  const double start = gap_at(from);
  const double end = gap_at(to);
  const int parts = norm2(to - from) < 0.15 * 0.15 ? 2 : 4;
  double ridge = -HUGE_VAL;
  for (int part = 1; part < parts; ++part) {
    const double t = static_cast<double>(part) / parts;
    ridge = greater(ridge, gap_at(from + t * (to - from)) - (start + t * (end - start)));
  }
  return ridge;
}

}  // namespace riprap
