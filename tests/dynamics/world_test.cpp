#include <gtest/gtest.h>

#include <tuple>

#include "core/parallel.hpp"
#include "dynamics/plain_world.hpp"
#include "dynamics/survey.hpp"
#include "support/piles.hpp"

namespace riprap::testing {
namespace {

constexpr double step = 1e-5;

// Whether the grains are solids, whether the law is Hertz's, and whether rolling is resisted.
class Pile : public ::testing::TestWithParam<std::tuple<bool, bool, bool>> {
 protected:
  static bool solids() { return std::get<0>(GetParam()); }
  static int steps() { return solids() ? 3000 : 1000; }
  static LawTable laws(double scale = 1) {
    return pile_laws(std::get<1>(GetParam()) ? ContactModel::hertz : ContactModel::linear,
                     std::get<2>(GetParam()) ? 0.2 : 0, scale);
  }
  static std::vector<BodyDefinition> grains(double scale = 1) {
    return solids() ? imploding_pile(pile_solid(), 2, scale) : imploding_pile(Shape::sphere(), 3, scale);
  }
};

TEST_P(Pile, MovesAsThePlainTwinDoesOnEveryInstructionSet) {
  std::vector<BodyDefinition> bodies = grains();
  const double floor = 2 * bodies.front().position.z * (solids() ? 1 : 0.75);
  bodies.push_back({.shape = Shape::plane(),
                    .position = {0, 0, floor},
                    .velocity = {0.1, 0, 0.4},
                    .motion = Motion::prescribed,
                    .name = "floor"});
  const Vec3 gravity{0, 0, -9.81};
  PlainWorld plain(laws(), bodies, gravity);
  // The two take a solid's normals and levers at different moments of a step, and so agree to first order in it.
  const int parts = solids() ? 8 : 1;
  advance(plain, parts * steps(), step / parts);

  for (const Kernels* kernels : available_kernels()) {
    World world = world_of(laws(), bodies, *kernels);
    world.set_gravity(gravity);
    world.set_refresh_bound(1e-4);
    advance(world, parts * steps(), step / parts);
    ASSERT_GT(world.ledger().work, 0);
    // Errors are measured against how far the contacts have taken the grains from free flight.
    double error = 0;
    double deflection = 0;
    for (const BodyState& body : states_of(world)) {
      if (!body.grain) continue;
      const BodyDefinition& twin = plain.body(body.id);
      const double time = world.time();
      const Vec3 flight = bodies[body.id].position + time * (bodies[body.id].velocity + (time / 2) * gravity);
      deflection += norm(twin.position - flight);
      error += norm(body.placed.position - twin.position) +
               twin.size / 2 * small_angle(body.placed.orientation, twin.orientation);
    }
    EXPECT_LT(error / deflection, solids() ? 1e-2 : 1e-3) << kernels->name;
  }
}

// Newton and Euler, with no load from outside.
TEST_P(Pile, KeepsMomentumAndAngularMomentumAndAccountsForItsEnergy) {
  const std::vector<BodyDefinition> bodies = grains();
  World world = world_of(laws(), bodies);
  world.set_refresh_bound(2e-3);
  const auto momenta = [&] {
    std::pair<Vec3, Vec3> sum;
    for (const BodyState& body : states_of(world)) {
      const Quat& axes = body.placed.orientation;
      sum.first += body.mass * body.velocity;
      sum.second += body.mass * cross(body.placed.position, body.velocity) +
                    rotate(axes, times(bodies[body.id].inertia, rotate(inverse(axes), body.spin)));
    }
    return sum;
  };
  const auto [linear, angular] = momenta();
  const double energy = survey(world, 0.01).energy();
  advance(world, steps(), step);

  const double one_grain = 0.3 * bodies.front().mass;
  EXPECT_LT(norm(momenta().first - linear), 1e-6 * one_grain);
  EXPECT_LT(norm(momenta().second - angular), 1e-5 * one_grain * 0.01);
  const double lost = energy - survey(world, 0.01).energy();
  EXPECT_GT(lost, 0.1 * energy);
  EXPECT_NEAR(world.ledger().damping_loss + world.ledger().friction_loss, lost, 0.01 * energy);
}

// Dimensional analysis: at the same speeds, modulus and density, lengths and times scale together.
TEST_P(Pile, GivesOneAnswerFromTenMicrometresToTenMetres) {
  const auto outcome = [&](double scale) {
    World world = world_of(laws(scale), grains(scale));
    world.set_refresh_bound(2e-3);
    advance(world, steps(), scale * step);
    return states_of(world);
  };
  const std::vector<BodyState> usual = outcome(1);
  for (const double scale : {1e-3, 1e3}) {
    for (const BodyState& body : outcome(scale)) {
      EXPECT_LT(norm(body.velocity - usual[body.id].velocity), 1e-3 * 0.3) << scale;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Laws, Pile, ::testing::Combine(::testing::Bool(), ::testing::Bool(), ::testing::Bool()),
                         [](const auto& test) {
                           return std::string(std::get<0>(test.param) ? "Solids" : "Spheres") +
                                  (std::get<1>(test.param) ? "Hertz" : "Linear") +
                                  (std::get<2>(test.param) ? "Rolling" : "");
                         });

// The piles are large enough to be cut into several tiles.
TEST(Threads, NeverChangeTheState) {
  for (const SharedShape& shape : {Shape::sphere(), pile_solid()}) {
    const auto hash_on = [&](int threads) {
      const bool solids = shape->kind() == ShapeKind::solid;
      World world = world_of(pile_laws(ContactModel::hertz, 0.2), imploding_pile(shape, solids ? 10 : 13));
      with_threads(threads, [&] { advance(world, 400, 4 * step); });
      EXPECT_GT(world.ledger().friction_loss, 0);
      EXPECT_GT(world.counts().rebuilds, 2);
      return state_hash(world);
    };
    const std::uint64_t alone = hash_on(1);
    for (const int threads : {2, 3, 8}) EXPECT_EQ(hash_on(threads), alone) << threads;
  }
}

}  // namespace
}  // namespace riprap::testing
