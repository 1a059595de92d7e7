#include <gtest/gtest.h>

#include "dynamics/survey.hpp"
#include "support/mesh_overlap.hpp"
#include "support/mesh_scenes.hpp"

// Meshes in motion, with the program's own steps and lazy refreshes.

namespace riprap::testing {
namespace {

constexpr Vec3 up{0, 0, 1};

// The energy that the ledger cannot explain.
double unexplained(const World& world, double at_start) {
  const Ledger& ledger = world.ledger();
  return survey(world, 1).energy() + ledger.damping_loss + ledger.friction_loss - at_start;
}

// Drops the first body, which must come to lie still with its centre at the given height and its weight carried.
void expect_rest(const std::vector<BodyDefinition>& bodies, double height, double within) {
  World world = falling(bodies);
  double highest = 0;
  advance(world, 2, [&] { highest = std::max(highest, world.named_body(0).placed.position.z); });
  EXPECT_LE(highest, bodies[0].position.z);
  const BodyState landed = world.named_body(0);
  advance(world, 1);
  const BodyState state = world.named_body(0);
  EXPECT_NEAR(state.placed.position.z, height, within);
  EXPECT_LT(norm(state.placed.position - landed.placed.position), 1e-5);
  EXPECT_LT(small_angle(state.placed.orientation, landed.placed.orientation), 1e-5);
  EXPECT_LT(norm(state.force / (state.mass * gravity) - up), 1e-3);
}

double sag(double mass, double radius) { return std::pow(mass * gravity / hertz_force(radius, 1), 2.0 / 3); }

TEST(MeshMotion, ACubeRestsStillOnAFloor) {
  const BodyDefinition block = body(cube(), 0.53 * up, about_axis({1, 2, 0}, 0.03));
  const double overlap = sag(block.mass, block.size / 2);
  for (const BodyDefinition& floor : {ground(), fixed(body(Shape::surface(flat_floor(3, 13))))}) {
    expect_rest({block, floor}, 0.5 - overlap, 0.05 * overlap);
  }
}

TEST(MeshMotion, ACubeRestsStillOnAnother) {
  for (const double ratio : {1.0, 2.0, 50.0}) {
    for (const double twist : {0.0, 0.5}) {
      SCOPED_TRACE(fmt::format("ratio {}, twist {}", ratio, twist));
      const BodyDefinition block = body(cube(), {twist / 3, 0, 0.52}, about_axis(up, twist));
      expect_rest({block, fixed(body(cube(), -ratio / 2 * up, {}, ratio))}, 0.5, surface_tolerance);
    }
  }
  expect_rest({body(cube(), {0.1, 0, 1.52}), body(cube(), 0.5 * up), ground()}, 1.5, surface_tolerance);
}

TEST(MeshMotion, ACubeRestsStillInTheCornerOfATiltedRoom) {
  const Quat tilt = inverse(from_z_to(normalized(Vec3{1, 1.2, 1.4})));
  const Vec3 seat = rotate(tilt, Vec3{-2.5, -2.5, -2.5});
  for (const double friction : {0.0, 0.5}) {
    World world =
        falling({body(cube(), seat + 0.02 * up, tilt), fixed(body(Shape::surface(box_mesh({6, 6, 6})), {}, tilt))},
                stone(friction));
    advance(world, 1.5);
    EXPECT_LT(norm(world.named_body(0).placed.position - seat), 3e-3);
    EXPECT_LT(world.fastest_speed(), 1e-4) << "friction " << friction;
  }
}

TEST(MeshMotion, AHookHangsFromALedge) {
  World world = falling({body(solid(hook()), 0.02 * up), fixed(body(Shape::surface(flat_floor(10, 1)), {-5, 0, 0}))});
  const Vec3 start = world.named_body(0).placed.position;
  advance(world, 2);
  EXPECT_NEAR(world.named_body(0).placed.position.z, start.z, 0.1);
}

// Hertz's impact lasts 2.943 times the deepest overlap over the speed.
TEST(MeshMotion, AFinelyMeshedSphereBouncesAsASphere) {
  constexpr double speed = 5;
  const SharedShape meshed = solid(ball(5));
  Random random(1);
  for (const double restitution : {1.0, 0.5}) {
    for (const bool on_plane : {true, false}) {
      const BodyDefinition one = thrown(body(meshed, 0.51 * up, random.rotation()), -speed * up);
      const BodyDefinition other = on_plane ? ground() : fixed(body(meshed, -0.5 * up, random.rotation()));
      World world = world_of({one, other}, LawTable({stone(0, restitution)}, {}));
      double first = HUGE_VAL;
      double last = 0;
      advance(world, 0.03, [&] {
        if (world.force_on_named(0).z == 0) return;
        first = std::min(first, world.time());
        last = world.time();
      });
      // The shallow points of a patch damp a little more than their share.
      EXPECT_LT(norm(world.named_body(0).velocity / speed - restitution * up), 0.015) << "on a plane: " << on_plane;
      if (restitution < 1) continue;
      const double deepest = std::pow(1.25 * one.mass * speed * speed / hertz_force(on_plane ? 0.5 : 0.25, 1), 0.4);
      EXPECT_NEAR((last - first) / (2.943 * deepest / speed), 1, 0.02);
    }
  }
}

// A sphere that is thrown without spin rolls on at 5/7 of its speed.
TEST(MeshMotion, AFinelyMeshedSphereRollsAsASphere) {
  const BodyDefinition one = body(solid(ball(5)), 0.499 * up);
  World world = falling({thrown(one, {2, 0, 0}), ground()}, stone(0.5, 1));
  advance(world, 0.5);
  const BodyState state = world.named_body(0);
  EXPECT_NEAR(state.velocity.x / (2 * 5.0 / 7), 1, 0.02);
  EXPECT_NEAR(0.5 * state.spin.y / state.velocity.x, 1, 0.01);
}

TEST(MeshMotion, SeamsInAFlatFloorMakeNoBumps) {
  const BodyDefinition floor = fixed(body(Shape::surface(flat_floor(8, 40))));
  for (const SharedShape& shape : {Shape::sphere(), cube()}) {
    // Along a seam, and across them.
    for (const Vec3& velocity : {Vec3{2, 0, 0}, Vec3{2, 0.7, 0}}) {
      BodyDefinition one = thrown(body(shape), velocity);
      one.position.z = 0.5 - sag(one.mass, one.size / 2);
      World world = falling({one, floor}, stone(0));
      double bump = 0;
      advance(world, 0.5, [&] { bump = std::max(bump, norm(world.force_on_named(0) / (one.mass * gravity) - up)); });
      EXPECT_LT(bump, 0.01);
    }
  }
}

// Whether the circle through the middle of one ring passes once through the other's hole.
bool linked(const Placed& one, const Placed& other, double major, double other_major) {
  const auto on_circle = [&](int step) {
    const Vec3 p{major * std::cos(step * pi / 50), major * std::sin(step * pi / 50), 0};
    const Vec3 at = one.position + rotate(one.orientation * inverse(one.shape->origin().axes), p);
    return rotate(other.shape->origin().axes * inverse(other.orientation), at - other.position);
  };
  int crossings = 0;
  for (int step = 0; step < 100; ++step) {
    const Vec3 p = on_circle(step);
    if ((p.z > 0) != (on_circle(step + 1).z > 0) && norm(p) < other_major) ++crossings;
  }
  return crossings == 1;
}

TEST(MeshMotion, TwoLinkedRingsStayLinked) {
  const SharedShape ring = solid(torus(1, 0.2, 32, 12));
  const Quat across = about_axis({1, 0, 0}, pi / 2);
  const auto expect_linked = [&](const BodyDefinition& other, double scale, const Vec3& start, const Vec3& pull) {
    SCOPED_TRACE(fmt::format("scale {}, pull {}", scale, norm(pull)));
    World world =
        world_of({thrown(body(ring, start, across), {3, 0.5, 0}, {1, 0, 0.5}), other}, LawTable({stone()}, {}), pull);
    const double at_start = survey(world, 1).energy();
    advance(world, 2);
    EXPECT_TRUE(linked(world.named_body(0).placed, world.named_body(1).placed, 1, scale));
    EXPECT_GT(world.ledger().damping_loss, 0);
    EXPECT_LT(world.take_deepest_overlap(), 0.05);
    EXPECT_LT(std::abs(unexplained(world, at_start)) / (world.ledger().damping_loss + world.ledger().friction_loss),
              0.03);
  };
  expect_linked(thrown(body(ring), {-3, 0, 0}), 1, {1.2, 0, 0}, {});
  expect_linked(fixed(body(ring)), 1, {1.2, 0, 0}, {gravity, 0, 0});
  expect_linked(fixed(body(ring, {}, {}, 3.5)), 3.5, {3.5, 0, 0}, {gravity, 0, 0});
}

TEST(MeshMotion, ASphereComesToRestAtTheBottomOfAFunnel) {
  // The faces of a funnel with n facets lean out by atan(cos(π/n) radius/height).
  for (const int facets : {4, 7, 50}) {
    const double lean = std::atan(std::cos(pi / facets));
    World world =
        falling({body(Shape::sphere(), {0.05, 0.02, 1}), fixed(body(Shape::surface(funnel(2, 2, facets))))}, stone(0));
    advance(world, 1.5);
    EXPECT_LT(norm(world.named_body(0).placed.position - 0.5 / std::sin(lean) * up), 3e-3) << facets << " facets";
    EXPECT_LT(world.fastest_speed(), 1e-3) << facets << " facets";
  }
}

// Every pair of meshes that has no touching point must overlap by less than the tolerance.
void expect_none_missed(const World& world) {
  std::map<std::pair<BodyId, BodyId>, double> gaps;
  world.for_each_contact([&](const Contact& contact) {
    double& gap = gaps[std::minmax(world.bodies().facts(contact.first).id, world.bodies().facts(contact.second).id)];
    gap = std::min(gap, contact.gap);
  });
  std::vector<std::pair<BodyState, Triangles>> meshes;
  world.for_each_body([&](const BodyState& state) { meshes.emplace_back(state, Triangles(state.placed)); });
  for (const auto& [a, one] : meshes) {
    for (const auto& [b, other] : meshes) {
      if (a.id >= b.id || gaps[{a.id, b.id}] < 0) continue;
      const Vec3 away = normalized(a.placed.position - b.placed.position);
      EXPECT_TRUE(one.parts_within(other, surface_tolerance * std::min(a.placed.size, b.placed.size), away))
          << "bodies " << a.id << " and " << b.id << " at " << world.time() << " s";
    }
  }
}

class Poured : public ::testing::TestWithParam<int> {};

TEST_P(Poured, GrainsStayInAnOpenMeshAndNoOverlapIsMissed) {
  const std::array containers{moved(bowl(3, 2), 3 * up), funnel(4, 4, 16), moved(box_mesh({3.6, 3.6, 8}), {0, 0, 5})};
  std::vector<SharedShape> shapes = grains(2);
  shapes.push_back(cube());
  shapes.push_back(Shape::sphere());
  std::vector<BodyDefinition> bodies{fixed(body(Shape::surface(containers[GetParam()])))};
  Random random(2);
  for (int i = 0; i < 12; ++i) {
    const SharedShape& shape = shapes[(i + i / 4) % 4];
    const Vec3 at{i % 2 == 0 ? -0.8 : 0.8, i % 4 < 2 ? -0.8 : 0.8, 2.3 + 1.5 * std::floor(i / 4.0)};
    bodies.push_back(body(shape, at, random.rotation(), random.uniform(0.6, 1) / shape->origin().size));
    bodies.back().name.clear();
  }
  World world = falling(bodies);
  const double at_start = survey(world, 1).energy();
  advance(world, 2.5, [&, due = 0.0]() mutable {
    if (world.time() < due) return;
    due += 0.05;
    expect_none_missed(world);
  });
  world.for_each_body([&](const BodyState& state) { EXPECT_TRUE(!state.grain || state.placed.position.z > 0.1); });
  EXPECT_LT(world.take_deepest_overlap(), 0.1);
  EXPECT_LT(std::abs(unexplained(world, at_start)) / (at_start - survey(world, 1).energy()), 0.03);
}

INSTANTIATE_TEST_SUITE_P(BowlFunnelAndRoom, Poured, ::testing::Range(0, 3));

}  // namespace
}  // namespace riprap::testing
