#include <gtest/gtest.h>

#include "support/mesh_scenes.hpp"

// Forces at given poses, against Hertz's law and the linear one.

namespace riprap::testing {
namespace {

constexpr Vec3 up{0, 0, 1};

// Lowers a body until it just feels the other.
BodyDefinition touching(BodyDefinition one, const BodyDefinition& other) {
  double clear = one.position.z;
  while (norm(force_on(one, other)) == 0) {
    clear = one.position.z;
    one.position.z -= 0.04;
  }
  for (double pressed = one.position.z; clear - pressed > 1e-7;) {
    one.position.z = (clear + pressed) / 2;
    (norm(force_on(one, other)) == 0 ? clear : pressed) = one.position.z;
  }
  one.position.z = clear;
  return one;
}

BodyDefinition shifted(BodyDefinition one, const Vec3& shift) {
  one.position += shift;
  return one;
}

TEST(MeshForce, FollowsHertzFromAnOverlapOfOneHundredThousandth) {
  const std::vector<SharedShape> shapes = grains(2);
  Random random(1);
  for (int attempt = 0; attempt < 16; ++attempt) {
    const std::array others{body(shapes[1], {}, random.rotation()), body(shapes[1], {0, 0, -2}, random.rotation(), 5),
                            body(Shape::surface(flat_floor(4, 8))), ground()};
    const BodyDefinition other = fixed(others[attempt % 4]);
    const double radius = attempt % 4 > 1 ? 0.5 : 0.5 / (1 + 1 / other.size);
    BodyDefinition one = touching(body(shapes[0], 3 * up, random.rotation()), other);
    const Vec3 out = normalized(force_on(shifted(one, -1e-5 * up), other));
    for (const double overlap : {1e-5, 3e-5, 1e-4, 3e-4}) {
      const double expected = hertz_force(radius, overlap);
      EXPECT_NEAR(norm(force_on(shifted(one, -overlap * out), other)) / expected, 1, 0.05)
          << "pair " << attempt << " at " << overlap;
    }
  }
}

// A body with two feet along x, at the given depth below its waist.
TriangleMesh peanut(double waist) {
  TriangleMesh mesh = icosphere(3);
  for (Vec3& p : mesh.vertices) {
    const double girth = 0.4 * (1 + waist * p.x * p.x);
    p = {0.8 * p.x, girth * p.y, girth * p.z};
  }
  return mesh;
}

TEST(MeshForce, IsContinuousAsAGrainRocksFromOnePatchOntoTwo) {
  constexpr double overlap = 0.01;
  constexpr double turn = 2e-4;
  const std::array bases{ground(), body(Shape::surface(flat_floor(4, 8))), body(cube(), -up, {}, 2)};
  // The deep waist keeps two patches apart. The shallow one lets them join.
  for (const double waist : {2.0, 0.7}) {
    const SharedShape shape = solid(peanut(waist));
    for (std::size_t base = 0; base < bases.size(); ++base) {
      const double height = touching(body(shape, up), bases[base]).position.z - overlap;
      const auto force = [&](int step) {
        return force_on(body(shape, height * up, about_axis({0, 1, 0}, step * turn)), bases[base]).z;
      };
      const double one_patch =
          hertz_force(effective_radius(place(shape), place(bases[base].shape, {}, {}, 2)), overlap);
      EXPECT_GT(force(0) / one_patch, waist > 1 ? 1.96 : 1) << "base " << base;
      EXPECT_LT(force(0) / one_patch, waist > 1 ? 2.04 : 2) << "base " << base;
      // No point is farther than 0.8 from the axis, and dF/F = 1.5 dδ/δ.
      const double steepest = 1.5 * 0.8 * turn / overlap;
      double jump = 0;
      double before = force(-20);
      for (int step = -19; step < 200; ++step) {
        const double now = force(step);
        jump = std::max(jump, std::abs(now / before - 1));
        before = now;
      }
      EXPECT_LT(jump, steepest) << "waist " << waist << ", base " << base;
    }
  }
}

TEST(MeshForce, DoesNotChangeWhenTrianglesAreSubdivided) {
  Random random(2);
  for (const TriangleMesh& mesh : {irregular_grain({}, random), box_mesh({1, 0.8, 0.6})}) {
    const SharedShape coarse = solid(mesh);
    const SharedShape fine = solid(subdivided(mesh, mesh.triangles.size() > 12 ? 1 : 3));
    const std::array surfaces{Shape::surface(bowl(2, 1)), Shape::surface(subdivided(bowl(2, 1), 2))};
    for (int attempt = 0; attempt < 40; ++attempt) {
      const Quat first = random.rotation();
      const Quat second = random.rotation();
      const auto other = [&](bool refined) {
        const SharedShape& shape = refined ? fine : coarse;
        return std::array{body(shape, {}, second), body(shape, -3 * up, second, 5),
                          body(surfaces[refined ? 1 : 0], {0.3, 0.2, 2}), ground()}[attempt % 4];
      };
      const Vec3 at = touching(body(coarse, 2 * up, first), other(false)).position - 0.005 * up;
      const Vec3 before = force_on(body(coarse, at, first), other(false));
      const Vec3 after = force_on(body(fine, at, first), other(true));
      EXPECT_LT(norm(after - before) / norm(before), 0.02) << mesh.triangles.size() << " triangles, pair " << attempt;
    }
  }
}

TEST(MeshForce, OfAFinelyMeshedSphereIsHertzs) {
  constexpr double overlap = 0.02;
  const SharedShape meshed = solid(ball(5));
  Random random(3);
  for (int attempt = 0; attempt < 10; ++attempt) {
    const auto force = [&](const BodyDefinition& other, double height) {
      return force_on(body(meshed, (height - overlap) * up, random.rotation()), other);
    };
    const auto error = [](const Vec3& found, double radius) { return norm(found / hertz_force(radius, overlap) - up); };
    EXPECT_LT(error(force(ground(), 0.5), 0.5), 0.03);
    EXPECT_LT(error(force(body(meshed, {}, random.rotation()), 1), 0.25), 0.03);
    EXPECT_LT(error(force(body(Shape::sphere()), 1), 0.25), 0.03);
    EXPECT_LT(error(force(body(Shape::surface(flat_floor(2, 20))), 0.5), 0.5), 0.03);
  }
}

// k = 1e5 N/m and an overlap of 10 µm give 1 N.
TEST(MeshForce, OnAConesTipDoesNotDependOnItsFacets) {
  for (const int facets : {4, 10, 50}) {
    for (const SharedShape& tip : {solid(cone(0.018, 0.031, facets)), Shape::surface(funnel(0.018, 0.031, facets))}) {
      const Vec3 force =
          force_on(body(Shape::sphere(), {0, 0, -0.001 + 1e-5}, {}, 0.002), body(tip), ContactModel::linear);
      EXPECT_LT(norm(force + up), 1e-3) << facets << " facets";
      const Vec3 flat = force_on(body(cube(), {0, 0, -0.001 + 1e-5}, {}, 0.002), body(tip), ContactModel::linear);
      EXPECT_LT(norm(flat + up), 1e-2) << facets << " facets";
    }
  }
}

TEST(MeshForce, InAConcaveCornerKeepsBothContacts) {
  const double height = std::sqrt(2.0) * (0.001 - 1e-5);
  for (const int cells : {2, 16}) {
    const BodyDefinition corner = body(Shape::surface(groove(0.008, cells)));
    const Vec3 round = force_on(body(Shape::sphere(), height * up, {}, 0.002), corner, ContactModel::linear);
    EXPECT_LT(norm(round - std::sqrt(2.0) * up), 1e-3) << cells << " cells";
    const BodyDefinition block = body(cube(), height * up, about_axis({0, 1, 0}, pi / 4), 0.002);
    EXPECT_LT(norm(force_on(block, corner, ContactModel::linear) - std::sqrt(2.0) * up), 1e-2) << cells << " cells";
  }
}

TEST(MeshForce, OnACubeInTheCornerOfARoomComesFromAllThreeWalls) {
  const SharedShape room = Shape::surface(box_mesh({6, 6, 6}));
  const Vec3 overlaps{1e-3, 2e-3, 3e-3};
  const World world = world_of({body(cube(), Vec3{-2.5, -2.5, -2.5} - overlaps), fixed(body(room))},
                               LawTable({stone(0, 1)}, {.model = ContactModel::linear}));
  EXPECT_LT(norm(world.force_on_named(0) / stone().stiffness - overlaps), 1e-5);
}

TEST(MeshForce, OnACubePressedFlatDoesNotDependOnTheMesh) {
  const double expected = hertz_force(cube()->origin().size / 2, 0.01);
  const SharedShape fine = solid(subdivided(box_mesh({1, 1, 1}), 5));
  EXPECT_NEAR(force_on(body(fine, 0.49 * up), ground()).z / force_on(body(cube(), 0.49 * up), ground()).z, 1, 0.01);
  for (const SharedShape& shape : {cube(), fine}) {
    for (const BodyDefinition& floor :
         {ground(), body(Shape::surface(flat_floor(3, 1))), body(Shape::surface(flat_floor(3, 60)))}) {
      const World world = world_of({body(shape, 0.49 * up), fixed(floor)}, LawTable({stone(0, 1)}, {}));
      EXPECT_LT(norm(world.force_on_named(0) / expected - up), 0.01);
      EXPECT_LT(norm(world.named_body(0).torque) / expected, 0.01);
    }
  }
}

}  // namespace
}  // namespace riprap::testing
