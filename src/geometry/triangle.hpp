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

// The part of the way from `from` to `to` at which it cuts the triangle, rim included. Infinite if it does not.
RIPRAP_PORTABLE double cut_through(const Triangle& t, const Vec3& from, const Vec3& to) {
  constexpr double rim = 1e-9;
  const Vec3 way = to - from;
  const Vec3 normal = cross(t.b - t.a, t.c - t.a);
  const double rate = dot(way, normal);
  if (rate == 0) return HUGE_VAL;
  const Vec3 offset = t.a - from;
  const double part = dot(offset, normal) / rate;
  const double u = dot(t.a - t.c, cross(way, offset)) / rate;
  const double v = dot(t.b - t.a, cross(way, offset)) / rate;
  return part >= 0 && part <= 1 && u >= -rim && v >= -rim && u + v <= 1 + rim ? part : HUGE_VAL;
}

}  // namespace riprap
