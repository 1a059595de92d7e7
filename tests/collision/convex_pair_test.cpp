#include <gtest/gtest.h>

#include "support/convex_gaps.hpp"

namespace riprap::testing {
namespace {

constexpr Vec3 up{0, 0, 1};

std::vector<SharedShape> assortment() {
  std::vector<SharedShape> shapes = cells({.stretch = {2, 1, 0.7}, .stretched_share = 0.5, .variants = 12});
  shapes.insert(shapes.end(), {unit_box(), Shape::box({2, 1, 0.2}), Shape::solid(tetrahedron(), 0.01)});
  return shapes;
}

// Calls check(a, b) for randomly turned pairs that are `gap` apart.
template <class Check>
void for_random_pairs(int count, std::initializer_list<double> gaps, const Check& check) {
  const std::vector<SharedShape> shapes = assortment();
  Random random(11);
  for (int trial = 0; trial < count; ++trial) {
    SCOPED_TRACE(trial);
    Placed a{{}, random.rotation(), 1, shapes[random.below(shapes.size())].get()};
    const Placed b{
        {}, random.rotation(), trial % 8 == 0 ? 20 : random.uniform(1, 2), shapes[random.below(shapes.size())].get()};
    bring_up(a, b, random.direction(), *(gaps.begin() + trial % gaps.size()));
    check(a, b, random);
  }
}

double distance_to(const Placed& body, const Vec3& p) {
  const Vec3 own = rotate(inverse(body.orientation), p - body.position) / body.size;
  return body.size * norm(body.shape->triangles().nearest(own) - own);
}

TEST(ConvexPair, GapsAreThoseOfBruteForce) {
  for_random_pairs(280, {-0.01, -1e-4, -1e-8, 0, 1e-8, 1e-4, 0.002}, [](const Placed& a, const Placed& b, Random&) {
    const Manifold manifold = touch(a, b);
    ASSERT_GT(manifold.count, 0);
    EXPECT_NEAR(gap_of(manifold), true_gap(in_world(a), in_world(b)), 1e-7);
    for (int i = 0; i < manifold.count; ++i) {
      const ContactPoint& point = manifold.points[i];
      EXPECT_LT(distance_to(a, point.position - (point.gap / 2) * point.normal), 1e-6);
      EXPECT_LT(distance_to(b, point.position + (point.gap / 2) * point.normal), 1e-6);
      EXPECT_EQ(point.support, i != manifold.deepest());
    }
  });
}

TEST(ConvexPair, ClearanceIsACloseLowerBound) {
  for_random_pairs(30, {0.01, 0.05, 0.15}, [](const Placed& a, const Placed& b, Random&) {
    const double gap = true_gap(in_world(a), in_world(b));
    EXPECT_LE(touch(a, b).clearance, gap + 1e-12);
    EXPECT_GT(touch(a, b).clearance, 0.89 * gap);
  });
}

TEST(ConvexPair, CachedFeaturesChangeNoGap) {
  for_random_pairs(200, {-1e-3, -1e-5, 1e-4}, [](Placed a, const Placed& b, Random& random) {
    const Quat turn = about_axis(random.direction(), 0.01);
    const Vec3 slide = 0.005 * random.direction();
    Manifold manifold = touch(a, b);
    const double gap = gap_of(manifold);
    for (int step = 0; step < 100; ++step) {
      a.orientation = turn * a.orientation;
      a.position += slide;
      manifold = touch(a, b, {.reach = 0.05}, manifold);
      a.position += (gap_of(manifold) - gap) * manifold.points[0].normal;
      manifold = touch(a, b, close_look, manifold);
      ASSERT_NEAR(gap_of(manifold), gap_of(touch(a, b)), 1e-7);
    }
  });
}

// What a stepper relies on: between refreshes the points alone foresee every overlap, to second order.
TEST(ConvexPair, PointsForeseeASmallMotion) {
  const std::vector<SharedShape> shapes = assortment();
  Random random(5);
  for (int trial = 0; trial < 2000; ++trial) {
    const SharedShape& shape = shapes[random.below(shapes.size())];
    const SharedShape& other = shapes[random.below(shapes.size())];
    const auto turned = [&](const SharedShape& one, const Vec3& to) {
      const auto& planes = one->polyhedron()->planes();
      const auto& plane = planes[random.below(planes.size())];
      const Quat turn = from_z_to(to) * about_axis(up, random.uniform(0, 7)) * inverse(from_z_to(plane.normal));
      return Placed{-plane.offset * to, turn, 1, one.get()};
    };
    Placed a = turned(shape, -up);
    const Placed b = turned(other, up);
    a.orientation = about_axis(random.direction(), trial % 2 == 0 ? 0 : 1e-3) * a.orientation;
    const Manifold manifold = touch(a, b, {.reach = 0.01});
    if (manifold.count == 0 || manifold.count == most_points) continue;
    const Vec3 turn = 1e-3 * random.direction();
    double foreseen = HUGE_VAL;
    for (int i = 0; i < manifold.count; ++i) {
      const ContactPoint& point = manifold.points[i];
      foreseen = std::min(foreseen, point.gap - dot(point.normal, cross(turn, point.position - a.position)));
    }
    a.orientation = about_axis(turn, norm(turn)) * a.orientation;
    ASSERT_GT(gap_of(touch(a, b, {.reach = 0.02})), foreseen - 1e-5) << trial;
  }
}

TEST(ConvexPair, AlignedBoxesTouchAtTheCornersOfTheirCommonFace) {
  Random random(2);
  for (const double gap : {-1e-3, -1e-9, 0.0, 1e-12, 1e-7, 1e-3}) {
    for (const Vec3& shift : {Vec3{}, Vec3{0.3, 0, 0}, Vec3{0.4, -0.2, 0}, Vec3{1e-8, 1e-6, 0}}) {
      for (const double twist : {0.0, 1e-13, 1e-9, 1e-7, 1e-5}) {
        const Quat turn = twist == 0 ? Quat{} : random.rotation();
        const Manifold manifold =
            touch(place(unit_box(), rotate(turn, shift + (1 + gap) * up), turn * about_axis(up, twist)),
                  place(unit_box(), {}, turn));
        ASSERT_EQ(manifold.count, 4) << gap << " " << shift.x << " " << twist;
        for (int i = 0; i < 4; ++i) {
          const Vec3 at = rotate(inverse(turn), manifold.points[i].position) - 0.5 * shift;
          EXPECT_NEAR(std::abs(at.x), 0.5 - shift.x / 2, 1e-4);
          EXPECT_NEAR(std::abs(at.y), 0.5 - std::abs(shift.y) / 2, 1e-4);
          EXPECT_NEAR(manifold.points[i].gap, gap, 1e-9);
          EXPECT_LT(norm(manifold.points[i].normal + rotate(turn, up)), 1e-7);
        }
      }
    }
  }
}

TEST(ConvexPair, ASphereFindsTheNearestTriangle) {
  Random random(4);
  for (const SharedShape& shape : assortment()) {
    for (int trial = 0; trial < 20; ++trial) {
      Placed sphere = place(Shape::sphere());
      const Placed solid{{}, random.rotation(), random.uniform(0.3, 4), shape.get()};
      bring_up(sphere, solid, random.direction(), -1e-4);
      EXPECT_NEAR(gap_of(touch(sphere, solid)), distance_to(solid, sphere.position) - 0.5, 1e-9);
    }
  }
}

TEST(ConvexPair, ACylinderLiesOnALineHoweverFarItHasRolled) {
  const SharedShape roller = Shape::cylinder(0.5, 2);
  const SharedShape slab = Shape::box({30, 30, 1});
  const SharedShape floor = Shape::surface(flat_floor(30, 7));
  for (const Placed& base : {place(Shape::plane()), place(slab, -0.5 * up), place(floor)}) {
    for (int step = 0; step < 100; ++step) {
      const double x = 0.0737 * step;
      const double gap = step % 2 == 0 ? -1e-5 : 1e-7;
      const Quat turn = about_axis({0, 1, 0}, 2 * x) * from_z_to({0, 1, 0});
      const Manifold manifold = touch(place(roller, {x, 0, 0.5 + gap}, turn), base, {.reach = 0.03});
      ASSERT_EQ(manifold.count, 2) << step;
      for (int i = 0; i < 2; ++i) {
        EXPECT_NEAR(manifold.points[i].gap, gap, 1e-9);
        EXPECT_NEAR(manifold.points[i].position.x, x, 1e-8);
        EXPECT_NEAR(std::abs(manifold.points[i].position.y), 1, 1e-6);
        EXPECT_LT(norm(manifold.points[i].normal + up), 1e-8);
      }
    }
  }
}

TEST(ConvexPair, ACylinderStandsOnItsRim) {
  const SharedShape drum = Shape::cylinder(0.5, 1);
  for (const Placed& base : {place(Shape::plane()), place(unit_box(), -1.5 * up, {}, 3), place(drum, -up, {}, 2)}) {
    const Manifold manifold = touch(place(drum, {0.1, 0, 0.5 - 1e-5}), base);
    ASSERT_EQ(manifold.count, most_points);
    Vec3 sum;
    for (const ContactPoint& point : manifold.points) {
      EXPECT_NEAR(point.gap, -1e-5, 1e-9);
      EXPECT_NEAR(std::hypot(point.position.x - 0.1, point.position.y), 0.5, 1e-7);
      sum += point.position;
    }
    EXPECT_LT(norm(sum / most_points - Vec3{0.1, 0, 0}), 1e-4);
  }
}

// The nearest point lies at the radius plus the gap from the axis, and no corner is nearer.
TEST(ConvexPair, ACylindersSideIsRound) {
  const SharedShape rod = Shape::cylinder(1, 40);
  std::vector<SharedShape> shapes = assortment();
  shapes.insert(shapes.end(), {Shape::sphere(), Shape::cylinder(1, 1)});
  Random random(6);
  for (const SharedShape& shape : shapes) {
    for (const double gap : {-1e-3, 0.0, 1e-3}) {
      Placed a{{}, random.rotation(), 1, shape.get()};
      const double angle = random.uniform(0, 7);
      bring_up(a, place(rod), {std::cos(angle), std::sin(angle), 0}, gap);
      const Manifold manifold = touch(a, place(rod));
      const ContactPoint& point = manifold.points[manifold.deepest()];
      const Vec3 on_shape = point.position - (point.gap / 2) * point.normal;
      EXPECT_NEAR(point.gap, gap, 1e-7);
      EXPECT_NEAR(std::hypot(on_shape.x, on_shape.y), 1 + gap, 1e-7);
      for (const Vec3& corner : in_world(a).vertices) EXPECT_GT(std::hypot(corner.x, corner.y), 1 + gap - 1e-7);
    }
  }
}

}  // namespace
}  // namespace riprap::testing
