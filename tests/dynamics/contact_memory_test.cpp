#include <gtest/gtest.h>

#include <cfloat>
#include <set>

#include "support/piles.hpp"

// A stuck contact's force is fixed in the bodies: no rigid motion of the pair, and no bookkeeping, may change it.

namespace riprap::testing {
namespace {

constexpr double step = 1e-3;

// Two driven spheres along z, with 10 N between them and 1 N of shear along x. Forces scale with the area.
class StuckPair {
 public:
  StuckPair(double ratio, double scale, bool named = true)
      : unit_(scale * scale), world_(LawTable({{.young_modulus = 1e9, .friction = 0.5, .restitution = 1}}, {})) {
    const double size = 0.02 * scale;
    const PairLaw law = world_.laws().law(0, 0, size / 2 * ratio / (1 + ratio), 0);
    const double overlap = world_.laws().overlap_under(10 * unit_, law);
    const Vec3 above{0, 0, size * (1 + ratio) / 2 - overlap};
    world_.add({.size = size, .motion = Motion::prescribed, .name = named ? "a" : ""});
    world_.add({.size = ratio * size, .position = above, .motion = Motion::prescribed, .name = named ? "b" : ""});
    world_.assemble();
    slip_ = overlap / (10 * law.contact.shear * law.contact.shear);
    world_.drive(0, {}, {0, -slip_ / step / ((size - overlap) / 2), 0});
    world_.step(step);
  }

  // About the first sphere's centre.
  void turn(const Vec3& axis, double angle, int steps) {
    const Vec3 spin = (angle / steps / step) * axis;
    for (int i = 0; i < steps; ++i) {
      const Vec3 at = world_.bodies().position(world_.bodies().index_of(1));
      world_.drive(0, {}, spin);
      world_.drive(1, (rotate(about_axis(axis, angle / steps), at) - at) / step, spin);
      world_.step(step);
    }
  }

  [[nodiscard]] Vec3 shear() const {
    Vec3 result;
    world_.for_each_contact([&](const Contact& contact) {
      const BodyId first = world_.bodies().facts(contact.first).id;
      if (first + world_.bodies().facts(contact.second).id != 1) return;
      result = (first == 0 ? 1 : -1) * contact.shear_force(true) / unit_;
    });
    return result;
  }

  [[nodiscard]] double slip() const { return slip_; }
  World& world() { return world_; }

 private:
  double unit_;
  double slip_ = 0;  // that gives the shear force
  World world_;
};

TEST(ContactMemory, TurnsWithThePair) {
  for (const double scale : {1.0, 1e-3}) {
    for (const double ratio : {1, 10, 100}) {
      for (const Vec3& axis : {Vec3{0, 0, 1}, Vec3{0, 1, 0}, Vec3{1, 0, 0}}) {
        SCOPED_TRACE(::testing::Message()
                     << "scale " << scale << ", ratio " << ratio << ", axis " << largest_axis(axis));
        StuckPair pair(ratio, scale);
        ASSERT_LT(norm(pair.shear() - Vec3{1, 0, 0}), 1e-4);
        pair.turn(axis, pi / 2, 1000);
        // A tilt carries the larger sphere a long way, and single precision resolves its path only so finely. For
        // unequal spheres that, and not the 0.1% that equal ones keep, bounds the error.
        const double path = axis.z == 0 && ratio > 1 ? pi / 2 * 0.01 * scale * (1 + ratio) : 0;
        const Vec3 expected = rotate(about_axis(axis, pi / 2), Vec3{1, 0, 0});
        EXPECT_LT(norm(pair.shear() - expected), std::max(1e-3, FLT_EPSILON * path / pair.slip()));
      }
    }
  }
}

TEST(ContactMemory, OutlastsRebuildsAndSorting) {
  StuckPair pair(1, 1, false);
  World& world = pair.world();
  // The pair is carried past rows of grains, so its place among them keeps changing.
  for (int row = 1; row <= 6; ++row) {
    for (int i = 0; i < 100; ++i)
      world.add(BodyDefinition{.size = 0.02, .position = {0.025 * i, 0.03 * row, 0}}.fill(1000));
  }
  world.assemble();
  const Vec3 before = pair.shear();
  ASSERT_NEAR(norm(before), 1, 1e-4);
  for (const BodyId id : {0, 1}) world.drive(id, {1, 0, 0});
  std::set<std::uint32_t> places;
  for (int i = 0; i < 2500; ++i) {
    world.step(step);
    places.insert(world.bodies().index_of(0));
  }
  EXPECT_GT(world.counts().rebuilds, 100);
  EXPECT_GT(*places.rbegin() - *places.begin(), 300U);
  EXPECT_LT(norm(pair.shear() - before), 1e-9);
}

}  // namespace
}  // namespace riprap::testing
