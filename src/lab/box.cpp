#include "lab/box.hpp"

#include <fmt/core.h>

namespace riprap {
namespace {

double area_across(const Vec3& size, int axis) { return size[(axis + 1) % 3] * size[(axis + 2) % 3]; }

Vec3 position_of(const World& world, BodyId id) { return world.bodies().position(world.bodies().index_of(id)); }

}  // namespace

Box::Box(World& world, const Vec3& low, const Vec3& size, int material) {
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      Vec3 inward;
      inward[axis] = side == 0 ? 1 : -1;
      walls_[axis][side] = world.add({.shape = Shape::plane(),
                                      .material = material,
                                      .position = low + 0.5 * (size - size[axis] * inward),
                                      .orientation = from_z_to(inward),
                                      .motion = Motion::prescribed,
                                      .confines = true,
                                      .name = fmt::format("the {}{} wall", side == 0 ? '-' : '+', "xyz"[axis])});
    }
  }
  if (!world.laws().hard()) return;
  carriages_ = world.add_carriage({});
  for (int more = 0; more < 3; ++more) world.add_carriage({});
}

Vec3 Box::size(const World& world) const {
  Vec3 result;
  for (int axis = 0; axis < 3; ++axis) {
    result[axis] = position_of(world, walls_[axis][1])[axis] - position_of(world, walls_[axis][0])[axis];
  }
  return result;
}

Vec3 Box::centre(const World& world) const {
  return 0.5 * (position_of(world, walls_[0][0]) + position_of(world, walls_[0][1]));
}

Vec3 Box::stress(const World& world) const {
  const Vec3 extent = size(world);
  Vec3 result;
  for (int axis = 0; axis < 3; ++axis) {
    const double force = world.force_on_named(walls_[axis][1])[axis] - world.force_on_named(walls_[axis][0])[axis];
    result[axis] = force / (2 * area_across(extent, axis));
  }
  return result;
}

// For each square metre of wall.
Support Box::support(const World& world, int axis, const StepLimits& limits, const Support& bed) const {
  const Support& low = limits.supports[world.bodies().index_of(walls_[axis][0])];
  const Support& high = limits.supports[world.bodies().index_of(walls_[axis][1])];
  const double area = 2 * area_across(size(world), axis);
  return {std::max(bed.stiffness, (low.stiffness + high.stiffness) / area),
          std::max(bed.viscosity, (low.viscosity + high.viscosity) / area)};
}

void Box::steer(World& world, const std::array<AxisControl, 3>& controls, const StepLimits& limits, const Support& bed,
                double step) {
  if (world.laws().hard()) {
    load(world, controls, bed);
    return;
  }
  const Vec3 now = stress(world);
  const Vec3 half = 0.5 * size(world);
  Vec3 rate;
  for (int axis = 0; axis < 3; ++axis) {
    const AxisControl& control = controls[axis];
    rate[axis] = control.rate;
    if (!control.stress) continue;
    const Support under = support(world, axis, limits, bed);
    rate[axis] = servos_[axis].speed(*control.stress - now[axis], under, step, control.rate * half[axis]) / half[axis];
  }
  drive(world, rate);
}

void Box::steer_evenly(World& world, double stress, double rate, const StepLimits& limits, const Support& bed,
                       double step) {
  if (world.laws().hard()) {
    load_evenly(world, stress, rate, bed);
    return;
  }
  const Vec3 now = this->stress(world);
  const Vec3 half = 0.5 * size(world);
  // The mean stress answers to strain as a wall's stress does to its travel.
  Support under;
  for (int axis = 0; axis < 3; ++axis) {
    const Support one = support(world, axis, limits, bed);
    under.stiffness += one.stiffness * half[axis] / 3;
    under.viscosity += one.viscosity * half[axis] / 3;
  }
  const double even = even_servo_.speed(stress - (now.x + now.y + now.z) / 3, under, step, rate);
  drive(world, {even, even, even});
}

// The carriage's speed is a strain rate, and each wall moves inward by its part of `reach` for it.
void Box::mount(World& world, std::size_t carriage, const Vec3& reach) const {
  std::vector<Carriage::Mount>& mounts = world.carriage(carriages_ + carriage).mounts;
  mounts.clear();
  for (int axis = 0; axis < 3; ++axis) {
    if (reach[axis] == 0) continue;
    Vec3 inward;
    inward[axis] = reach[axis];
    mounts.push_back({walls_[axis][0], inward});
    mounts.push_back({walls_[axis][1], -inward});
  }
}

void Box::load(World& world, const std::array<AxisControl, 3>& controls, const Support& bed) {
  const Vec3 extent = size(world);
  world.carriage(carriages_ + 3) = {};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 reach;
    reach[axis] = extent[axis] / 2;
    mount(world, axis, reach);
    Carriage& carriage = world.carriage(carriages_ + axis);
    const AxisControl& control = controls[axis];
    const double area = 2 * area_across(extent, axis);
    carriage.inverse_mass = control.stress ? 1 / (bed.mass * area * norm2(reach)) : 0;
    carriage.load = control.stress.value_or(0) * area * reach[axis];
    carriage.speed_limit = std::abs(control.rate);
    if (!control.stress) carriage.speed = control.rate;
    strain_rate_[axis] = carriage.speed;
  }
}

void Box::load_evenly(World& world, double stress, double rate, const Support& bed) {
  const Vec3 extent = size(world);
  const double volume = extent.x * extent.y * extent.z;
  for (int axis = 0; axis < 3; ++axis) world.carriage(carriages_ + axis) = {};
  mount(world, 3, 0.5 * extent);
  Carriage& carriage = world.carriage(carriages_ + 3);
  carriage.inverse_mass = 2 / (bed.mass * volume * (extent.x + extent.y + extent.z));
  carriage.load = 3 * stress * volume;
  carriage.speed_limit = rate;
  strain_rate_ = {carriage.speed, carriage.speed, carriage.speed};
}

void Box::drive(World& world, const Vec3& strain_rate) {
  strain_rate_ = strain_rate;
  const Vec3 half = 0.5 * size(world);
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 inward;
    inward[axis] = strain_rate[axis] * half[axis];
    world.drive(walls_[axis][0], inward);
    world.drive(walls_[axis][1], -inward);
  }
}

}  // namespace riprap
