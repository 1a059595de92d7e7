// Worlds on a device, against the same on the CPU.

#include <gtest/gtest.h>

#include <set>

#include "core/parallel.hpp"
#include "dynamics/step_limits.hpp"
#include "dynamics/survey.hpp"
#include "support/device.hpp"
#include "support/mesh_shapes.hpp"
#include "support/piles.hpp"

namespace riprap::testing {
namespace {

constexpr double step = 1e-5;

enum class Grains : std::uint8_t { spheres, polyhedra, scans, clumps, mixed };
enum class Room : std::uint8_t { plane, groove, periodic };

struct Scene {
  const char* name;
  Grains grains;
  Room room;
  ContactModel model;
  double rolling_friction = 0;
};

std::vector<SharedShape> shapes_of(Grains grains) {
  static const std::vector<SharedShape> all{
      Shape::sphere(), Shape::box({1, 1.2, 0.9}), pile_solid(),
      Shape::clump({{{0, 0, 0}, 0.5}, {{0.4, 0, 0}, 0.4}, {{0, 0.35, 0.1}, 0.35}}), Shape::cylinder(0.5, 0.8)};
  return grains == Grains::mixed ? all : std::vector{all[static_cast<int>(grains)]};
}

// Grains that are drawn together, against a rising floor or in a cell that shrinks and shears.
World pile(const Scene& scene, const Device* device) {
  const std::vector<SharedShape> shapes = shapes_of(scene.grains);
  const SharedShape& widest =
      *std::ranges::max_element(shapes, {}, [](const auto& one) { return one->bounding_radius(); });
  constexpr int side = 4;
  std::vector<BodyDefinition> grains = imploding_pile(widest, side);
  for (std::size_t number = 0; BodyDefinition & grain : grains) {
    grain.shape = shapes[number++ % shapes.size()];
    grain.fill(2650);
  }
  World world(pile_laws(scene.model, scene.rolling_friction), device);
  const double length = side * 0.0202 * widest->bounding_radius();
  if (scene.room == Room::periodic) {
    world.set_period({{length, length, length}});
    const double rate = scene.grains == Grains::spheres ? 5 : 16;
    world.set_strain_rate({{rate, rate, rate}, 10});
    world.set_drag({.rate = 3000, .spin_rate = 3000});
  } else {
    const SharedShape floor = scene.room == Room::plane ? Shape::plane() : Shape::surface(groove(0.3, 2));
    world.add({.shape = floor,
               .size = floor->origin().size,
               .position = {0, 0, -(scene.room == Room::plane ? 0.5 : 1) * length},
               .velocity = {0.02, 0, scene.room == Room::plane ? 0.4 : 0.7},
               .motion = Motion::prescribed,
               .name = "floor"});
    world.set_gravity({0, 0, -9.81});
    world.set_drag({.rate = 300, .spin_rate = 100, .strain_rate = {-20, -20, -20}});
  }
  world.add_grains(grains);
  world.assemble();
  world.set_refresh_bound(4e-3);
  return world;
}

class OnDevice : public ::testing::TestWithParam<Scene> {
 protected:
  static bool hard() { return GetParam().model == ContactModel::hard; }
  static double own_step() { return hard() ? 5 * step : step; }
  static void go(World& world, double time) { advance(world, static_cast<int>(time / own_step()), own_step()); }
  static World pressed(const Device* device) {
    World world = pile(GetParam(), device);
    go(world, 0.025);
    return world;
  }
  static World loaded(World& from, const Device* device) {
    World world(from.laws(), device);
    State::Columns columns = saved(from);
    std::get<std::vector<std::uint8_t>>(columns.at("/engine/text")).front() = '?';
    EXPECT_FALSE(load(world, columns));
    return world;
  }
};

// Both start from one saved state, since a long flow parts from itself with any change of rounding.
TEST_P(OnDevice, ReadsAndMovesAsTheCpuDoes) {
  World source = pressed(test_device());
  World cpu = loaded(source, nullptr);
  World gpu = loaded(source, test_device());
  const Survey expected = survey(cpu, 0.01);
  const Survey seen = survey(gpu, 0.01);
  ASSERT_GT(expected.coordination, 0.3);
  for (const auto member :
       {&Survey::kinetic_energy, &Survey::elastic_energy, &Survey::potential_energy, &Survey::lifting_energy,
        &Survey::mean_overlap, &Survey::max_overlap, &Survey::coordination, &Survey::unbalanced_force}) {
    EXPECT_NEAR(seen.*member, expected.*member, 2e-3 * std::abs(expected.*member));
  }
  if (!hard()) {
    const StepLimits wanted = step_limits(cpu, 1e-6, 2);
    const StepLimits limits = step_limits(gpu, 1e-6, 2);
    EXPECT_NEAR(limits.stable / wanted.stable, 1, 2e-3);
    EXPECT_NEAR(limits.typical_overlap / wanted.typical_overlap, 1, 2e-3);
    EXPECT_NEAR(norm(limits.cell_stiffness) / norm(wanted.cell_stiffness), 1, 2e-3);
    for (std::size_t wall = 0; wall < wanted.supports.size(); ++wall)
      EXPECT_NEAR(limits.supports[wall].stiffness, wanted.supports[wall].stiffness,
                  2e-3 * wanted.supports[wall].stiffness);
  }

  // The error is measured against how much the velocities change. Sweeps in another order agree only as they converge.
  for (World* world : {&cpu, &gpu}) world->stir({2, -1, -3}, {});
  const std::vector<BodyState> before = states_of(cpu);
  for (World* world : {&cpu, &gpu}) {
    world->set_solver({.sweeps = 1000});
    world->set_ballast([&](std::uint32_t index) { return 1 + world->roster().facts(index).id % 3; });
    world->open_books();
    go(*world, 1e-3);
  }
  const std::vector<BodyState> after = states_of(cpu);
  double error = 0;
  double change = 0;
  for (const BodyState& body : states_of(gpu)) {
    error += norm(body.velocity - after[body.id].velocity) + 0.005 * norm(body.spin - after[body.id].spin);
    change += norm(before[body.id].velocity - after[body.id].velocity) +
              0.005 * norm(before[body.id].spin - after[body.id].spin);
  }
  const double tolerance = hard() ? 0.05 : 1e-3;
  EXPECT_LT(error / change, tolerance);
  const Ledger& books = cpu.ledger();
  const double turnover = std::abs(books.work) + std::abs(books.drag_loss) + books.damping_loss + books.friction_loss;
  for (const auto member : {&Ledger::work, &Ledger::drag_loss, &Ledger::damping_loss, &Ledger::friction_loss})
    EXPECT_NEAR(gpu.ledger().*member, books.*member, tolerance * turnover);
}

TEST_P(OnDevice, RepeatsToTheLastBitOnAnyThreadsInACopyAndAfterARestart) {
  World world = pressed(test_device());
  World copy = world;
  World restarted(world.laws(), test_device());
  ASSERT_TRUE(load(restarted, saved(world)));
  with_threads(1, [&] { go(world, 0.004); });
  with_threads(3, [&] { go(copy, 0.004); });
  // Reading it changes nothing.
  for (int part = 0; part < 4; ++part) {
    go(restarted, 0.001);
    std::ignore = state_hash(restarted);
  }
  EXPECT_EQ(state_hash(copy), state_hash(world));
  EXPECT_EQ(state_hash(restarted), state_hash(world));
  EXPECT_EQ(restarted.ledger().friction_loss, world.ledger().friction_loss);
}

INSTANTIATE_TEST_SUITE_P(
    Scenes, OnDevice,
    ::testing::Values(Scene{"Spheres", Grains::spheres, Room::plane, ContactModel::hertz},
                      Scene{"LinearRollingSpheres", Grains::spheres, Room::groove, ContactModel::linear, 0.2},
                      Scene{"PeriodicSpheres", Grains::spheres, Room::periodic, ContactModel::hertz},
                      Scene{"Polyhedra", Grains::polyhedra, Room::groove, ContactModel::linear},
                      Scene{"Scans", Grains::scans, Room::plane, ContactModel::hertz},
                      Scene{"PeriodicRollingScans", Grains::scans, Room::periodic, ContactModel::hertz, 0.1},
                      Scene{"Clumps", Grains::clumps, Room::plane, ContactModel::hertz},
                      Scene{"Mixed", Grains::mixed, Room::groove, ContactModel::hertz},
                      Scene{"HardRollingSpheres", Grains::spheres, Room::plane, ContactModel::hard, 0.2},
                      Scene{"HardPeriodicPolyhedra", Grains::polyhedra, Room::periodic, ContactModel::hard},
                      Scene{"HardMixed", Grains::mixed, Room::groove, ContactModel::hard}),
    [](const auto& test) { return test.param.name; });

// Against a search of all pairs. One stray sphere is farther away than the grid has cells.
TEST(Device, MissesNoPairOfAWideGrading) {
  for (const bool periodic : {false, true}) {
    Random random(5);
    World world(pile_laws(ContactModel::hertz), test_device());
    const Period period{{1, 1.1, 1.2}, 2.3};
    if (periodic) world.set_period(period);
    std::vector<BodyDefinition> spheres;
    const auto gap_of = [&](const BodyDefinition& a, const BodyDefinition& b) {
      return norm(periodic ? period.nearest(a.position - b.position) : a.position - b.position) - (a.size + b.size) / 2;
    };
    while (spheres.size() < 2000) {
      BodyDefinition sphere{.size = 0.3 / std::sqrt(1.0 + static_cast<double>(spheres.size())),
                            .position = {random.uniform(), random.uniform(), random.uniform()}};
      if (spheres.size() == 7) sphere.position.x = -1e6;
      const auto is_deep = [&](const BodyDefinition& other) { return gap_of(sphere, other) < -0.3 * sphere.size; };
      const auto touches = [&](const BodyDefinition& other) { return gap_of(sphere, other) < 0; };
      if (std::ranges::none_of(spheres, is_deep) && (spheres.size() % 4 != 1 || std::ranges::any_of(spheres, touches)))
        spheres.push_back(sphere.fill(2650));
    }
    world.add_grains(spheres);
    world.assemble();
    std::multiset<std::pair<BodyId, BodyId>> found;
    for (const ContactRecord& record : world.contact_records()) found.insert(std::minmax(record.first, record.second));
    std::multiset<std::pair<BodyId, BodyId>> expected;
    for (BodyId a = 0; a < std::ssize(spheres); ++a) {
      for (BodyId b = 0; b < a; ++b) {
        if (gap_of(spheres[a], spheres[b]) < 0) expected.emplace(b, a);
      }
    }
    EXPECT_GE(expected.size(), 500);
    EXPECT_EQ(found, expected);
  }
}

// Statics. The slab has more pairs than there are colours, so it is split.
TEST(Device, AFloorBearsTheWeightOfASlabOnManyHardSpheres) {
  World world(pile_laws(ContactModel::hard), test_device());
  const BodyId floor = world.add({.shape = Shape::plane(), .motion = Motion::fixed, .name = "floor"});
  const Placed placed = place(Shape::box({0.13, 0.13, 0.004}), {0, 0, 0.012});
  BodyDefinition slab{.shape = Shape::box({0.13, 0.13, 0.004}),
                      .size = placed.size,
                      .position = placed.position,
                      .orientation = placed.orientation,
                      .name = "slab"};
  const BodyId top = world.add(slab.fill(2650));
  double mass = slab.mass;
  for (int i = 0; i < 100; ++i) {
    const Vec3 cell = cast<double>(Vector3<int>{i % 10, i / 10, 0});
    BodyDefinition sphere{.size = 0.01, .position = 0.012 * cell + Vec3{-0.054, -0.054, 0.005}};
    world.add(sphere.fill(2650));
    mass += sphere.mass;
  }
  world.set_gravity({0, 0, -9.81});
  world.assemble();
  world.set_solver({.sweeps = 2000, .tolerance = 1e-6});
  advance(world, 20, 1e-4);
  EXPECT_NEAR(world.force_on_named(floor).z / (-9.81 * mass), 1, 1e-3);
  EXPECT_NEAR(world.force_on_named(top).z / (9.81 * slab.mass), 1, 1e-3);
}

// Twelve contacts of 1 N at 1.99 mm give 2√2 F / d² on the diagonal, and by symmetry nothing else.
TEST(Device, AFaceCentredLatticeHasNoShearStressAnywhere) {
  const double spacing = 1.99e-3 / std::sqrt(2.0);
  for (const Vec3& origin : {Vec3{}, Vec3{1, 1, 1}}) {
    World world(pile_laws(ContactModel::linear, 0, 5), test_device());
    world.set_period({6 * spacing * Vec3{1, 1, 1}});
    for (int i = 0; i < 216; ++i) {
      const Vector3<int> cell{i % 6, i / 6 % 6, i / 36};
      if ((cell.x + cell.y + cell.z) % 2 == 0)
        world.add(BodyDefinition{.size = 1.99e-3 + 1e-5, .position = origin + spacing * cast<double>(cell)}.fill(2650));
    }
    world.assemble();
    const Tensor stress = (1 / world.period()->volume()) * world.virial();
    for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(stress.normal[axis], 714.23e3, 10);
    EXPECT_LT(std::abs(stress.shear), 1e-9 * 714.23e3);
  }
}

// Loading merges the two.
TEST(Device, RestartsWithTwoShapesThatAreAlike) {
  const std::array shapes{Shape::box({1, 1, 1}), Shape::box({1, 1, 1}), Shape::box({1, 0.8, 0.9})};
  std::vector<BodyDefinition> grains = imploding_pile(shapes.back(), 3);
  for (std::size_t number = 0; BodyDefinition & grain : grains) grain.shape = shapes[number++ % shapes.size()];
  World world(pile_laws(ContactModel::hertz), test_device());
  world.add_grains(grains);
  world.assemble();
  world.set_drag({.rate = 300, .strain_rate = {-20, -20, -20}});
  State state(saved(world), "the test's state");
  ShapeStore store({shapes.front()});
  state("shapes", store);
  World restarted(world.laws(), test_device());
  ASSERT_TRUE(restarted.keep(state, store));
  for (World* one : {&world, &restarted}) advance(*one, 3000, step);
  ASSERT_GT(world.ledger().friction_loss, 0);
  EXPECT_EQ(state_hash(restarted), state_hash(world));
}

TEST(Device, NamesTheGrainThatHasBlownUp) {
  World world(pile_laws(ContactModel::hertz), test_device());
  std::vector<BodyDefinition> grains = imploding_pile(Shape::sphere(), 3);
  grains[20].position = grains[7].position + Vec3{1e-3, 0, 0};
  world.add_grains(grains);
  try {
    world.assemble();
    FAIL();
  } catch (const BlowUp& error) {
    EXPECT_NE(std::string(error.what()).find("grain 7 at"), std::string::npos) << error.what();
    EXPECT_NE(std::string(error.what()).find("grain 20 at"), std::string::npos) << error.what();
  }
}

}  // namespace
}  // namespace riprap::testing
