#pragma once

#include <cstdint>
#include <functional>

#include "dynamics/law_table.hpp"

namespace riprap {

// What a contact remembers: its tangential and its rolling spring. Under hard contact these are the forces
// themselves, with the normal one.
template <class T>
struct History {
  Vector3<T> sliding;
  Vector3<T> rolling;
  T pressing{};

  [[nodiscard]] RIPRAP_INLINE T energy() const { return (norm2(sliding) + norm2(rolling)) / 2; }
};

// A point at which two bodies touch or nearly do, in SI.
struct Contact {
  std::uint32_t first = 0;  // index among the bodies
  std::uint32_t second = 0;
  Vec3 first_arm;
  Vec3 second_arm;
  Vec3 normal;  // from the first to the second
  double gap = 0;
  double share = 1;
  LawCoefficients<double> law;
  double rolling_radius = 0;  // zero without rolling resistance
  History<double> history;
  bool opens_pair = true;  // the first touching point of these two bodies
  bool hard = false;
  double mass = 0;  // along the normal, as the hard solver has it

  [[nodiscard]] RIPRAP_INLINE bool touches() const { return hard ? history.pressing > 0 : gap < 0; }
  // Under soft contact the elastic forces, without damping. The shear force acts on the first body.
  [[nodiscard]] RIPRAP_INLINE double normal_force(bool hertz) const {
    return hard ? history.pressing : stiffness(hertz) * greater(-gap, 0.0);
  }
  [[nodiscard]] RIPRAP_INLINE Vec3 shear_force(bool hertz) const {
    return (hard ? 1 : law.shear * root(stiffness(hertz))) * history.sliding;
  }

 private:
  [[nodiscard]] RIPRAP_INLINE double stiffness(bool hertz) const {
    return share * secant_stiffness(hertz, law.stiffness, greater(-gap, 0.0));
  }
};

using ContactVisitor = std::function<void(const Contact&)>;
// Gives a contact the history that it is to have.
using ContactEditor = std::function<History<double>(const Contact&)>;

}  // namespace riprap
