#include "lab/walls.hpp"

#include <fmt/core.h>

namespace riprap {
namespace {

constexpr int facets = 32;

// The diameter of the circle that has the area of so many sides, over the width between two of them.
double roundness(std::size_t sides) { return sides == facets ? std::sqrt(facets / pi * std::tan(pi / facets)) : 1; }

}  // namespace

Walls::Walls(World& world, const Vec3& low, const Vec3& size, bool round, int material) : centre_(low + 0.5 * size) {
  const int sides = round ? facets : 4;
  const auto add = [&](const Vec3& inward, const std::string& name) {
    const double width = dot(size, times(inward, inward)) / (inward.z == 0 ? roundness(sides) : 1);
    const BodyId id = world.add({.shape = Shape::plane(),
                                 .material = material,
                                 .position = centre_ - (width / 2) * inward,
                                 .orientation = from_z_to(inward),
                                 .motion = Motion::prescribed,
                                 .confines = true,
                                 .name = name});
    walls_.push_back({id, inward});
  };
  add({0, 0, 1}, "the -z wall");
  add({0, 0, -1}, "the +z wall");
  for (int side = 0; side < sides; ++side) {
    const double angle = 2 * pi * side / sides;
    const Vec3 inward{-std::cos(angle), -std::sin(angle), 0};
    if (round) {
      add(inward, "the cylinder");
    } else {
      add({std::round(inward.x), std::round(inward.y), 0},
          fmt::format("the {}{} wall", side < 2 ? '+' : '-', "xy"[side % 2]));
    }
  }
  if (!world.laws().hard()) return;
  carriages_ = world.add_carriage({});
  for (std::size_t more = 0; more < Control::most_holds; ++more) world.add_carriage({});
}

double Walls::distance(const World& world, const Wall& wall) const {
  return dot(centre_ - world.roster().position(world.roster().index_of(wall.id)), wall.inward);
}

Vec3 Walls::size(const World& world) const {
  const std::size_t sides = walls_.size() - 2;
  const double scale = 2 * roundness(sides);
  return {scale * distance(world, walls_[2]), scale * distance(world, walls_[2 + sides / 4]), height(world)};
}

Vec3 Walls::virial(const World& world) const {
  Vec3 sum;
  for (const Wall& wall : walls_) {
    sum -= (dot(world.force_on_named(wall.id), wall.inward) * distance(world, wall)) * wall.axes();
  }
  return sum;
}

Resistance Walls::resistance(const World& world, const StepLimits& limits) const {
  Resistance sum;
  for (const Wall& wall : walls_) {
    const Support& support = limits.supports[world.roster().index_of(wall.id)];
    const Vec3 levers = std::pow(distance(world, wall), 2) * wall.axes();
    sum.stiffness.normal += support.stiffness * levers;
    sum.viscosity.normal += support.viscosity * levers;
  }
  return sum;
}

// With the exponential, true rates that sum to nothing keep the volume exactly.
void Walls::drive(World& world, const Tensor& rate, double step) const {
  Vec3 closing;
  for (int axis = 0; axis < 3; ++axis) closing[axis] = -std::expm1(-rate.normal[axis] * step) / step;
  for (const Wall& wall : walls_)
    world.drive(wall.id, (dot(closing, wall.axes()) * distance(world, wall)) * wall.inward);
}

Carriage& Walls::mount(World& world, std::size_t number, const Tensor& direction) const {
  Carriage& carriage = world.carriage(carriages_ + number);
  carriage.mounts.clear();
  for (const Wall& wall : walls_) {
    const double part = dot(direction.normal, wall.axes());
    // Every wall is on the first carriage, which stops those that nothing else moves.
    if (part != 0 || number == 0) carriage.mounts.push_back({wall.id, (part * distance(world, wall)) * wall.inward});
  }
  return carriage;
}

void Walls::place_top(World& world, double z) {
  const double floor = centre_.z - height(world) / 2;
  centre_.z = (floor + z) / 2;
  world.place(walls_[1].id, {centre_.x, centre_.y, z});
}

void Walls::remove_sides(World& world) {
  for (; walls_.size() > 2; walls_.pop_back()) {
    const Wall& wall = walls_.back();
    world.place(wall.id, centre_ - (10 * distance(world, wall)) * wall.inward);
    world.drive(wall.id, {});
  }
}

void Walls::shift_home(World& world) {
  const Vec3 home = 0.5 * size(world);
  world.shift_all(home - centre_);
  centre_ = home;
}

void Walls::keep(State& state) {
  state("planes", walls_);
  state("centre", centre_);
  state("carriages", carriages_);
}

}  // namespace riprap
