#pragma once

#include "core/rotation.hpp"

// Leapfrog with explicit damping is stable while M - (h/2) C - (h²/4) K is positive. A spring between two free bodies
// is at most as stiff as one of twice the stiffness from each body to the ground, so it is enough that this holds for
// each body's own six degrees of freedom.

namespace riprap {

// A body's fastest vibration on its contacts.
struct Vibration {
  float frequency2 = 0;
  float lag = 0;  // its viscosity over its stiffness

  [[nodiscard]] double stable_step() const {
    return std::sqrt(static_cast<double>(lag) * lag + 4.0 / frequency2) - lag;
  }
  // How many times its own mass the body must have for a step to be stable.
  [[nodiscard]] double mass_needed(double step) const { return frequency2 * step * (step / 4 + lag / 2); }
};

// The springs and dashpots of one contact, over a body's mass.
struct Springs {
  float normal = 0;
  float shear = 0;
  float rolling = 0;
  float normal_viscosity = 0;
  float shear_viscosity = 0;
};

// The stiffness of a body's contacts against its six motions, in world axes. Lengths are over its size.
class Suspension {
 public:
  RIPRAP_OUTLINE void add(const Vec3f& arm, const Vec3f& normal, const Springs& springs);
  void operator+=(const Suspension& other);
  [[nodiscard]] RIPRAP_INLINE bool empty() const { return stiffness_ == 0; }

  // `agility` is the inverse of the principal radii of gyration. The frequency errs upwards, by a few percent at most.
  [[nodiscard]] RIPRAP_OUTLINE Vibration fastest(const Quat& orientation, const Vec3f& agility) const;
  // A rougher bound that costs far less.
  [[nodiscard]] Vibration at_most(const Vec3f& agility) const;

 private:
  Matrix3<float> translation_;
  Matrix3<float> coupling_;  // torque from translation
  Matrix3<float> rotation_;
  float stiffness_ = 0;  // with the viscosity, summed over the motions of a sphere
  float viscosity_ = 0;
};

}  // namespace riprap
