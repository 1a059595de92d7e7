#include "geometry/triangle_tree.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "geometry/primitives.hpp"
#include "support/meshes.hpp"

namespace riprap::testing {
namespace {

TEST(TriangleTree, FindsWhatTryingEveryTriangleFinds) {
  const TriangleMesh mesh = torus(1, 0.3, 24, 10);
  const TriangleTree tree(mesh);
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    const Vec3 from = random.uniform(0, 2) * random.direction();
    const Vec3 to = random.uniform(0, 2) * random.direction();
    double distance = HUGE_VAL;
    double cut = HUGE_VAL;
    for (const auto& [a, b, c] : mesh.triangles) {
      const Triangle triangle{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
      distance = std::min(distance, norm(nearest_on_triangle(triangle, from) - from));
      cut = std::min(cut, cut_through(triangle, from, to));
    }
    EXPECT_NEAR(norm(tree.nearest(from) - from), distance, 1e-12);
    EXPECT_EQ(tree.first_cut(from, to), cut);
  }
}

TEST(TriangleTree, LetsNoLineOutOfABoxThroughASeam) {
  const TriangleMesh mesh = subdivided(box_mesh({2, 2, 2}));
  const TriangleTree tree(mesh);
  for (const Vec3& vertex : subdivided(mesh).vertices) {
    EXPECT_NEAR(tree.first_cut({}, 4 * vertex), 0.25, 1e-12);
    EXPECT_EQ(tree.first_cut({}, 0.99 * vertex), HUGE_VAL);
  }
}

}  // namespace
}  // namespace riprap::testing
