#pragma once

#include <vector>

#include "core/random.hpp"
#include "dynamics/world.hpp"
#include "geometry/irregular.hpp"

namespace riprap::testing {

// Soft enough for long steps. Under either law a centimetre's grain has impacts of about a millisecond.
inline LawTable pile_laws(ContactModel model, double rolling_friction = 0, double scale = 1) {
  const Material material{.young_modulus = 1e8,
                          .friction = 0.5,
                          .restitution = 0.7,
                          .rolling_friction = rolling_friction,
                          .stiffness = 2e4 * scale};
  return {{material}, {.model = model}};
}

inline SharedShape pile_solid() {
  static const SharedShape shape = [] {
    Random random(1);
    return Shape::solid(irregular_grain({}, random), 0.01);
  }();
  return shape;
}

// A cube of `side`³ spinning grains of about a centimetre, apart at first, that fall in on the origin.
inline std::vector<BodyDefinition> imploding_pile(const SharedShape& shape, int side, double scale = 1) {
  Random random(2);
  std::vector<BodyDefinition> grains;
  const double pitch = 0.0202 * shape->bounding_radius();
  for (int i = 0; i < side * side * side; ++i) {
    const Vec3 cell = cast<double>(Vector3<int>{i % side, i / side % side, i / (side * side)});
    const Vec3 place = cell - (0.5 * (side - 1)) * Vec3{1, 1, 1};
    grains.push_back({.shape = shape,
                      .size = scale * random.uniform(0.009, 0.01),
                      .position = (scale * pitch) * place,
                      .orientation = random.rotation(),
                      .velocity = 0.05 * random.direction() - 0.3 * place,
                      .spin = (20 / scale) * random.direction()});
    grains.back().fill(2650);
  }
  return grains;
}

inline World world_of(const LawTable& laws, const std::vector<BodyDefinition>& bodies,
                      const Kernels& kernels = chosen_kernels()) {
  World world(laws, kernels);
  for (const BodyDefinition& body : bodies) world.add(body);
  world.assemble();
  return world;
}

inline void advance(auto& world, int steps, double step) {
  for (int i = 0; i < steps; ++i) world.step(step);
}

// By id.
inline std::vector<BodyState> states_of(const World& world) {
  std::vector<BodyState> states(world.bodies().count());
  world.for_each_body([&](const BodyState& body) { states[body.id] = body; });
  return states;
}

inline State::Columns saved(World& world) {
  State state;
  ShapeStore shapes;
  world.keep(state, shapes);
  state("shapes", shapes);
  return state.columns();
}

// Returns whether it is exact.
inline bool load(World& world, State::Columns columns) {
  State state(std::move(columns), "the test's state");
  ShapeStore shapes;
  state("shapes", shapes);
  return world.keep(state, shapes);
}

}  // namespace riprap::testing
