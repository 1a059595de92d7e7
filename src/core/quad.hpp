#pragma once

#include "core/vector.hpp"

namespace riprap {

// Four floats that move together: one register on the CPU.
#ifdef __CUDACC__
struct Quad {
  float lane[4];
  RIPRAP_INLINE float operator[](int i) const { return lane[i]; }
  RIPRAP_INLINE float& operator[](int i) { return lane[i]; }
};
RIPRAP_INLINE Quad operator+(const Quad& a, const Quad& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}
RIPRAP_INLINE Quad operator-(const Quad& a, const Quad& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
}
RIPRAP_INLINE Quad operator*(const Quad& a, const Quad& b) {
  return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]};
}
RIPRAP_INLINE Quad operator*(float s, const Quad& a) { return Quad{s, s, s, s} * a; }
RIPRAP_INLINE Quad lesser(const Quad& a, const Quad& b) {
  return {lesser(a[0], b[0]), lesser(a[1], b[1]), lesser(a[2], b[2]), lesser(a[3], b[3])};
}
RIPRAP_INLINE Quad greater(const Quad& a, const Quad& b) {
  return {greater(a[0], b[0]), greater(a[1], b[1]), greater(a[2], b[2]), greater(a[3], b[3])};
}
#else
using Quad = float __attribute__((vector_size(16)));
RIPRAP_INLINE Quad lesser(const Quad& a, const Quad& b) { return a < b ? a : b; }
RIPRAP_INLINE Quad greater(const Quad& a, const Quad& b) { return a > b ? a : b; }
#endif

RIPRAP_INLINE Quad quad_of(float value) { return Quad{value, value, value, value}; }
RIPRAP_INLINE Quad root(const Quad& a) { return Quad{root(a[0]), root(a[1]), root(a[2]), root(a[3])}; }
RIPRAP_INLINE float sum(const Quad& a) { return (a[0] + a[2]) + (a[1] + a[3]); }
RIPRAP_INLINE float least(const Quad& a) { return lesser(lesser(a[0], a[2]), lesser(a[1], a[3])); }

// Four points.
struct QuadVector {
  Quad x, y, z;

  [[nodiscard]] RIPRAP_INLINE Vec3f operator[](int i) const { return {x[i], y[i], z[i]}; }
  RIPRAP_INLINE void set(int i, const Vec3f& p) {
    x[i] = p.x;
    y[i] = p.y;
    z[i] = p.z;
  }
  [[nodiscard]] RIPRAP_INLINE Quad along(const Vec3f& direction) const {
    return direction.x * x + direction.y * y + direction.z * z;
  }
  [[nodiscard]] RIPRAP_INLINE Quad distance2(const Vec3f& p) const {
    const Quad dx = x - quad_of(p.x);
    const Quad dy = y - quad_of(p.y);
    const Quad dz = z - quad_of(p.z);
    return dx * dx + dy * dy + dz * dz;
  }
};

}  // namespace riprap
