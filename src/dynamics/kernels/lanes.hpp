#pragma once

// Between the packs and the lanes of a register.

#include "core/lanes.hpp"
#include "dynamics/packs.hpp"
#include "dynamics/period.hpp"

namespace riprap::RIPRAP_TARGET {

template <class T>
RIPRAP_INLINE auto load(const VectorPack<T>& pack, int lane) {
  return Vector3<decltype(load(pack.x))>{load(pack.x + lane), load(pack.y + lane), load(pack.z + lane)};
}

template <class L, class T>
RIPRAP_INLINE void store(const Vector3<L>& value, VectorPack<T>& pack, int lane) {
  store(value.x, pack.x + lane);
  store(value.y, pack.y + lane);
  store(value.z, pack.z + lane);
}

// Where a lane leaves values for its next pass. A device's thread has one lane, whose values then stay in registers.
RIPRAP_INLINE int spot([[maybe_unused]] int lane) {
#ifdef RIPRAP_DEVICE
  return 0;
#else
  return lane;
#endif
}

// What contacts put on their first bodies. The second ones get the opposite force, and the opposite of their torque.
struct Opposed {
  Vector force;
  Vector first_torque;
  Vector second_torque;
};

template <class L>
RIPRAP_INLINE Components<L> in_every_lane(const Tensor& value) {
  return {{L(value.normal.x), L(value.normal.y), L(value.normal.z)}, L(value.shear)};
}

RIPRAP_INLINE void add_totals(const Components<Floats>& lanes, Tensor* sum) {
  if (sum == nullptr) return;
  sum->normal += Vec3{total(lanes.normal.x), total(lanes.normal.y), total(lanes.normal.z)};
  sum->shear += total(lanes.shear);
}

}  // namespace riprap::RIPRAP_TARGET
