#pragma once

#include <cmath>
#include <type_traits>

#include "core/portable.hpp"

namespace riprap {

inline constexpr double pi = 3.14159265358979323846;

// The operations that generic code needs beyond arithmetic. Lane types have their own overloads.
RIPRAP_INLINE double root(double x) { return ::sqrt(x); }
RIPRAP_INLINE float root(float x) { return ::sqrtf(x); }
RIPRAP_INLINE double lesser(double a, double b) { return a < b ? a : b; }
RIPRAP_INLINE float lesser(float a, float b) { return a < b ? a : b; }
RIPRAP_INLINE double greater(double a, double b) { return a > b ? a : b; }
RIPRAP_INLINE float greater(float a, float b) { return a > b ? a : b; }
RIPRAP_INLINE double clamped(double x, double low, double high) { return x < low ? low : (high < x ? high : x); }
RIPRAP_INLINE double if_positive(double test, double value) { return test > 0 ? value : 0.0; }
RIPRAP_INLINE float if_positive(float test, float value) { return test > 0 ? value : 0.0F; }

template <class T>
struct Vector3 {
  T x{}, y{}, z{};

  RIPRAP_INLINE T& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  RIPRAP_INLINE const T& operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  bool operator==(const Vector3&) const = default;
};

using Vec3 = Vector3<double>;
using Vec3f = Vector3<float>;

template <class T>
RIPRAP_INLINE Vector3<T> operator+(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class T>
RIPRAP_INLINE Vector3<T> operator-(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class T>
RIPRAP_INLINE Vector3<T> operator-(const Vector3<T>& a) {
  return {-a.x, -a.y, -a.z};
}
template <class T>
RIPRAP_INLINE Vector3<T> operator*(const std::type_identity_t<T>& s, const Vector3<T>& a) {
  return {s * a.x, s * a.y, s * a.z};
}
template <class T>
RIPRAP_INLINE Vector3<T> operator/(const Vector3<T>& a, const std::type_identity_t<T>& s) {
  return (T(1) / s) * a;
}
template <class T>
RIPRAP_INLINE void operator+=(Vector3<T>& a, const Vector3<T>& b) {
  a = a + b;
}
template <class T>
RIPRAP_INLINE void operator-=(Vector3<T>& a, const Vector3<T>& b) {
  a = a - b;
}
template <class T>
RIPRAP_INLINE T dot(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
RIPRAP_INLINE Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
// Component by component.
template <class T>
RIPRAP_INLINE Vector3<T> times(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
template <class T>
RIPRAP_INLINE Vector3<T> lesser(const Vector3<T>& a, const Vector3<T>& b) {
  return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}
template <class T>
RIPRAP_INLINE Vector3<T> greater(const Vector3<T>& a, const Vector3<T>& b) {
  return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}
template <class T>
RIPRAP_INLINE T norm2(const Vector3<T>& a) {
  return dot(a, a);
}
template <class T>
RIPRAP_INLINE T norm(const Vector3<T>& a) {
  return root(dot(a, a));
}
template <class T>
RIPRAP_INLINE Vector3<T> normalized(const Vector3<T>& a) {
  return a / norm(a);
}
template <class To, class From>
RIPRAP_INLINE Vector3<To> cast(const Vector3<From>& a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

template <class T>
RIPRAP_INLINE int largest_axis(const Vector3<T>& a) {
  if (a.x >= a.y && a.x >= a.z) return 0;
  return a.y >= a.z ? 1 : 2;
}

// Some unit vector at right angles to the unit vector n.
template <class T>
RIPRAP_INLINE Vector3<T> perpendicular(const Vector3<T>& n) {
  return normalized(n.x * n.x > T(0.5) ? Vector3<T>{-n.y, n.x, 0} : Vector3<T>{0, -n.z, n.y});
}

}  // namespace riprap
