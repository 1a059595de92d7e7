// Every rank runs these tests at once. test_ranks.py starts them with mpirun.

#include "core/ranks.hpp"

#include <gmock/gmock.h>

#include <set>
#include <utility>

#include "core/launch.hpp"
#include "geometry/primitives.hpp"
#include "lab/grains.hpp"
#include "lab/micromechanics.hpp"
#include "lab/preparation.hpp"
#include "lab/scatter.hpp"
#include "lab/touching_pairs.hpp"

namespace riprap {
namespace {

TEST(Ranks, SumsHaveTheSameBitsEverywhere) {
  ASSERT_GT(rank_count(), 1);
  const double n = rank_count();
  const double sum = total_over_ranks(0.1 * (own_rank() + 1));
  EXPECT_NEAR(sum, 0.1 * n * (n + 1) / 2, 1e-14);
  EXPECT_THAT(of_all_ranks(sum), ::testing::Each(sum));
  EXPECT_EQ(total_of_earlier_ranks(2), 2 * own_rank());
}

TEST(Ranks, AnErrorOnOneReachesThoseThatWaitForIt) {
  for (int failing = 0; failing < rank_count(); ++failing) {
    const auto work = [&] {
      if (own_rank() == failing) throw InputError("the cause");
      expect_from(failing, 8);
      send_to(failing, Bytes(1'000'000));
      receive_from(failing);
    };
    EXPECT_THAT([&] { together([&] { together(work); }); }, ::testing::ThrowsMessage<InputError>("the cause"));
    EXPECT_EQ(total_over_ranks(1), rank_count());
  }
}

TEST(Ranks, ScatteredGrainsDoNotTouchAndLeaveNoSeams) {
  constexpr int count = 3000;
  const GrainStock stock{{{{{Shape::sphere()}}, {{1, 3}, {0, 1}}, 0, 1}}};
  Random random(1, own_rank());
  std::vector<BodyDefinition> grains = stock.make(count, random);
  const Period cell{scatter(grains, {1, 1, 1}, random, Room::periodic)};
  std::vector<Vec3> places(count);
  std::vector<double> sizes(count);
  for (std::size_t place = total_of_earlier_ranks(grains.size()); const BodyDefinition& grain : grains) {
    places.at(place) = grain.position;
    sizes.at(place++) = grain.size;
  }
  sum_over_ranks(places, sizes);
  int touching = 0;
  double at_seams = 0;
  const double slab = cell.size.z / rank_count();
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < i; ++j)
      touching += norm(cell.nearest(places[i] - places[j])) < (sizes[i] + sizes[j]) / 2 ? 1 : 0;
    at_seams += std::abs(std::remainder(places[i].z, slab)) < 0.4 ? 1 : 0;
  }
  EXPECT_EQ(touching, 0);
  EXPECT_GT(std::ranges::min(sizes), 1);
  const double expected = count * 0.8 / slab;
  EXPECT_NEAR(at_seams, expected, 4 * std::sqrt(expected));
}

// With 1.99 mm between centres and 1 N on each contact, the stress is 2√2 F / d².
TEST(Ranks, AFaceCentredLatticeHasNoShearStress) {
  constexpr int side = 12;
  constexpr double stiffness = 1e7;
  const double spacing = 1.99e-3 / std::sqrt(2.0);
  const Vec3 size = side * spacing * Vec3{1, 1, 1};
  const LawTable laws({{.young_modulus = 1e9, .stiffness = stiffness}}, {.model = ContactModel::linear});
  for (const Vec3& origin : {Vec3{}, Vec3{1, 1, 1}}) {
    std::vector<BodyDefinition> grains;
    for (int i = 0; i < side * side * side && first_rank(); ++i) {
      const Vector3<int> cell{i % side, i / side % side, i / (side * side)};
      if ((cell.x + cell.y + cell.z) % 2 != 0) continue;
      grains.push_back({.size = 1.99e-3 + 1 / stiffness, .position = origin + spacing * cast<double>(cell)});
      grains.back().fill(2650);
    }
    Laboratory lab{World(laws), Specimen(grains), {{PeriodicSpec{{size}}}, 0}};
    lab.world.admit(std::vector{Shape::sphere()});
    lab.apparatus->enclose(lab, grains, size);
    const Symmetric stress = micromechanics_of(lab).stress;
    for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(stress.diagonal[axis], 714.23e3, 10);
    EXPECT_LT(norm(stress.across), 1e-9 * 714.23e3);
  }
}

constexpr int swarm = 300;

// Grains that touch nothing. They drift along x, and take the cuts between the ranks with them.
void add_swarm(std::vector<BodyDefinition>& grains, double size) {
  for (int i = 0; i < swarm && own_rank() == 1; ++i) {
    grains.push_back({.size = size,
                      .position = size * Vec3{-10 - 0.1 * i, 0, 1},
                      .velocity = {50 * size, 0, 0},
                      .motion = Motion::prescribed,
                      .collides = false});
  }
}

// By the two ids, which are under `ids`.
std::vector<Vec3> shear_forces(const World& world, std::size_t ids) {
  std::vector<Vec3> forces(ids * ids);
  for_each_touching_pair(world, [&](const TouchingPair& pair) {
    const BodyId one = world.bodies().facts(pair.first).id;
    const BodyId other = world.bodies().facts(pair.second).id;
    forces.at(std::min(one, other) * ids + std::max(one, other)) += (one < other ? 1.0 : -1.0) * pair.shear;
  });
  sum_over_ranks(forces);
  return forces;
}

struct Passage {
  double most_change = 0;  // of any shear force
  std::set<BodyId> hosted;
};

