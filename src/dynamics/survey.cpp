#include "dynamics/survey.hpp"

#include <algorithm>

#include "core/digest.hpp"
#include "dynamics/device.hpp"

namespace riprap {
namespace {

SurveySums sums_of(const World& world, double grain_size) {
  const Bodies& bodies = world.roster();
  const auto motion_of = [](const BodyState& body) {
    return PresentMotion{.mass = body.mass, .ballast = body.ballast, .kinetic_energy = body.kinetic_energy};
  };
  SurveySums sums;
  std::vector<PlaneAt> planes;
  for (std::uint32_t index = 0; index < bodies.named(); ++index) {
    const BodyState body = world.named_body(bodies.facts(index).id);
    if (first_rank()) sums.add_body(motion_of(body), body.placed.position, world.gravity());
    if (body.placed.shape->kind() == ShapeKind::plane)
      planes.push_back({body.placed.position, rotate(body.placed.orientation, Vec3{0, 0, 1})});
  }
  if (world.device() != nullptr) {
    sums += world.device()->survey(world.present_job(), grain_size, planes);
    return sums;
  }
  world.for_each_contact(
      [&](const Contact& contact) {
        sums.add_contact(contact, bodies.facts(contact.first), bodies.facts(contact.second), world.laws().hertz(),
                         pair_size(bodies.marked(contact.first), bodies.marked(contact.second)), grain_size);
      },
      0);
  world.for_each_body([&](const BodyState& body) {
    if (body.grain)
      sums.add_grain(motion_of(body), body.placed.position, world.gravity(), body.force + body.bond_force, planes);
  });
  sum_over_ranks(sums);
  return sums;
}

}  // namespace

void Survey::keep(State& state) {
  state("kinetic_energy", kinetic_energy);
  state("elastic_energy", elastic_energy);
  state("potential_energy", potential_energy);
  state("lifting_energy", lifting_energy);
  state("mean_overlap", mean_overlap);
  state("max_overlap", max_overlap);
  state("coordination", coordination);
  state("unbalanced_force", unbalanced_force);
  state("mass_ratio", mass_ratio);
  state("escaped", escaped);
}

Survey survey(const World& world, double grain_size) {
  const SurveySums sums = sums_of(world, grain_size);
  const double mean_force = sums.force / std::max(sums.pairs, 1.0);
  return {.kinetic_energy = sums.kinetic_energy,
          .elastic_energy = world.elastic_energy() + world.cohesive_holdings().elastic_energy,
          .potential_energy = sums.potential_energy,
          .lifting_energy = sums.lifting_energy,
          .mean_overlap = sums.overlap / std::max(sums.points, 1.0),
          .max_overlap = sums.max_overlap,
          .coordination = sums.grain_sides / std::max(sums.grains, 1.0),
          .unbalanced_force = mean_force > 0 && sums.grains > 0 ? sums.net_force / sums.grains / mean_force : 0,
          .mass_ratio = sums.mass > 0 ? 1 + sums.ballast / sums.mass : 1,
          .escaped = static_cast<std::int64_t>(sums.escaped)};
}

std::uint64_t state_hash(const World& world) {
  std::uint64_t sum = 0;
  if (const auto& period = world.period(); period && first_rank()) {
    Digest digest;
    digest.add(period->size);
    digest.add(period->tilt);
    sum = digest.value();
  }
  world.for_each_body([&](const BodyState& body) {
    if (!body.grain && !first_rank()) return;
    Digest digest;
    digest.add(static_cast<double>(body.id));
    digest.add(body.placed.orientation.w);
    for (const Vec3& part : {body.placed.position, body.placed.orientation.v, body.velocity, body.spin})
      digest.add(part);
    sum += digest.value();
  });
  world.for_each_contact([&](const Contact& contact) {
    if (!contact.touches()) return;
    const BodyId first = world.bodies().facts(contact.first).id;
    const BodyId second = world.bodies().facts(contact.second).id;
    const double sign = first < second ? 1 : -1;
    Digest digest;
    digest.add(static_cast<double>(std::min(first, second)));
    digest.add(static_cast<double>(std::max(first, second)));
    digest.add(sign * contact.history.sliding);
    digest.add(sign * contact.history.rolling);
    digest.add(contact.history.pressing);
    sum += digest.value();
  });
  return total_over_ranks(sum);
}

}  // namespace riprap
