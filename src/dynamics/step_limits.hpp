#pragma once

#include <vector>

#include "dynamics/contact_sums.hpp"
#include "dynamics/world.hpp"

namespace riprap {

struct StepLimits {
  // No vibration of the present contacts grows at this step. It is a bound: the true limit is up to 1.4 times longer
  // without damping, and up to twice with it.
  double stable = HUGE_VAL;
  std::optional<std::uint32_t> critical_body;  // on the rank that has it
  double typical_overlap = 0;                  // over the pair's size, weighted by force; zero if nothing touches
  std::vector<Support> supports;               // of the named bodies, by index
  Vec3 cell_stiffness;  // bounds on how the virial answers to the strain of periodic space along each axis,
  Vec3 cell_viscosity;  // and to its rate
  std::vector<Vibration> vibrations;  // of the grains, by index; empty without a budget of mass
};

// Contacts that are within `expected_overlap` of touching count as that deep at least, since they soon may be. The
// grains that vibrate fastest may be made heavier, until all together have `mass_budget` times their own mass.
StepLimits step_limits(const World& world, double expected_overlap, double mass_budget = 1);

// The shortest impact that the bodies can have, at the given speed or at the given overlap over their size.
struct Impact {
  double duration = HUGE_VAL;
  double overlap = 0;  // over the size
};
Impact shortest_impact(const World& world, double speed, double least_overlap);

}  // namespace riprap
