#pragma once

#include "core/vector.hpp"

namespace riprap {

struct Triangle {
  Vec3 a, b, c;
};

RIPRAP_INLINE Vec3 nearest_on_segment(const Vec3& from, const Vec3& to, const Vec3& p) {
  const Vec3 along = to - from;
  const double reach = dot(p - from, along);
  const double length2 = norm2(along);
  if (reach <= 0) return from;
  return reach >= length2 ? to : from + (reach / length2) * along;
}

RIPRAP_PORTABLE Vec3 nearest_on_triangle(const Triangle& t, const Vec3& p) {
  const Vec3 normal = cross(t.b - t.a, t.c - t.a);
  const Vec3 corners[4] = {t.a, t.b, t.c, t.a};
  Vec3 best;
  double best_distance2 = -1;
  // The nearest point lies on an edge that p is beyond, if there is one.
  for (int edge = 0; edge < 3; ++edge) {
    if (dot(cross(corners[edge + 1] - corners[edge], p - corners[edge]), normal) > 0) continue;
    const Vec3 q = nearest_on_segment(corners[edge], corners[edge + 1], p);
    const double distance2 = norm2(q - p);
    if (best_distance2 < 0 || distance2 < best_distance2) {
      best = q;
      best_distance2 = distance2;
    }
  }
  return best_distance2 >= 0 ? best : p - (dot(p - t.a, normal) / norm2(normal)) * normal;
}

}  // namespace riprap
