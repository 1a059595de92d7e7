#include "dynamics/clock.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "dynamics/hard_clock.hpp"

namespace riprap {
namespace {

// Of the stable step: contacts come and go between reviews.
constexpr double safety = 0.9;
// The overlap, over the size, at and above which the refresh bound is the user's tolerance.
constexpr double usual_overlap = 6e-3;

// An impact in fewer steps than this is not resolved. A bonded sphere's is only a small part of its body's.
double fewest_steps_an_impact(const World& world) { return world.cohesive_step() < HUGE_VAL ? 5 : 8; }

// A few bodies cost little, and their single impacts are what the user looks at.
double steps_an_impact(const World& world) {
  if (world.cohesive_step() < HUGE_VAL) return 1.25 * fewest_steps_an_impact(world);
  return std::clamp(8000 / static_cast<double>(world.roster().count()), 30.0, 400.0);
}

// A tumbling body turns by no more than this in a step.
double turning_step(const World& world) {
  double spin = 0;
  for (std::uint32_t index = 0; index < world.roster().named(); ++index) {
    spin = std::max(spin, norm(world.named_body(world.roster().facts(index).id).spin));
  }
  return 2e-3 / spin;
}

}  // namespace

double Clock::next_step(World& world) {
  // Bonds are always there, and set the step.
  const bool bonded = world.cohesive_step() < HUGE_VAL;
  if (bonded && step_ > world.cohesive_step()) review(world);
  // A test's hard steps are long already, and a cloud in flight would only shorten them.
  const bool apart = world.free_path() > 0 && !bonded && !(world.laws().hard() && settings_.working_overlap > 0);
  // A scene that starts at rest shows nothing yet of how stiff its contacts will be. A few bodies have steps to spare.
  const bool quickened =
      settings_.working_overlap == 0 && world.roster().count() > 20 && world.fastest_speed() > 2 * reviewed_speed_;
  if (since_review_ >= review_every_ || (apart_ && !apart) || quickened) review(world);
  apart_ = apart;
  ++since_review_;
  if (settings_.step) return step_;

  // Far from any contact a step need only keep the bodies within what has been inspected.
  const double path = apart ? world.free_path() : stride_ * world.smallest_size();
  const double travel = std::min(path / world.fastest_speed(), std::sqrt(path / norm(world.gravity())));
  // The hard solver prepares anew for each change of step, so one change must last.
  if (world.laws().hard() && !apart && travel < step_) step_ = 0.8 * travel;
  return apart && settings_.working_overlap == 0 ? std::min(std::max(step_, travel), flight_step_)
                                                 : std::min(step_, travel);
}

void Clock::review(World& world) {
  const Stopwatch watch = world.time_spent_on(Work::reviews);
  const bool scene = settings_.working_overlap == 0;
  since_review_ = 0;
  reviewed_speed_ = std::max(reviewed_speed_, world.fastest_speed());
  review_every_ = world.roster().count() < 100 ? 64 : 256;
  // Where a review only judges the step, and changes nothing, it can be rarer.
  if (scene && settings_.step && world.roster().count() >= 100) review_every_ = 1024;
  if (world.laws().hard()) {
    review_hard(world);
    return;
  }
  limits_ = step_limits(world, settings_.working_overlap / 2, settings_.mass_budget);
  if (world.cohesive_step() < HUGE_VAL) limits_.stable = 1 / std::hypot(1 / limits_.stable, 1 / world.cohesive_step());
  // In a slow test the fastest grain is a loose one, and strikes grains that are at rest.
  const double closing = (scene ? 2 : 1) * world.fastest_speed();
  const Impact impact = shortest_impact(
      world, closing, std::max({limits_.typical_overlap, settings_.working_overlap / settings_.working_size, 1e-7}));

  // A frozen normal errs by the square of the bound, which must stay well below the overlap.
  const double overlap = std::isfinite(impact.duration) ? impact.overlap : limits_.typical_overlap;
  const double care =
      std::clamp(static_cast<double>(world.roster().count()) / 100, 0.25, 1.0);  // few bodies cost little
  world.set_refresh_bound(care * settings_.refresh_tolerance *
                          std::clamp(std::sqrt(overlap / usual_overlap), 0.025, 1.0));

  const double resolved = impact.duration / (scene ? steps_an_impact(world) : fewest_steps_an_impact(world));
  flight_step_ = std::min(settings_.longest_step, turning_step(world));
  const double wanted = std::min({safety * limits_.stable, resolved, flight_step_});
  // Each change of step disturbs the energy a little, so small ones are not made.
  if (wanted < 0.97 * step_ || wanted > 1.05 * step_) step_ = wanted;
  step_ = settings_.step.value_or(step_);

  const double covered = std::min(step_ / safety, limits_.stable);
  if (!limits_.vibrations.empty())
    world.set_ballast([&](std::uint32_t body) { return std::max(1.0, limits_.vibrations[body].mass_needed(covered)); });

  const bool colliding = scene && world.free_path() == 0;
  step_ratio_ =
      step_ / std::min(limits_.stable, colliding ? impact.duration / fewest_steps_an_impact(world) : HUGE_VAL);
  // A test's step may be set by its impacts and not by stability, and then has the same margin against them.
  if (!scene) step_ratio_ = std::max(step_ratio_, safety * step_ / resolved);
  if (step_ > 2 * limits_.stable) {
    const std::string body = agreed_text(limits_.critical_body ? world.describe(*limits_.critical_body) : "");
    throw BlowUp(fmt::format("a step of {:.3g} s cannot be stable: the contacts of {} allow {:.3g} s", step_, body,
                             limits_.stable));
  }
}

void Clock::review_hard(World& world) {
  const HardPlan plan = plan_hard_steps(world, settings_);
  review_every_ = 64;
  limits_.supports.resize(world.roster().named());
  world.set_solver(plan.solver);
  world.set_refresh_bound(plan.refresh_bound);
  stride_ = plan.stride;
  flight_step_ = std::min(settings_.longest_step, turning_step(world));
  const double wanted = std::min({plan.step, flight_step_, 0.8 * world.cohesive_step()});
  if (wanted < 0.9 * step_ || wanted > 1.1 * step_) step_ = wanted;
  step_ = settings_.step.value_or(step_);
  if (settings_.mass_budget > 1) weigh_down_chains(world, settings_, std::min(step_, plan.step), plan.solver.sweeps);
  step_ratio_ = settings_.step || std::isfinite(settings_.inertial_time) ? step_ / plan.longest_sound : 0;
}

}  // namespace riprap
