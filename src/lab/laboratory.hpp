#pragma once

#include <span>

#include "dynamics/clock.hpp"
#include "lab/box.hpp"

namespace riprap {

// The inertial number above which a test is no longer slow.
inline constexpr double quasi_static_limit = 2.5e-3;

// The grains of a specimen, taken together.
struct Specimen {
  Specimen() = default;
  explicit Specimen(std::span<const BodyDefinition> grains);

  std::int64_t count = 0;
  double solid_volume = 0;
  double mean_diameter = 0;
  double density = 0;
  int material = 0;

  [[nodiscard]] double inertial_time(double stress) const { return mean_diameter * std::sqrt(density / stress); }
  // The law between two mean grains, and the overlap and the support of a square metre that a stress gives them.
  [[nodiscard]] PairLaw typical_law(const LawTable& laws) const;
  [[nodiscard]] double working_overlap(const LawTable& laws, double stress) const;
  [[nodiscard]] Support bed(const LawTable& laws, double stress) const;
};

// What the instruments of the box read.
struct Reading {
  Vec3 size;
  Vec3 stress;
  double axial_strain = 0;  // both engineering strains, from the stage's start
  double volumetric_strain = 0;
  double void_ratio = 0;

  [[nodiscard]] double p() const { return (stress.x + stress.y + stress.z) / 3; }
  [[nodiscard]] double q() const;
  [[nodiscard]] double friction_angle() const;
};

// A specimen in its box.
struct Laboratory {
  World world;
  Specimen specimen;
  Box box;
  Vec3 reference_size;   // at the stage's start
  double confining = 0;  // the stress of the last consolidation

  [[nodiscard]] Reading read() const;
  [[nodiscard]] ClockSettings clock_for(double stress, double strain_rate, ClockSettings settings) const;
  // Damps the grains' motion about the box's own straining, at rates in units of the inertial time.
  void calm(double stress, double rate);
};

}  // namespace riprap
