#pragma once

#include <array>
#include <optional>

#include "lab/servo.hpp"

namespace riprap {

// What one axis of the box does: holds a stress, straining no faster than `rate`, or strains at that rate.
// Compression is positive, and rates are true rates.
struct AxisControl {
  std::optional<double> stress;
  double rate = 0;
};

// Six rigid walls. Opposite ones move alike, so the centre stays where it is. Under soft contact a servo moves them.
// Under hard contact a servo has no stiffness to go by, so they carry their loads with a mass of their own.
class Box {
 public:
  Box() = default;
  Box(World& world, const Vec3& low, const Vec3& size, int material);

  [[nodiscard]] Vec3 size(const World& world) const;
  [[nodiscard]] Vec3 centre(const World& world) const;
  [[nodiscard]] Vec3 stress(const World& world) const;  // on the walls
  [[nodiscard]] const Vec3& strain_rate() const { return strain_rate_; }

  // Sets the walls' speeds for the coming step. `bed` is the support that a square metre of wall can expect, for when
  // few grains touch it yet.
  void steer(World& world, const std::array<AxisControl, 3>& controls, const StepLimits& limits, const Support& bed,
             double step);
  // The same for the mean stress, keeping the box's proportions.
  void steer_evenly(World& world, double stress, double rate, const StepLimits& limits, const Support& bed,
                    double step);

 private:
  void mount(World& world, std::size_t carriage, const Vec3& reach) const;
  void load(World& world, const std::array<AxisControl, 3>& controls, const Support& bed);
  void load_evenly(World& world, double stress, double rate, const Support& bed);
  [[nodiscard]] Support support(const World& world, int axis, const StepLimits& limits, const Support& bed) const;
  void drive(World& world, const Vec3& strain_rate);

  std::array<std::array<BodyId, 2>, 3> walls_{};  // low and high, along each axis
  std::array<Servo, 3> servos_;
  Servo even_servo_;
  std::size_t carriages_ = 0;  // under hard contact, the first of four: one an axis, and one for all alike
  Vec3 strain_rate_;
};

}  // namespace riprap
