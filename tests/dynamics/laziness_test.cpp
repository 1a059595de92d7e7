#include <gtest/gtest.h>

#include <set>

#include "dynamics/pair_motion.hpp"
#include "support/mesh_scenes.hpp"

// What the engine does not look at must not have happened.

namespace riprap::testing {
namespace {

// How a pair moves when it is put from one pose into another.
PairMotion motion_of(const std::array<BodyDefinition, 2>& before, const std::array<BodyDefinition, 2>& after) {
  const auto arranged = [](const std::array<BodyDefinition, 2>& pair) {
    Bodies bodies;
    for (const BodyDefinition& one : pair) bodies.add(one, bodies.count());
    bodies.arrange({});
    bodies.clear_odometers();
    return bodies;
  };
  const auto pair_of = [](const Bodies& two) {
    return MarkedPair{two.marked(0), two.marked(1), two.offset(0, 1), two.lane(0).turning_radius(),
                      two.lane(1).turning_radius()};
  };
  return motion_since(pair_of(arranged(before)).pose(), pair_of(arranged(after)), 0);
}

TEST(PairMotion, BoundsHowFarAnyTwoPointsThatMeetHaveCome) {
  const SharedShape shape = grains(1)[0];
  Random random(1);
  int met = 0;
  for (int attempt = 0; attempt < 300; ++attempt) {
    const double scale = std::pow(4, random.uniform(-1, 1));
    const std::array now{
        body(shape, {}, random.rotation()),
        body(shape, random.uniform(0, 0.7 * (1 + scale)) * random.direction(), random.rotation(), scale)};
    std::array before = now;
    for (BodyDefinition& one : before) {
      one.position += random.uniform(0, 0.1) * random.direction();
      one.orientation = about_axis(random.direction(), random.uniform(0, 0.5)) * one.orientation;
    }
    const double bound = motion_of(before, now).closing;
    for (int point = 0; point < 200; ++point) {
      const Vec3 p =
          now[0].position + now[0].size * shape->bounding_radius() * std::cbrt(random.uniform()) * random.direction();
      if (norm(p - now[1].position) > now[1].size * shape->bounding_radius()) continue;
      const auto origin = [&](int i) {
        return before[i].position + rotate(before[i].orientation * inverse(now[i].orientation), p - now[i].position);
      };
      ASSERT_LE(norm(origin(0) - origin(1)), bound + 1e-6) << "pair " << attempt;
      ++met;
    }
  }
  EXPECT_GT(met, 5000);
}

TEST(PairMotion, OfAPairThatTurnsAsOneClosesNothing) {
  const SharedShape shape = grains(1)[0];
  const Quat turn = about_axis({1, 2, 3}, 0.2);
  const PairMotion motion = motion_of({body(shape), body(shape, {1, 0, 0})},
                                      {body(shape, {}, turn), body(shape, rotate(turn, Vec3{1, 0, 0}), turn)});
  EXPECT_LT(motion.closing, 1e-5);
  EXPECT_GT(motion.whole, 0.2);
}

// Two clouds of several tiles run through each other, so lists are renewed both with and without a new order.
TEST(NeighbourLists, MissNoOverlapInAFastFlow) {
  Random random(2);
  World world(LawTable({stone(0.3, 0.9)}, {}));
  for (int i = 0; i < 1000; ++i) {
    const Vec3 place = 1.4 * cast<double>(Vector3<int>{i % 10, i / 10 % 10, i / 100});
    const Vec3 velocity = Vec3{place.x < 6.5 ? 8.0 : -8.0, 0, 0} + 2 * random.direction();
    world.add(BodyDefinition{.size = random.uniform(0.8, 1.2), .position = place, .velocity = velocity}.fill(1000));
  }
  world.assemble();
  std::size_t overlaps = 0;
  for (int look = 0; look < 40; ++look) {
    for (int step = 0; step < 100; ++step) world.step(3e-4);
    const Bodies& bodies = world.bodies();
    std::set<std::pair<std::uint32_t, std::uint32_t>> known;
    world.for_each_contact([&](const Contact& contact) { known.insert(std::minmax(contact.first, contact.second)); });
    for (std::uint32_t a = 0; a < bodies.count(); ++a) {
      for (std::uint32_t b = a + 1; b < bodies.count(); ++b) {
        if (norm(bodies.position(a) - bodies.position(b)) > (bodies.marked(a).size + bodies.marked(b).size) / 2)
          continue;
        ASSERT_TRUE(known.contains({a, b})) << "look " << look;
        ++overlaps;
      }
    }
  }
  EXPECT_GT(overlaps, 200U);
  EXPECT_GT(world.counts().rebuilds, 30);
}

// A far body flies ever faster, which widens the skin. The size classes of the grid must not follow it.
TEST(NeighbourLists, KeepTheFrictionOfUnequalSpheresWhileTheSkinChanges) {
  const auto shear_after = [](double speed) {
    World world(LawTable({stone(0.9, 0.3)}, {}));
    world.set_gravity({0, 0, -10});
    for (int i = 0; i < 8; ++i) {
      // Neither can turn, so the small one rests on the large one's flank. Half of them come first in space.
      const Vec3 place{10.0 * i, 0, 0};
      const Vec3 flank = normalized(Vec3{i % 2 == 0 ? 0.3 : -0.3, 0, 1});
      world.add(BodyDefinition{.size = 2.4, .position = place, .motion = Motion::fixed}.fill(1000));
      BodyDefinition small = BodyDefinition{.size = 1, .position = place + 1.7 * flank}.fill(1000);
      small.spin_locked = true;
      world.add(small);
    }
    const BodyId far =
        world.add(BodyDefinition{.position = {0, 50, 0}, .motion = Motion::prescribed, .name = "far"}.fill(1000));
    world.assemble();
    for (int step = 0; step < 4000; ++step) world.step(1e-4);
    world.drive(far, {0, speed, 0});
    double least = HUGE_VAL;
    for (int step = 0; step < 500; ++step) {
      world.step(1e-4);
      world.for_each_contact([&](const Contact& contact) { least = std::min(least, norm(contact.shear_force(true))); });
    }
    return least;
  };
  const double weight = 10 * 1000 * pi / 6;
  EXPECT_NEAR(shear_after(0), weight * 0.3 / std::hypot(0.3, 1), 0.02 * weight);
  EXPECT_NEAR(shear_after(200), shear_after(0), 1e-3 * weight);
}

TEST(FieldSearch, FindsThePlainOnesDeepestPointOnEveryInstructionSet) {
  const std::vector<SharedShape> shapes = grains(2);
  constexpr Effort effort{.reach = 0.03, .precision = 1e-6};
  Random random(3);
  int near = 0;
  for (int attempt = 0; attempt < 400; ++attempt) {
    const Placed first{{}, random.rotation(), 1, shapes[0].get()};
    const Placed second{random.uniform(1.1, 1.4) * random.direction(), random.rotation(), 1.3, shapes[1].get()};
    const Manifold plain = ShapePair(first, second).search({}, effort);
    if (plain.count == 0 || std::abs(plain.points[plain.deepest()].gap) > 0.02) continue;
    ++near;
    for (const Kernels* kernels : available_kernels()) {
      const Manifold found = ShapePair(first, second, *kernels->solids).search({}, effort);
      ASSERT_GT(found.count, 0) << kernels->name;
      EXPECT_NEAR(found.points[found.deepest()].gap, plain.points[plain.deepest()].gap, 1e-4) << kernels->name;
    }
  }
  EXPECT_GT(near, 20);
}

}  // namespace
}  // namespace riprap::testing
