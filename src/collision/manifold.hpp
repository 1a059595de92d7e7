#pragma once

#include <cstdint>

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
  // Which of each clump's spheres it lies on, where that is known.
  std::int16_t first_sphere = -1;
  std::int16_t second_sphere = -1;
};

// How far a small motion could bring one point down below another. A point with no lead adds nothing to the other.
RIPRAP_INLINE double lead_over(const ContactPoint& point, const ContactPoint& other) {
  constexpr double tilt = 0.03;  // more than a pair turns between refreshes
  constexpr double shift = 0.02;
  return other.gap - point.gap + tilt * norm(point.position - other.position) +
         shift * norm(point.normal - other.normal);
}

struct Manifold {
  ContactPoint points[most_points];
  int count = 0;
  double clearance = 0;        // the shapes are at least this far apart, wherever there is no point
  std::uint64_t features = 0;  // the nearest corners of two polyhedra, from which the next search starts

  // When full it drops the point with the least lead, which keeps the deepest and keeps the rest spread out.
  RIPRAP_INLINE void add(const ContactPoint& point) {
    if (count < most_points) {
      points[count++] = point;
      return;
    }
    int spare = count;
    double least = HUGE_VAL;
    for (int i = 0; i <= count; ++i) {
      for (int j = 0; j <= count; ++j) {
        const double lead = lead_over(i < count ? points[i] : point, j < count ? points[j] : point);
        if (i == j || lead > least) continue;
        least = lead;
        spare = i;
      }
    }
    if (spare < count) points[spare] = point;
  }

  [[nodiscard]] RIPRAP_INLINE int deepest() const {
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

struct Workspace;

// How hard to look, in the first shape's unit size.
struct Effort {
  double reach = 0;                // points with a wider gap are left out
  double precision = 0;            // of a gap
  Workspace* workspace = nullptr;  // on the CPU, the thread's own
};

// Whether no candidate within `radius`, and facing the same way, lies lower than the given one.
template <class Candidate, class SameWay>
RIPRAP_PORTABLE bool lowest_nearby(const Candidate* candidates, int count, int index, double radius,
                                   const SameWay& same_way) {
  const Candidate& one = candidates[index];
  const auto beats = [&](int i) {
    const Candidate& other = candidates[i];
    const bool lower = other.gap < one.gap || (other.gap == one.gap && i < index);
    return lower && norm2(other.position - one.position) < radius * radius && same_way(one, other);
  };
  // Neighbours in the list are mostly neighbours in space.
  for (int step = 1; step <= index || index + step < count; ++step) {
    if ((step <= index && beats(index - step)) || (index + step < count && beats(index + step))) return false;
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

// Between points that are nearer than this, only the middle is looked at.
inline constexpr double short_way = 0.15;

// How far the gap rises above the straight line between two contact points: the ridge that parts their patches.
template <class GapAt>
RIPRAP_PORTABLE double ridge_between(const ContactPoint& one, const ContactPoint& other, const GapAt& gap_at) {
  const Vec3& from = one.position;
  const Vec3& to = other.position;
  const double start = gap_at(from);
  const double end = gap_at(to);
  const int parts = norm2(to - from) < short_way * short_way ? 2 : 4;
  double ridge = -HUGE_VAL;
  double crest = 0;
  const auto climb = [&](double t) {
    const double height = gap_at(from + t * (to - from)) - (start + t * (end - start));
    if (height > ridge) crest = t;
    ridge = greater(ridge, height);
  };
  for (int part = 1; part < parts; ++part) climb(static_cast<double>(part) / parts);
  // Only a ridge that lies under the overlap bears on the force, and needs its crest found closely.
  for (int finer = 2; finer <= 8 && parts > 2 && ridge > 0 && ridge < -(one.gap + other.gap) / 2; finer *= 2) {
    const double around = crest;
    climb(around - 1.0 / (parts * finer));
    climb(around + 1.0 / (parts * finer));
  }
  return ridge;
}

}  // namespace riprap