// Steps until the swarm has gone by the bodies whose ids are under `ids`.
Passage let_swarm_pass(World& world, std::size_t ids, double step) {
  const std::vector<Vec3> before = shear_forces(world, ids);
  const auto own_grains = [&](Passage& passage) {
    int own = 0;
    world.bodies().for_own_grains([&](std::uint32_t index) {
      ++own;
      if (const BodyId id = world.bodies().facts(index).id; std::cmp_less(id, ids)) passage.hosted.insert(id);
    });
    return total_over_ranks(own);
  };
  Passage passage;
  const int grains = own_grains(passage);
  while (world.time() < 1.1) {
    for (const double end = world.time() + 1e-3; world.time() < end;) world.step(step);
    const std::vector<Vec3> now = shear_forces(world, ids);
    for (std::size_t i = 0; i < now.size(); ++i)
      passage.most_change = std::max(passage.most_change, norm(now[i] - before[i]));
    EXPECT_EQ(own_grains(passage), grains);
  }
  return passage;
}

// A slanting row of spheres, too heavy for their forces to move them, is sheared for one step.
TEST(Ranks, AShearForceOutlastsChangesOfRank) {
  constexpr int spheres = 15;
  constexpr double size = 0.01;
  constexpr double step = 1e-3;
  World world(LawTable({{.young_modulus = 1e9, .friction = 0.5, .restitution = 1}}, {}));
  const PairLaw law = world.laws().law(0, 0, size / 4, 0);
  const double overlap = world.laws().overlap_under(10, law);
  std::vector<BodyDefinition> grains;
  for (int i = 0; i < spheres && first_rank(); ++i) {
    grains.push_back({.size = size, .position = i * (size - overlap) / std::sqrt(2.0) * Vec3{1, 0, 1}});
    grains.back().fill(1e27);
  }
  add_swarm(grains, size);
  world.admit(std::vector{Shape::sphere()});
  world.add_grains(grains);
  world.assemble();
  const double strain = overlap / (10 * law.contact.shear * law.contact.shear) / (size - overlap);
  world.stir(Vec3{strain, 0, -strain} / step, {});
  world.step(step);
  world.stir(Vec3{-strain / (1 + strain), 0, strain / (1 - strain)} / step, {});
  world.step(step);
  const auto is_one_newton = [](const Vec3& force) { return std::abs(norm(force) - 1) < 1e-3; };
  EXPECT_EQ(std::ranges::count_if(shear_forces(world, spheres), is_one_newton), spheres - 1);
  const Passage passage = let_swarm_pass(world, spheres, step);
  EXPECT_GT(passage.hosted.size(), 2 * spheres / 3);
  EXPECT_LT(passage.most_change, 1e-9);
}

// Two courses of a wall stand on a slope, held by friction.
class Wall {
 public:
  static constexpr int bricks = 15;
  static constexpr double size = 0.01;

  Wall(ContactModel model, const SharedShape& shape)
      : world({{{.young_modulus = 1e7, .friction = 0.9}}, {.model = model}}) {
    const bool round = shape->kind() == ShapeKind::sphere;
    std::vector<BodyDefinition> grains;
    for (int i = 0; i < bricks && first_rank(); ++i) {
      const double height = i % 2 == 0 ? 0.5 : (round ? 1.3 : 1.5);
      grains.push_back({.shape = shape,
                        .size = size * (round ? 1 : shape->origin().size),
                        .position = size * Vec3{0.6 * i, 0, height},
                        .orientation = shape->origin().axes,
                        .spin_locked = round});
      weight = 9.81 * grains.back().fill(2650).mass;
    }
    add_swarm(grains, size);
    weight = greatest_over_ranks(weight);
    world.admit(std::vector{shape, Shape::sphere()});
    world.add({.shape = Shape::plane(), .motion = Motion::fixed, .name = "slope"});
    world.add_grains(grains);
    world.set_gravity({1, 0, -9.81});
    world.set_drag({200, 200});
    world.set_solver({.sweeps = 24});
    world.assemble();
  }

  World world;
  double weight = 0;
};

void expect_forces_to_last(ContactModel model, const SharedShape& shape) {
  Wall wall(model, shape);
  const double step = model == ContactModel::hard ? 1e-3 : 1e-4;
  while (wall.world.time() < 0.15) wall.world.step(step);
  const auto is_loaded = [&](const Vec3& force) { return norm(force) > 0.03 * wall.weight; };
  EXPECT_GT(std::ranges::count_if(shear_forces(wall.world, Wall::bricks + 1), is_loaded), 14);
  const Passage passage = let_swarm_pass(wall.world, Wall::bricks + 1, step);
  EXPECT_GT(passage.hosted.size(), 2 * Wall::bricks / 3);  // on every rank, so most have moved twice
  // The hard solver's share of a force among redundant contacts depends a little on how the bodies are split.
  EXPECT_LT(passage.most_change, (model == ContactModel::hard ? 0.02 : 0.002) * wall.weight);
}

SharedShape brick() { return Shape::solid(box_mesh({1, 1, 1}), 0.01); }

TEST(Ranks, StuckSpheresKeepTheirForces) { expect_forces_to_last(ContactModel::hertz, Shape::sphere()); }
TEST(Ranks, StuckBricksKeepTheirForces) { expect_forces_to_last(ContactModel::hertz, brick()); }
TEST(Ranks, StuckHardBricksKeepTheirForces) { expect_forces_to_last(ContactModel::hard, brick()); }

}  // namespace
}  // namespace riprap

int main(int argc, char** argv) {
  ::testing::InitGoogleMock(&argc, argv);
  const riprap::Launch launch("tests");
  return RUN_ALL_TESTS();
}
