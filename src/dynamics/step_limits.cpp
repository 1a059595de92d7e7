#include "dynamics/step_limits.hpp"

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "dynamics/device.hpp"

namespace riprap {
namespace {

// How each body vibrates on its contacts. The CPU works that out only where it matters.
class Vibrations {
 public:
  // Also sums the supports and the typical overlap.
  Vibrations(const World& world, double expected_overlap, StepLimits& limits) : bodies_(world.roster()) {
    const StiffnessSums sums = world.device() != nullptr
                                   ? world.device()->stiffness(expected_overlap, limits.supports, known_)
                                   : suspend(world, expected_overlap, limits.supports);
    limits.cell_stiffness = sums.cell_stiffness;
    limits.cell_viscosity = sums.cell_viscosity;
    limits.typical_overlap = sums.force > 0 ? sums.overlap / sums.force : sums.overlap;
  }

  [[nodiscard]] Vibration fastest(std::uint32_t body) const {
    if (!known_.empty()) return known_[body];
    return suspensions_[body].empty() ? Vibration{}
                                      : suspensions_[body].fastest(bodies_.orientation(body), agility(body));
  }
  [[nodiscard]] Vibration at_most(std::uint32_t body) const {
    if (!known_.empty()) return known_[body];
    return suspensions_[body].empty() ? Vibration{} : suspensions_[body].at_most(agility(body));
  }

 private:
  StiffnessSums suspend(const World& world, double expected_overlap, std::vector<Support>& supports) {
    const bool hertz = world.laws().hertz();
    suspensions_.resize(bodies_.slots());
    StiffnessSums sums;
    world.for_each_contact(
        [&](const Contact& contact) {
          const ContactSprings springs(contact, hertz, expected_overlap);
          const auto add_to = [&](std::uint32_t body, const Vec3& arm, std::uint32_t other) {
            if (body < bodies_.named()) supports[body] += springs.support();
            springs.add_to(suspensions_[body], arm, bodies_.marked(body).size, bodies_.facts(body),
                           bodies_.facts(other));
          };
          add_to(contact.first, contact.first_arm, contact.second);
          add_to(contact.second, contact.second_arm, contact.first);
          sums.add(contact, springs.support(), hertz,
                   pair_size(bodies_.marked(contact.first), bodies_.marked(contact.second)));
        },
        expected_overlap);
    bodies_.halo.gather(suspensions_);
    std::span<Suspension> named(suspensions_.data(), bodies_.named());
    sum_over_ranks(named, supports, sums);
    return sums;
  }

  [[nodiscard]] Vec3f agility(std::uint32_t body) const {
    return agility_of(bodies_.inverse_inertia(body), bodies_.facts(body).inverse_mass, bodies_.marked(body).size);
  }

  const Bodies& bodies_;
  std::vector<Suspension> suspensions_;
  std::vector<Vibration> known_;
};

// The step at which the grains, each with the mass that it needs, have `budget` times their own in all.
double step_within(const Bodies& bodies, const std::vector<Vibration>& vibrations, double budget, double step) {
  // The total is convex in the step, so Newton's method comes down to the answer after its first round.
  for (int round = 0; round < 30; ++round) {
    double excess = 0;
    double slope = 0;
    for (std::uint32_t body = bodies.first_grain(); body < bodies.first_ghost(); ++body) {
      if (bodies.facts(body).inverse_mass == 0) continue;
      const double mass = 1 / bodies.facts(body).inverse_mass;
      const double needed = vibrations[body].mass_needed(step);
      excess += mass * (std::max(needed, 1.0) - budget);
      if (needed > 1) slope += mass * vibrations[body].frequency2 * (step + vibrations[body].lag) / 2;
    }
    sum_over_ranks(excess, slope);
    const double next = slope > 0 ? std::min(step - excess / slope, 2 * step) : 2 * step;
    if (std::abs(next / step - 1) < 1e-3) return next;
    step = next;
  }
  return step;
}

}  // namespace

StepLimits step_limits(const World& world, double expected_overlap, double mass_budget) {
  const Bodies& bodies = world.roster();
  StepLimits limits{.supports = std::vector<Support>(bodies.named())};
  const Vibrations vibrations(world, expected_overlap, limits);
  const auto limit_to = [&](std::uint32_t body, double step) {
    if (step >= limits.stable) return;
    limits.stable = step;
    limits.critical_body = body;
  };

  const std::uint32_t first_ballasted = mass_budget > 1 ? bodies.first_grain() : bodies.first_ghost();
  for (std::uint32_t body = 0; body < first_ballasted; ++body) {
    if (vibrations.at_most(body).stable_step() < limits.stable) limit_to(body, vibrations.fastest(body).stable_step());
  }
  if (mass_budget > 1 && bodies.count() > bodies.named()) {
    limits.vibrations.resize(bodies.first_ghost() + 1);  // never empty, even on a rank without grains
    parallel_for((bodies.first_ghost() - first_ballasted) / pack_size, [&](std::size_t pack) {
      for (std::uint32_t lane = 0; lane < pack_size; ++lane) {
        const auto body = static_cast<std::uint32_t>(first_ballasted + pack * pack_size + lane);
        limits.vibrations[body] = vibrations.fastest(body);
      }
    });
    const auto own_worst = std::ranges::max_element(limits.vibrations, {}, &Vibration::frequency2);
    Vibration worst = *own_worst;
    combine([](Vibration& one, const Vibration& other) { one = other.frequency2 > one.frequency2 ? other : one; },
            worst);
    if (worst.frequency2 > 0) {
      const double step = step_within(bodies, limits.vibrations, mass_budget, 2 * worst.stable_step());
      if (own_worst->frequency2 == worst.frequency2)
        limit_to(static_cast<std::uint32_t>(own_worst - limits.vibrations.begin()), step);
    }
  }
  const double own = std::exchange(limits.stable, least_over_ranks(limits.stable));
  if (own > limits.stable) limits.critical_body.reset();
  return limits;
}

Impact shortest_impact(const World& world, double speed, double least_overlap) {
  const Bodies& bodies = world.roster();
  const LawTable& laws = world.laws();
  // The lightest free body of each material has the shortest impacts.
  std::vector<std::uint32_t> lightest(laws.materials(), Bodies::none);
  std::vector<int> present(laws.materials());
  for (std::uint32_t body = 0; body < bodies.slots(); ++body) {
    if (bodies.marked(body).shape->kind() == ShapeKind::point) continue;
    const Bodies::Facts& facts = bodies.facts(body);
    present[facts.material] = 1;
    std::uint32_t& best = lightest[facts.material];
    if (facts.inverse_mass > (best == Bodies::none ? 0 : bodies.facts(best).inverse_mass)) best = body;
  }
  sum_over_ranks(present);
  Impact shortest;
  for (const std::uint32_t body : lightest) {
    if (body == Bodies::none) continue;
    const double size = bodies.marked(body).size;
    const double mass = 0.5 / bodies.facts(body).inverse_mass;
    for (int other = 0; other < laws.materials(); ++other) {
      if (present[other] == 0) continue;
      const PairLaw law = laws.law(bodies.facts(body).material, other, size / 4, mass);
      const double overlap = std::max(least_overlap * size, laws.overlap_after(speed, mass, law));
      const double duration = laws.impact_time(overlap, mass, law);
      if (duration < shortest.duration) shortest = {duration, overlap / size};
    }
  }
  combine([](Impact& one, const Impact& other) { one = other.duration < one.duration ? other : one; }, shortest);
  return shortest;
}

}  // namespace riprap
