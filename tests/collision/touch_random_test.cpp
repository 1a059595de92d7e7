#include "collision/touch_scene.hpp"
#include "core/random.hpp"
#include "geometry/primitives.hpp"

// Pairs in random poses, against what is known of them without the features.

namespace riprap::scene {
namespace {

// A cube with a deep dent in one face.
TriangleMesh dented() {
  TriangleMesh mesh = subdivided(box_mesh({1, 1, 1}));
  std::ranges::find(mesh.vertices, Vec3{0, 0, 0.5})->z = 0;
  return mesh;
}

std::vector<Body> convex_bodies() {
  return {ball(0.4),
          Shape::box({1, 0.7, 0.5}),
          Shape::hull({{0.6, 0, 0}, {0, 0.7, 0}, {0, 0, 0.8}, {-0.4, -0.3, -0.2}, {0.3, 0.4, -0.4}}),
          Shape::cylinder(0.4, 0.9),
          Shape::cylinder(0.6, 0.2),
          Shape::cone(0.4, 0.6, 1),
          Shape::cone(0.5, 0.7, 0.7),
          Shape::cam(eccentric(0.5, 0.2, 0.4, 12)),
          {Shape::cylinder(0.4, 0.9), Detection::mesh}};
}

// How far a convex body goes in a direction.
double support(const PlacedContour& body, const Vec3& direction) {
  const auto& [position, orientation, size, shape] = body.placed;
  const Vec3 way = rotate(inverse(orientation), direction);
  double most = shape->kind() == ShapeKind::sphere ? 0.5 : -HUGE_VAL;
  for (const Vec3& vertex : shape->mesh().vertices) most = std::max(most, dot(way, vertex));
  if (const Cylinder* round = shape->round(); round != nullptr && !faceted(*body.contour)) {
    const double rim = round->radius * std::hypot(way.x, way.y) + round->middle * way.z;
    most = std::max(most, rim + round->half_height * std::abs(way.z));
  }
  if (const Cam* cam = shape->true_cam()) {
    const Vec3 made = rotate(shape->origin().axes, way);
    const auto along = [&](double angle) { return dot(made, cam->profile.at(angle).place); };
    double best = 0;
    for (double step = 1; step > 1e-9; step /= 2) {
      const double from = best;
      for (int i = -3; i <= 3; ++i) best = along(from + i * step) > along(best) ? from + i * step : best;
    }
    most =
        (along(best) + cam->height / 2 * std::abs(made.z) - dot(made, shape->origin().centre)) / shape->origin().size;
  }
  return dot(direction, position) + size * most;
}

double gap_along(const PlacedContour& first, const PlacedContour& second, const Vec3& normal) {
  return -support(second, -normal) - support(first, normal);
}

// Half of the turns are nearly square, where features are nearly parallel.
Quat some_turn(Random& random) {
  if (random.uniform() < 0.5) return random.rotation();
  const auto quarters = [&](const Vec3& axis) {
    return about_axis(axis, pi / 2 * static_cast<double>(random.below(4)));
  };
  const double off = random.uniform() < 0.3 ? 0 : std::pow(10, random.uniform(-9, -1));
  // One at a time, since compilers take a product's factors in different orders.
  const Quat about_z = quarters(z_axis);
  const Quat about_y = quarters(y_axis);
  const Quat about_x = quarters(x_axis);
  return about_axis(random.direction(), off) * about_x * about_y * about_z;
}

// Brings a body in from afar, never by more than its gap, and then to `gap` along the normal.
PlacedContour brought_to(const PlacedContour& first, const Body& body, double gap, Random& random) {
  const Vec3 way = random.direction();
  PlacedContour second = body.at({}, some_turn(random));
  second.placed.position = first.placed.position + 3 * way;
  std::vector<Touch> found;
  for (int step = 0; step < 100 && found.empty(); ++step) {
    const double bound = find_touches(first, second, {.reach = 0.05}, found);
    if (found.empty()) second = moved(second, -(bound - 0.01) * way);
  }
  if (found.empty()) return second;
  const Touch nearest = std::ranges::min(found, {}, &Touch::gap);
  return moved(second, (gap - nearest.gap) * nearest.normal);
}

void expect_symmetry(const PlacedContour& first, const PlacedContour& second) {
  const auto swapped = touches(second, first, 0.03);
  const auto found = touches(first, second, 0.03);
  ASSERT_EQ(swapped.size(), found.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_TRUE(swapped[i].point == found[i].point && swapped[i].normal == -found[i].normal);
    EXPECT_EQ(swapped[i].gap, found[i].gap);
  }
  EXPECT_EQ(keys(found).size(), found.size());
  EXPECT_LE(std::ranges::count_if(found, [](const Touch& touch) { return touch.gap <= 1e-8; }), 6);
}

void expect_rate(const PlacedContour& first, const PlacedContour& second, const Touch& touch, Random& random) {
  const Vec3 velocity = random.direction();
  const Vec3 spin = random.direction();
  const auto gap_at = [&](double t) {
    return follow_touch(first, moved(second, t * velocity, about_axis(spin, t)), touch).gap;
  };
  constexpr double step = 1e-8;
  EXPECT_NEAR(gap_at(0), touch.gap, 1e-13);
  const double before = (gap_at(0) - gap_at(-step)) / step;
  const double after = (gap_at(step) - gap_at(0)) / step;
  // Where lines are nearly parallel the rate itself changes within the step.
  EXPECT_NEAR((before + after) / 2, dot(touch.normal, velocity + cross(spin, touch.point)),
              1e-6 + std::abs(after - before));
}

// No plane parts two convex bodies by more than their gap, and the one across the true normal parts them by just that.
TEST(RandomTouch, TheLeastGapOfConvexBodiesIsThatOfTheBestPlane) {
  const std::vector<Body> bodies = convex_bodies();
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      for (int trial = 0; trial < 100; ++trial) {
        SCOPED_TRACE(testing::Message() << "bodies " << i << " " << j << " trial " << trial);
        Random random(trial, 16 * i + j);
        const double gap = std::array{1e-2, 1e-6, 0.0, -1e-6, -5e-3}[trial % 5];
        const PlacedContour first = bodies[i].at({});
        const PlacedContour second = brought_to(first, bodies[j], gap, random);
        const auto found = touches(first, second, 0.03, {}, 0);
        EXPECT_FALSE(found.empty());
        if (found.empty()) continue;
        const Touch nearest = std::ranges::min(found, {}, &Touch::gap);
        // An overlap may have a shorter way out than the way in.
        EXPECT_GT(nearest.gap, gap - 1e-12);
        EXPECT_LT(nearest.gap, (gap < 0 ? -gap : gap) + 1e-12);
        // Between sharp features that are barely apart, the normal has fewer digits than the gap.
        double best = -HUGE_VAL;
        for (const Touch& touch : found) best = std::max(best, gap_along(first, second, touch.normal));
        EXPECT_NEAR(best, nearest.gap, gap > 0 ? 1e-9 : 1e-12);
        expect_symmetry(first, second);
        // The lowest point of a rim that is level to within the step has no one rate, so there the studs are tried.
        const Touch bearing = std::ranges::min(touches(first, second, 0.03, {}, 1e-6), {}, &Touch::gap);
        if (gap != 0) expect_rate(first, second, bearing, random);
      }
    }
  }
}

