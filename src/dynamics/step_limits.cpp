#include "dynamics/step_limits.hpp"

#include <algorithm>
#include <array>

// Leapfrog with explicit damping is stable while M - (h/2) C - (h²/4) K is positive. A spring between two free bodies
// is at most as stiff as one of twice the stiffness from each body to the ground, so it is enough that this holds for
// each body's own six degrees of freedom.

namespace riprap {
namespace {

using Six = std::array<float, 6>;

// One body's contacts, scaled by its mass and inertia.
struct Block {
  std::array<Six, 6> stiffness{};
  float stiffness_sum = 0;
  float viscosity_sum = 0;

  void add(const Six& mode, float weight) {
    for (int i = 0; i < 6; ++i) {
      for (int j = 0; j < 6; ++j) stiffness[i][j] += weight * mode[i] * mode[j];
    }
  }

  [[nodiscard]] double frobenius() const {
    double sum = 0;
    for (const Six& row : stiffness) {
      for (const double entry : row) sum += entry * entry;
    }
    return std::sqrt(sum);
  }

  [[nodiscard]] double largest_eigenvalue() const {
    std::array<double, 6> mode{1, 0.9, 0.8, 0.7, 0.6, 0.5};
    double length = 0;
    for (int round = 0; round < 24; ++round) {
      std::array<double, 6> next{};
      for (int i = 0; i < 6; ++i) {
        for (int j = 0; j < 6; ++j) next[i] += stiffness[i][j] * mode[j];
      }
      length = 0;
      for (const double entry : next) length += entry * entry;
      length = std::sqrt(length);
      for (int i = 0; i < 6; ++i) mode[i] = next[i] / std::max(length, 1e-300);
    }
    return length;
  }

  // The dashpots are taken as proportional to the springs.
  [[nodiscard]] double stable_step(double eigenvalue) const {
    const double lag = static_cast<double>(viscosity_sum) / stiffness_sum;
    return std::sqrt(lag * lag + 4 / eigenvalue) - lag;
  }
};

struct Springs {
  double normal = 0;
  double shear = 0;
  double rolling = 0;
  double viscosity = 0;
};

void add_contact(Block& block, const Bodies& bodies, std::uint32_t body, const Vec3& arm, const Vec3& normal,
                 const Springs& springs, double factor) {
  const double mobility = std::sqrt(bodies.facts(body).inverse_mass);
  const Vec3 inverse_inertia = bodies.inverse_inertia(body);
  const Vec3 agility{std::sqrt(inverse_inertia.x), std::sqrt(inverse_inertia.y), std::sqrt(inverse_inertia.z)};
  const Quat back = inverse(bodies.orientation(body));
  const Vec3 r = rotate(back, arm);
  const Vec3 n = rotate(back, normal);
  const auto add = [&](const Vec3& force, const Vec3& torque, double stiffness) {
    const Vec3f linear = cast<float>(mobility * force);
    const Vec3f angular = cast<float>(times(agility, torque));
    block.add({linear.x, linear.y, linear.z, angular.x, angular.y, angular.z}, static_cast<float>(factor * stiffness));
  };
  add(n, cross(r, n), springs.normal);
  const Vec3 side = perpendicular(n);
  for (const Vec3& tangent : {side, cross(n, side)}) {
    if (springs.shear > 0) add(tangent, cross(r, tangent), springs.shear);
    if (springs.rolling > 0) add({}, tangent, springs.rolling);
  }
  block.stiffness_sum += static_cast<float>(springs.normal);
  block.viscosity_sum += static_cast<float>(springs.viscosity);
}

}  // namespace

StepLimits step_limits(const World& world, double expected_overlap) {
  const Bodies& bodies = world.bodies();
  const bool hertz = world.laws().hertz();
  StepLimits limits{.supports = std::vector<Support>(bodies.named())};
  std::vector<Block> blocks(bodies.slots());
  double force_sum = 0;
  world.for_each_contact([&](const Contact& contact) {
    if (contact.gap >= expected_overlap) return;
    const double overlap = std::max(-contact.gap, expected_overlap);
    const double secant = secant_stiffness(hertz, contact.law.stiffness, overlap);
    const double shear = contact.share * secant * contact.law.shear * contact.law.shear;
    const Springs springs{contact.share * world.laws().tangent_stiffness(overlap, contact.law.stiffness),
                          contact.law.friction > 0 ? shear : 0, shear * contact.rolling_radius * contact.rolling_radius,
                          contact.share * contact.law.damping * std::sqrt(secant)};
    const bool both_free = bodies.facts(contact.first).inverse_mass * bodies.facts(contact.second).inverse_mass > 0;
    for (const auto& [body, arm] :
         {std::pair(contact.first, contact.first_arm), {contact.second, contact.second_arm}}) {
      if (bodies.facts(body).motion == Motion::free) {
        add_contact(blocks[body], bodies, body, arm, contact.normal, springs, both_free ? 2 : 1);
      }
      if (body >= bodies.named()) continue;
      limits.supports[body].stiffness += springs.normal;
      limits.supports[body].viscosity += springs.viscosity;
    }
    const double force = contact.normal_force(hertz);
    limits.typical_overlap -=
        force * contact.gap / pair_size(bodies.marked(contact.first), bodies.marked(contact.second));
    force_sum += force;
  });
  if (force_sum > 0) limits.typical_overlap /= force_sum;

  for (std::uint32_t body = 0; body < bodies.slots(); ++body) {
    const Block& block = blocks[body];
    if (block.stiffness_sum == 0 || block.stable_step(block.frobenius()) >= limits.stable) continue;
    const double stable = block.stable_step(block.largest_eigenvalue());
    if (stable >= limits.stable) continue;
    limits.stable = stable;
    limits.critical_body = body;
  }
  return limits;
}

Impact shortest_impact(const World& world, double least_overlap) {
  const Bodies& bodies = world.bodies();
  const LawTable& laws = world.laws();
  // The lightest free body of each material has the shortest impacts.
  std::vector<std::uint32_t> lightest(laws.materials(), Bodies::none);
  std::vector<bool> present(laws.materials());
  for (std::uint32_t body = 0; body < bodies.slots(); ++body) {
    if (bodies.marked(body).shape->kind() == ShapeKind::point) continue;
    const Bodies::Facts& facts = bodies.facts(body);
    present[facts.material] = true;
    std::uint32_t& best = lightest[facts.material];
    if (facts.inverse_mass > (best == Bodies::none ? 0 : bodies.facts(best).inverse_mass)) best = body;
  }
  Impact shortest;
  for (const std::uint32_t body : lightest) {
    if (body == Bodies::none) continue;
    const double size = bodies.marked(body).size;
    const double mass = 0.5 / bodies.facts(body).inverse_mass;
    for (int other = 0; other < laws.materials(); ++other) {
      if (!present[other]) continue;
      const PairLaw law = laws.law(bodies.facts(body).material, other, size / 4, mass);
      const double overlap = std::max(least_overlap * size, laws.overlap_after(2 * world.fastest_speed(), mass, law));
      const double duration = laws.impact_time(overlap, mass, law);
      if (duration < shortest.duration) shortest = {duration, overlap / size};
    }
  }
  return shortest;
}

}  // namespace riprap
