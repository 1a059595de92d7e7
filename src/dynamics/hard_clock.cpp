#include "dynamics/hard_clock.hpp"

#include <algorithm>

#include "dynamics/device.hpp"

namespace riprap {
namespace {

constexpr std::int64_t few_bodies = 100;
constexpr double usual_tolerance = 1e-6;
constexpr int most_sweeps = 2000;

// N sweeps in a step of h leave a contact sagging by its force over its mass, times h²/N. Returns the mean of that
// acceleration, over the size.
double mean_loading(const World& world) {
  LoadingSums loading;
  if (world.device() != nullptr) {
    loading = world.device()->loading();
  } else {
    world.for_each_contact([&](const Contact& contact) {
      loading.add(contact, pair_size(world.roster().marked(contact.first), world.roster().marked(contact.second)));
    });
  }
  sum_over_ranks(loading);
  return loading.sum / std::max(loading.count, 1.0);
}

// On each body.
std::vector<double> strongest_forces(const World& world) {
  if (world.device() != nullptr) return world.device()->strongest_forces();
  std::vector<double> forces(world.roster().slots());
  world.for_each_contact([&](const Contact& contact) {
    for (const std::uint32_t body : {contact.first, contact.second})
      forces[body] = std::max(forces[body], contact.history.pressing);
  });
  world.roster().halo.gather(forces, [](double& most, double other) { most = std::max(most, other); });
  return forces;
}

}  // namespace

HardPlan plan_hard_steps(const World& world, const ClockSettings& settings) {
  const bool test = std::isfinite(settings.inertial_time);
  const bool few = !test && world.roster().count() <= few_bodies;
  const double falling = std::sqrt(world.smallest_size() / norm(world.gravity()));
  // A frozen normal errs by the square of the bound, which must stay well below the overlap.
  HardPlan plan{.solver = {test ? 4 : 8},
                .stride = few ? 2e-3 : 0.02,
                .refresh_bound = settings.refresh_tolerance * (few ? 0.005 : 0.25)};
  const double by_overlap = std::sqrt(hard_overlap * plan.solver.sweeps / mean_loading(world));
  if (test) {
    // Impacts load contacts the more the shorter the step is, so they may shorten it only so far.
    plan.step = std::clamp(by_overlap, 0.004 * settings.inertial_time, 0.01 * settings.inertial_time);
    plan.longest_sound = 0.02 * settings.inertial_time;
  } else {
    plan.step =
        few ? falling / 30 : std::clamp(by_overlap, std::min(falling, settings.longest_step) / 1000, falling / 30);
    if (world.free_path() == 0) plan.longest_sound = 0.1 * world.smallest_size() / world.fastest_speed();
  }
  if (few || settings.tolerance) plan.solver = {most_sweeps, settings.tolerance.value_or(usual_tolerance)};
  plan.solver.pushes_out = settings.preparing;
  plan.solver.to_and_fro = settings.to_and_fro;
  return plan;
}

void weigh_down_chains(World& world, const ClockSettings& settings, double step, int sweeps) {
  constexpr double deepest_sag = 5 * hard_overlap;
  constexpr double fading = 0.9;  // a chain that has just let go often takes load again
  const Bodies& bodies = world.roster();
  const std::vector<double> forces = strongest_forces(world);
  const double bearable = deepest_sag * settings.working_size * sweeps / (step * step);  // force over mass
  std::vector<double> extra(bodies.slots());
  double own = 0;
  double added = 0;
  for (std::uint32_t body = bodies.first_grain(); body < bodies.first_ghost(); ++body) {
    const double inverse_mass = bodies.facts(body).inverse_mass;
    if (inverse_mass == 0) continue;
    // Both bodies give way, and one that is not round also turns.
    const double give = (bodies.turning_radius(body) > 0 ? 8 : 2) * inverse_mass;
    extra[body] = std::max({1.0, fading * bodies.ballast(body), forces[body] * give / bearable}) - 1;
    own += 1 / inverse_mass;
    added += extra[body] / inverse_mass;
  }
  sum_over_ranks(own, added);
  const double allowed = added > 0 ? std::min(1.0, (settings.mass_budget - 1) * own / added) : 0;
  world.set_ballast([&](std::uint32_t body) { return 1 + allowed * extra[body]; });
}

}  // namespace riprap
