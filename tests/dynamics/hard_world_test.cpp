#include <gtest/gtest.h>

#include "dynamics/plain_world.hpp"
#include "dynamics/survey.hpp"
#include "support/piles.hpp"

namespace riprap::testing {
namespace {

constexpr double step = 2e-5;

LawTable hard_laws(double restitution, double rolling_friction = 0) {
  const Material material{.friction = 0.5, .restitution = restitution, .rolling_friction = rolling_friction};
  return {{material}, {.model = ContactModel::hard}};
}

TEST(HardWorld, MovesAsThePlainTwinDoesOnEveryInstructionSet) {
  for (const bool solids : {false, true}) {
    const std::vector<BodyDefinition> bodies = imploding_pile(solids ? pile_solid() : Shape::sphere(), 2);
    const LawTable laws = hard_laws(0, solids ? 0 : 0.1);
    const int steps = solids ? 2000 : 500;
    PlainWorld plain(laws, bodies, {});
    for (int i = 0; i < steps; ++i) plain.step(step, 200);

    for (const Kernels* kernels : available_kernels()) {
      World world = world_of(laws, bodies, *kernels);
      world.set_solver({2000, 1e-6});
      world.set_refresh_bound(1e-4);
      advance(world, steps, step);
      double error = 0;
      double deflection = 0;
      for (const BodyState& body : states_of(world)) {
        const BodyDefinition& twin = plain.body(body.id);
        deflection += norm(twin.position - bodies[body.id].position - world.time() * bodies[body.id].velocity);
        error += norm(body.placed.position - twin.position) +
                 twin.size / 2 * small_angle(body.placed.orientation, twin.orientation);
      }
      EXPECT_LT(error, (solids ? 1e-2 : 1e-3) * deflection) << kernels->name << (solids ? " solids" : " spheres");
    }
  }
}

// Newton and Euler. So many grains lie in several tiles, and four sweeps are far from converged.
TEST(HardWorld, KeepsMomentaAndMakesNoEnergyWhenSweepsStopShort) {
  World world = world_of(hard_laws(0.5), imploding_pile(Shape::sphere(), 14));
  const auto momenta = [&] {
    std::pair<Vec3, Vec3> sum;
    for (const BodyState& body : states_of(world)) {
      const double inertia = 0.1 * body.mass * body.placed.size * body.placed.size;
      sum.first += body.mass * body.velocity;
      sum.second += body.mass * cross(body.placed.position, body.velocity) + inertia * body.spin;
    }
    return sum;
  };
  const auto before = momenta();
  const double energy = survey(world, 0.01).kinetic_energy;
  double most = 0;
  for (int round = 0; round < 30; ++round) {
    advance(world, 10, step);
    most = std::max(most, survey(world, 0.01).kinetic_energy);
  }
  EXPECT_LE(most, energy * (1 + 1e-9));
  EXPECT_LT(survey(world, 0.01).kinetic_energy, energy / 2);
  const double scale = std::sqrt(2 * energy * 2744 * 1.2e-3);  // of the grains' momenta, summed by size
  EXPECT_LT(norm(momenta().first - before.first), 1e-6 * scale);
  EXPECT_LT(norm(momenta().second - before.second), 1e-6 * scale * 0.1);
}

TEST(HardWorld, ATetrahedronStandsOnThreeEqualForces) {
  const TriangleMesh mesh{{{2, 0, 0}, {-1, std::sqrt(3.0), 0}, {-1, -std::sqrt(3.0), 0}, {0, 0, std::sqrt(8.0)}},
                          {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}};
  const SharedShape shape = Shape::solid(mesh, 0.01);
  const Shape::Origin& origin = shape->origin();
  BodyDefinition solid{.shape = shape, .size = origin.size, .position = origin.centre, .orientation = origin.axes};
  World world = world_of(hard_laws(0), {solid.fill(1 / volume_of_size(solid.size)),
                                        {.shape = Shape::plane(), .motion = Motion::fixed, .name = "floor"}});
  world.set_gravity({0, 0, -9.81});
  world.set_solver({2000, 1e-6});
  advance(world, 100, 1e-3);
  int feet = 0;
  world.for_each_contact([&](const Contact& contact) {
    EXPECT_NEAR(contact.normal_force(false), 3.27, 1e-3);
    ++feet;
  });
  EXPECT_EQ(feet, 3);
}

// A plate on three balls, pushed off centre: statics gives each ball's force.
TEST(Carriage, APlateThatMayTiltSharesItsLoadByTheLeverRule) {
  for (const LawTable& laws : {hard_laws(0), pile_laws(ContactModel::hertz)}) {
    World world(laws);
    world.add({.shape = Shape::plane(), .motion = Motion::fixed, .name = "floor"});
    const BodyId plate = world.add({.shape = Shape::plane(),
                                    .position = {0, 0, 0.0101},
                                    .orientation = from_z_to({0, 0, -1}),
                                    .motion = Motion::prescribed,
                                    .name = "plate"});
    for (const Vec3& at : {Vec3{0.1, 0, 0.005}, Vec3{-0.3, 0.1, 0.005}, Vec3{-0.3, -0.1, 0.005}}) {
      world.add(BodyDefinition{.size = 0.01, .position = at}.fill(2650));
    }
    world.add_carriage({{{plate, {0, 0, -1}}}, 1 / 0.004, 4, 0, 10});
    world.add_carriage({{{plate, {}, {0, 1, 0}}}, 1 / 2e-4, 0, 0, 0.5});
    world.assemble();
    advance(world, 5000, step);

    std::vector<double> forces(world.bodies().count());
    world.for_each_contact([&](const Contact& contact) {
      if (world.bodies().facts(contact.second).id != plate) return;
      forces[world.bodies().facts(contact.first).id] += contact.normal_force(true);
    });
    EXPECT_NEAR(forces[2], 3, 0.01) << laws.hard();
    EXPECT_NEAR(forces[3] + forces[4], 1, 0.01) << laws.hard();
  }
}

}  // namespace
}  // namespace riprap::testing
