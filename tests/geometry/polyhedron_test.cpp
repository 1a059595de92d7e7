#include <gtest/gtest.h>

#include <algorithm>

#include "core/error.hpp"
#include "geometry/primitives.hpp"
#include "geometry/shape.hpp"
#include "geometry/voronoi.hpp"

namespace riprap {
namespace {

std::size_t faces_of(const TriangleMesh& mesh) {
  const SharedShape shape = Shape::solid(mesh, 0.01);
  return shape->polyhedron() != nullptr ? shape->polyhedron()->planes().size() : 0;
}

TEST(Polyhedron, ACubeInSinglePrecisionHasSixFacesHoweverItIsCutUp) {
  Random random(1);
  for (int trial = 0; trial < 10; ++trial) {
    TriangleMesh mesh = subdivided(subdivided(subdivided(box_mesh({1, 2, 3}))));
    const Quat turn = random.rotation();
    for (Vec3& vertex : mesh.vertices) {
      vertex = cast<double>(cast<float>(rotate(turn, vertex) + Vec3{3, 0, 1}));
    }
    EXPECT_EQ(faces_of(mesh), 6);
  }
}

TEST(Polyhedron, AShallowDentOrTooManyCornersLeaveAMeshToItsField) {
  TriangleMesh dented = subdivided(subdivided(box_mesh({1, 1, 1})));
  std::ranges::find(dented.vertices, Vec3{0.25, 0, 0.5})->z -= 1e-3;
  EXPECT_EQ(faces_of(dented), 0);
  EXPECT_EQ(faces_of(icosphere(3)), 1280);
  EXPECT_EQ(faces_of(icosphere(4)), 0);
}

TEST(Polyhedron, BoxesAndCylindersHaveTheMomentsOfTheTextbooks) {
  const SharedShape box = Shape::box({1, 2, 3});
  const double box_size = box->origin().size;
  EXPECT_NEAR(volume_of_size(box_size), 6, 1e-12);
  EXPECT_LT(norm(box_size * box_size * box->inertia() - Vec3{13, 10, 5} / 12), 1e-12);

  const SharedShape cylinder = Shape::cylinder(2, 5);
  const double size = cylinder->origin().size;
  EXPECT_NEAR(volume_of_size(size), 20 * pi, 1e-12);
  EXPECT_LT(norm(size * size * cylinder->inertia() - Vec3{37.0 / 12, 37.0 / 12, 2}), 1e-12);
}

TEST(Polyhedron, PointsInOnePlaneHaveNoHull) {
  EXPECT_THROW(Shape::hull({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}), InputError);
  EXPECT_THROW(Shape::hull({}), InputError);
}

struct Tally {
  double faces = 0;
  double spread = 0;      // the standard deviation of that count
  double sphericity = 0;  // the area of the sphere of equal volume, over the cell's
};

Tally tally(const VoronoiSpec& spec) {
  Random random(1);
  Tally sum;
  for (const std::vector<Vec3>& corners : voronoi_cells(spec, random)) {
    const Hull hull = convex_hull(corners, exactly_flat);
    EXPECT_NEAR(hull.volume, volume_of_size(1), 1e-9);
    // Three faces meet at every corner.
    EXPECT_EQ(hull.corners.size(), 2 * hull.faces.size() - 4);
    const auto faces = static_cast<double>(hull.faces.size());
    sum.faces += faces / spec.variants;
    sum.spread += faces * faces / spec.variants;
    sum.sphericity += pi / mass_properties(triangulated(hull)).area / spec.variants;
  }
  sum.spread = std::sqrt(sum.spread - sum.faces * sum.faces);
  return sum;
}

// Meijering's mean for random sites is 2 + 48 pi² / 35. The bound is three standard errors.
TEST(Voronoi, RandomSitesGivePoissonCellsAndUniformOnesGiveCellsMoreAlike) {
  const Tally poisson = tally({.variants = 1000});
  EXPECT_NEAR(poisson.faces, 2 + 48 * pi * pi / 35, 3 * poisson.spread / std::sqrt(1000));
  const Tally uniform = tally({.uniformity = 1, .variants = 100});
  EXPECT_LT(uniform.spread, 0.7 * poisson.spread);
  EXPECT_GT(uniform.sphericity, poisson.sphericity + 0.03);
}

TEST(Voronoi, TheGivenShareIsStretchedAndTheSeedFixesTheRest) {
  Random one(5);
  Random same(5);
  const auto plain = voronoi_cells({.variants = 20}, one);
  const auto mixed = voronoi_cells({.stretch = {4, 1, 2}, .stretched_share = 0.3, .variants = 20}, same);
  int stretched = 0;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    if (plain[i] == mixed[i]) continue;
    ++stretched;
    EXPECT_LT(norm(mixed[i][0] - times(plain[i][0], {2, 0.5, 1})), 1e-9);
  }
  EXPECT_EQ(stretched, 6);
}

}  // namespace
}  // namespace riprap
