#include "geometry/descriptors.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/random.hpp"
#include "geometry/hull.hpp"
#include "geometry/irregular.hpp"
#include "geometry/mesh_extent.hpp"
#include "geometry/primitives.hpp"
#include "support/meshes.hpp"

namespace riprap {
namespace {

TriangleMesh tumbled(const TriangleMesh& mesh) { return testing::moved(mesh, {100, 200, 300}, Random(3).rotation()); }

TriangleMesh ellipsoid(const Vec3& axes) { return testing::stretched(icosphere(4), 0.5 * axes); }

TEST(Descriptors, AnEllipsoidHasItsOwnAxes) {
  const AxisLengths axes = axis_lengths(mass_properties(tumbled(ellipsoid({2, 5, 4}))));
  EXPECT_NEAR(axes.longest, 5, 0.005);
  EXPECT_NEAR(axes.elongation(), 0.8, 1e-9);
  EXPECT_NEAR(axes.flatness(), 0.5, 1e-9);
}

// A torus's hull is a disc with a half-round rim: 2 pi R² r + pi² R r² + 4 pi r³ / 3.
TEST(Descriptors, ConvexityOfABoxAndATorus) {
  EXPECT_NEAR(convexity(tumbled(subdivided(box_mesh({1, 2, 3})))), 1, 1e-10);
  EXPECT_NEAR(convexity(testing::stretched(box_mesh({1, 2, 3}), {1e-9, 1e-9, 1e-9})), 1, 1e-12);
  EXPECT_NEAR(convexity(testing::torus(2, 1, 64, 64)), 4 * pi / (8 + 2 * pi + 4.0 / 3), 2e-3);
  EXPECT_THROW(convex_hull({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}), InputError);
}

// An ellipse fits a square along its diagonal, as does a thin plate; a tetrahedron fills the cube around it.
TEST(Descriptors, SieveSizesKnownFromGeometry) {
  EXPECT_NEAR(sieve_size(tumbled(ellipsoid({5, 4, 2}))) / std::sqrt((16 + 4) / 2.0), 1, 0.005);
  EXPECT_NEAR(sieve_size(tumbled(box_mesh({1, 1, 1}))), 1, 0.005);
  EXPECT_NEAR(sieve_size(tumbled(box_mesh({1, 1, 100}))), 1, 0.005);
  EXPECT_NEAR(sieve_size(tumbled(box_mesh({0.2, 2, 3}))) / (2.2 / std::sqrt(2)), 1, 0.005);
  const TriangleMesh tetrahedron{{{0, 0, 0}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}},
                                 {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}}};
  EXPECT_NEAR(sieve_size(tumbled(tetrahedron)), 1, 0.005);
}

TEST(Descriptors, SieveSizeAgreesWithABruteForceSearch) {
  Random random(4);
  for (const TriangleMesh& grain : irregular_grains({.variants = 4}, random)) {
    const std::vector<Vec3> corners = convex_hull(grain.vertices).corners;
    double least = 10;
    for (int trial = 0; trial < 100000; ++trial) {
      const Mat3 turn = to_matrix(random.rotation());
      MeshExtent box;
      for (const Vec3& corner : corners) {
        box.include(turn * corner);
      }
      const Vec3 size = box.high - box.low;
      least = std::min({least, std::max(size.x, size.y), std::max(size.y, size.z), std::max(size.z, size.x)});
    }
    EXPECT_NEAR(sieve_size(grain) / least, 0.995, 0.007);
  }
}

}  // namespace
}  // namespace riprap