// A convex solid that is taken for a concave one goes the way of all meshes, and must touch as before.
TEST(RandomTouch, AMeshAgreesWithTheSameConvexSolid) {
  const TriangleMesh wedge = triangulated(convex_hull({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-0.4, -0.3, -0.2}}, 1e-11));
  for (const TriangleMesh& mesh : {subdivided(box_mesh({1, 0.8, 0.6})), wedge}) {
    const Body solid(Shape::solid(mesh, 0.01));
    const Body facets(Shape::smoothed(mesh, 0.01));
    int index = 0;
    for (const Body& body : convex_bodies()) {
      ++index;
      for (int trial = 0; trial < 100; ++trial) {
        SCOPED_TRACE(testing::Message() << "mesh " << mesh.vertices.size() << " body " << index - 1 << " trial "
                                        << trial);
        Random random(trial, index);
        const auto second = brought_to(solid.at({}), body, std::array{1e-4, 0.0, -1e-6, -3e-3}[trial % 4], random);
        EXPECT_NEAR(least_gap(touches(facets.at({}), second)), least_gap(touches(solid.at({}), second)), 1e-12);
      }
    }
  }
}

// No body moves by more than its step, so neither can the least gap.
TEST(RandomTouch, TheLeastGapOfConcaveBodiesIsContinuous) {
  const SharedShape bar = Shape::box({1.2, 0.3, 0.3});
  const std::vector<Body> concave{Shape::solid(dented(), 0.01), Shape::cam(trefoil(0.2, 0.5)),
                                  Shape::compound({part(bar, {0, 0.4, 0}), part(bar, {0, -0.4, 0}),
                                                   part(Shape::box({0.3, 1.1, 0.3}), {0.6, 0, 0})})};
  std::vector<Body> others = convex_bodies();
  others.push_back(concave[0]);
  for (std::size_t i = 0; i < concave.size(); ++i) {
    for (std::size_t j = 0; j < others.size(); ++j) {
      for (int trial = 0; trial < 10; ++trial) {
        SCOPED_TRACE(testing::Message() << "bodies " << i << " " << j << " trial " << trial);
        Random random(trial, 16 * i + j);
        const PlacedContour first = concave[i].at({});
        PlacedContour second = brought_to(first, others[j], 2e-3, random);
        auto found = touches(first, second, 0.03);
        expect_symmetry(first, second);
        for (int step = 0; step < 10 && least_gap(found) > -3e-3 && !found.empty(); ++step) {
          const Touch nearest = std::ranges::min(found, {}, &Touch::gap);
          second = moved(second, 1e-3 * normalized(random.direction() - 1.5 * nearest.normal));
          found = touches(first, second, 0.03);
          EXPECT_NEAR(least_gap(found), nearest.gap, 1.001e-3);
        }
        EXPECT_FALSE(found.empty());
      }
    }
  }
}

}  // namespace
}  // namespace riprap::scene
