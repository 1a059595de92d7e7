#include "geometry/mass_properties.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "geometry/primitives.hpp"
#include "support/meshes.hpp"

namespace riprap {
namespace {

using testing::moved;

// The inertia tensor applied to a vector, in the mesh's frame.
Vec3 momentum(const MassProperties& mass, const Vec3& spin) {
  return rotate(mass.axes, times(mass.principal_inertia, rotate(inverse(mass.axes), spin)));
}

// A box has the moments V (b² + c²) / 12, and so on.
TEST(MassProperties, ABoxKeepsItsOwnAxes) {
  const MassProperties mass = mass_properties(box_mesh({1, 2, 3}));
  EXPECT_NEAR(mass.volume, 6, 1e-14);
  EXPECT_NEAR(mass.area, 22, 1e-14);
  EXPECT_LT(norm(mass.principal_inertia - Vec3{6.5, 5, 2.5}), 1e-14);
  EXPECT_EQ(norm(mass.axes.v), 0);
}

TEST(MassProperties, ATurnedBoxFarFromTheOriginHasTheTurnedTensor) {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Quat turn = random.rotation();
    const Vec3 shift = 1e6 * random.direction();
    const Vec3 spin = random.direction();
    const MassProperties mass = mass_properties(moved(box_mesh({1, 2, 3}), shift, turn));
    EXPECT_NEAR(mass.volume, 6, 1e-8);
    EXPECT_LT(norm(mass.centroid - shift), 1e-8);
    EXPECT_LT(norm(momentum(mass, spin) - momentum({.principal_inertia = {6.5, 5, 2.5}, .axes = turn}, spin)), 1e-7);
  }
}

TEST(MassProperties, EqualMomentsLeaveTheAxesAlone) {
  const Quat turn = Random(2).rotation();
  for (const TriangleMesh& mesh : {moved(box_mesh({1, 1, 1}), {5, 6, 7}, turn), moved(icosphere(2), {}, turn),
                                   testing::cone(1, 3, 17), testing::torus(2, 0.5, 24, 12)}) {
    EXPECT_LT(norm(mass_properties(mesh).axes.v), 1e-12);
  }
}

TEST(MassProperties, ATiltedBodyOfRevolutionTakesTheShortestTurn) {
  const Quat tilt = about_axis({1, 2, 0}, 0.4);
  const Quat found = mass_properties(moved(testing::cone(1, 3, 17), {}, tilt)).axes;
  EXPECT_LT(norm((inverse(tilt) * found).v), 1e-12);
}

// A cone has its centroid at 3h/4, and the moments 3 V r² / 10 and 3 V (4 r² + h²) / 80.
TEST(MassProperties, AFineConeMeetsTheClosedForms) {
  const MassProperties mass = mass_properties(testing::cone(1, 3, 2000));
  EXPECT_NEAR(mass.volume, pi, 1e-5);
  EXPECT_NEAR(mass.centroid.z, 2.25, 1e-12);
  EXPECT_LT(norm(mass.principal_inertia - pi * Vec3{39.0 / 80, 39.0 / 80, 0.3}), 1e-5);
}

// Pappus's theorems give a torus's volume and area.
TEST(Primitives, SphereAndTorusApproachTheirSmoothForms) {
  EXPECT_EQ(icosphere(3).triangles.size(), 1280);
  EXPECT_NEAR(mass_properties(icosphere(4)).volume / (4 * pi / 3), 1, 3e-3);
  const MassProperties ring = mass_properties(testing::torus(2, 0.5, 128, 64));
  EXPECT_NEAR(ring.volume / (pi * pi), 1, 3e-3);
  EXPECT_NEAR(ring.area / (4 * pi * pi), 1, 3e-3);
}

TEST(Primitives, SubdividingKeepsTheSurface) {
  const TriangleMesh finer = subdivided(box_mesh({1, 2, 3}));
  EXPECT_EQ(finer.triangles.size(), 48);
  EXPECT_EQ(finer.vertices.size(), 8 + 18);
  EXPECT_NEAR(mass_properties(finer).volume, 6, 1e-14);
  EXPECT_NEAR(mass_properties(finer).area, 22, 1e-14);
}

}  // namespace
}  // namespace riprap
