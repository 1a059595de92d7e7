#pragma once

#include "core/rotation.hpp"

// Free rotation, for any number type. The state is the angular momentum in world axes, which holds the gyroscopic term
// exactly.

namespace riprap {

// The spin at the middle of the coming step.
template <class T>
RIPRAP_INLINE Vector3<T> spin_over_step(const Quaternion<T>& orientation, const Vector3<T>& inverse_inertia,
                                        const Vector3<T>& momentum, const T& step) {
  const Matrix3<T> axes = to_matrix(orientation);
  const Vector3<T> now = transposed_times(axes, momentum);
  const Vector3<T> halfway = now - (T(0.5) * step) * cross(times(inverse_inertia, now), now);
  const Vector3<T> spin = times(inverse_inertia, halfway);
  return axes * spin;
}

// After a small rotation in world axes.
template <class T>
RIPRAP_INLINE Quaternion<T> turned(const Quaternion<T>& orientation, const Vector3<T>& angle) {
  const T angle2 = norm2(angle);
  const Quaternion<T> turn{T(1) - T(1.0 / 8) * angle2, (T(0.5) - T(1.0 / 48) * angle2) * angle};
  const Quaternion<T> result = turn * orientation;
  // One Newton step keeps the length at one.
  const T scale = T(1.5) - T(0.5) * (result.w * result.w + norm2(result.v));
  return {scale * result.w, scale * result.v};
}

}  // namespace riprap
