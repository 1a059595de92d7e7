#pragma once

#include "dynamics/clock.hpp"
#include "dynamics/world.hpp"
#include "support/mesh_shapes.hpp"

namespace riprap::testing {

inline constexpr double gravity = 9.81;

// Soft enough that a body of 1 m rests with an overlap of about 1e-3 of its size, as a grain does in a soil test.
inline Material stone(double friction = 0.5, double restitution = 0.3) {
  return {.density = 1000, .young_modulus = 4e8, .friction = friction, .restitution = restitution, .stiffness = 1e5};
}

// Hertz's force, for two bodies of stone.
inline double hertz_force(double radius, double overlap) {
  const double modulus = stone().young_modulus / (2 * (1 - stone().poisson_ratio * stone().poisson_ratio));
  return 4.0 / 3 * modulus * std::sqrt(radius) * std::pow(overlap, 1.5);
}

inline BodyDefinition body(const SharedShape& shape, const Vec3& shift = {}, const Quat& turn = {}, double scale = 1) {
  const Placed placed = place(shape, shift, turn, scale);
  BodyDefinition result{
      .shape = shape, .size = placed.size, .position = placed.position, .orientation = placed.orientation, .name = "a"};
  return result.fill(stone().density);
}

inline BodyDefinition fixed(BodyDefinition definition) {
  definition.motion = Motion::fixed;
  return definition;
}

inline BodyDefinition thrown(BodyDefinition definition, const Vec3& velocity, const Vec3& spin = {}) {
  definition.velocity = velocity;
  definition.spin = spin;
  return definition;
}

inline BodyDefinition ground() { return fixed(body(Shape::plane())); }

inline World world_of(const std::vector<BodyDefinition>& bodies, const LawTable& laws, const Vec3& pull = {}) {
  World world(laws);
  for (const BodyDefinition& definition : bodies) world.add(definition);
  world.set_gravity(pull);
  world.assemble();
  return world;
}

inline World falling(const std::vector<BodyDefinition>& bodies, const Material& material = stone()) {
  return world_of(bodies, LawTable({material}, {}), {0, 0, -gravity});
}

// The force on the first of two bodies at rest.
inline Vec3 force_on(const BodyDefinition& one, const BodyDefinition& other, ContactModel model = ContactModel::hertz) {
  return world_of({one, fixed(other)}, LawTable({stone(0, 1)}, {.model = model})).force_on_named(0);
}

// With the steps and the refresh bound that the program would choose.
template <class Watch>
void advance(World& world, double duration, Watch after_each_step) {
  Clock clock({.longest_step = duration / 200});
  for (const double end = world.time() + duration; world.time() < end;) {
    world.step(clock.next_step(world));
    after_each_step();
  }
}

inline void advance(World& world, double duration) {
  advance(world, duration, [] {});
}

}  // namespace riprap::testing
