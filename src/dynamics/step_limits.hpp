#pragma once

#include <vector>

#include "dynamics/world.hpp"

namespace riprap {

// How the contacts on a body resist its motion along their normals.
struct Support {
  double stiffness = 0;
  double viscosity = 0;
};

struct StepLimits {
  // No vibration of the present contacts grows at this step. It is a bound: the true limit is up to 1.4 times longer
  // without damping, and up to twice with it.
  double stable = HUGE_VAL;
  std::uint32_t critical_body = 0;
  double typical_overlap = 0;     // over the pair's size, weighted by force; zero if nothing touches
  std::vector<Support> supports;  // of the named bodies, by index
};

// Contacts that are within `expected_overlap` of touching count as that deep at least, since they soon may be.
StepLimits step_limits(const World& world, double expected_overlap);

// The shortest impact that the bodies can have, at their present speeds or at the given overlap over their size.
struct Impact {
  double duration = HUGE_VAL;
  double overlap = 0;  // over the size
};
Impact shortest_impact(const World& world, double least_overlap);

}  // namespace riprap
