#include "core/rotation.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"

namespace riprap {
namespace {

TEST(Rotation, AQuarterTurnAboutZTakesXToY) {
  EXPECT_LT(norm(rotate(about_axis({0, 0, 2}, pi / 2), Vec3{1, 0, 0}) - Vec3{0, 1, 0}), 1e-15);
}

TEST(Rotation, MatrixProductAndInverseAgree) {
  Random random(1);
  const Quat p = random.rotation();
  const Quat q = random.rotation();
  const Vec3 a = random.direction();
  EXPECT_LT(norm(to_matrix(p * q) * a - rotate(p, rotate(q, a))), 1e-14);
  EXPECT_LT(norm(transposed_times(to_matrix(p), a) - rotate(inverse(p), a)), 1e-14);
}

}  // namespace
}  // namespace riprap
