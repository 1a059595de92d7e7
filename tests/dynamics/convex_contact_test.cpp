#include <gtest/gtest.h>

#include "support/convex_shapes.hpp"
#include "support/mesh_scenes.hpp"

namespace riprap::testing {
namespace {

constexpr Vec3 up{0, 0, 1};

TEST(ConvexContact, CornerEdgeAndFaceAllBearHertzsForce) {
  constexpr double depth = 1e-3;
  const SharedShape drum = Shape::cylinder(std::sqrt(1 / pi), 1);
  struct Pose {
    SharedShape shape;
    Quat turn;
    double height;
  };
  const Pose poses[] = {{unit_box(), {}, 0.5},
                        {unit_box(), about_axis(up, pi / 4), 0.5},
                        {unit_box(), about_axis({1, 0, 0}, pi / 4), std::sqrt(0.5)},
                        {unit_box(), inverse(from_z_to(normalized(Vec3{1, 1, 1}))), std::sqrt(0.75)},
                        {drum, {}, 0.5},
                        {drum, about_axis({1, 0, 0}, pi / 2), std::sqrt(1 / pi)}};
  const double radius = unit_box()->origin().size / 2;
  const std::pair<BodyDefinition, double> bases[] = {{ground(), radius},
                                                     {body(Shape::surface(flat_floor(4, 8))), radius},
                                                     {body(unit_box(), -0.5 * up), radius / 2},
                                                     {body(unit_box(), -2 * up, {}, 4), 0.8 * radius}};
  for (const auto& [shape, turn, height] : poses) {
    for (const auto& [base, effective_radius] : bases) {
      const Vec3 force = force_on(body(shape, (height - depth) * up, turn), base);
      EXPECT_LT(norm(force / hertz_force(effective_radius, depth) - up), 1e-3) << height << " " << effective_radius;
    }
  }
}

}  // namespace
}  // namespace riprap::testing
