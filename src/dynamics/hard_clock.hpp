#pragma once

#include "dynamics/clock.hpp"

namespace riprap {

// The mean overlap, over the size, at which packings under hard contact are run.
inline constexpr double hard_overlap = 1.5e-4;

struct HardPlan {
  SolverSettings solver;
  double step = 0;
  double longest_sound = HUGE_VAL;  // past this step the overlaps would not be within their bounds
  double stride = 0;                // the most that a body may move in a step, over the size
  double refresh_bound = 0;
};

// Packings take small steps with few sweeps, and are judged by their overlap. A few bodies are solved to a tolerance.
HardPlan plan_hard_steps(const World& world, const ClockSettings& settings);

}  // namespace riprap
