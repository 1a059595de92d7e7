// The shear box's instruments, and its picture.

#include <algorithm>

#include "lab/shear_box.hpp"

namespace riprap {
namespace {

Vec3 position_of(const World& world, BodyId id) { return world.roster().position(world.roster().index_of(id)); }

}  // namespace

struct ShearBox::Gauges {
  Vec3 moved;  // the lower half along x, the upper along y and the plate along z
  double shear_stress = 0;
  double normal_stress = 0;
  double plane_stress = 0;
  double spring_stress = 0;
  double void_ratio = 0;
  double tilt = 0;
  double band_rotation = 0;
};

double ShearBox::height(const World& world) const { return position_of(world, plate_).z; }

Vec3 ShearBox::size(const World& world) const { return {spec_.outline.length, spec_.outline.width, height(world)}; }

void ShearBox::zero(const World& world) {
  start_ = {world.carriage(drive_).travel, world.carriage(across_).travel, height(world)};
}

double ShearBox::shear_stress(const World& world) const {
  return (world.force_on_named(upper_).x + world.force_on_named(plate_).x) / spec_.outline.area();
}

double ShearBox::normal_stress(const World& world) const {
  return world.force_on_named(plate_).z / spec_.outline.area();
}

double ShearBox::plane_stress(const World& world) const {
  return normal_stress(world) + (split_ ? (world.force_on_named(upper_).z + upper_weight_) / spec_.outline.area() : 0);
}

Readout ShearBox::readout_of(const Gauges& gauges) const {
  const double ratio = gauges.normal_stress > 0 ? gauges.shear_stress / gauges.normal_stress : 0;
  Readout readout{.void_ratio = gauges.void_ratio, .displacement = gauges.moved.x};
  readout.columns = {{"shear_displacement", gauges.moved.x},
                     {"vertical_displacement", gauges.moved.z},
                     {"lateral_displacement", gauges.moved.y},
                     {"shear_stress", gauges.shear_stress},
                     {"normal_stress", gauges.normal_stress},
                     {"plane_normal_stress", gauges.plane_stress},
                     {"stress_ratio", ratio},
                     {"friction_angle_deg", degrees(std::atan(ratio))},
                     {"void_ratio", gauges.void_ratio},
                     {"plate_tilt_deg", degrees(gauges.tilt)},
                     {"band_rotation_deg", degrees(gauges.band_rotation)}};
  if (spec_.spring) readout.columns.push_back({"spring_shear_stress", gauges.spring_stress});
  return readout;
}

Readout ShearBox::blank() const { return readout_of({}); }

Readout ShearBox::read(const Laboratory& lab) const {
  const World& world = lab.world;
  const Outline& outline = spec_.outline;
  Gauges gauges{.moved = {displacement(world), world.carriage(across_).travel - start_.y, rise(world)},
                .shear_stress = shear_stress(world),
                .normal_stress = normal_stress(world),
                .plane_stress = plane_stress(world),
                .spring_stress = spec_.spring.value_or(0) * world.carriage(along_).travel / outline.area(),
                .void_ratio = volume(world) / lab.specimen.solid_volume - 1,
                .tilt = world.carriage(tilts_[1]).travel};

  const Bodies& bodies = world.bodies();
  const Vec3 lower = position_of(world, lower_);
  const Vec3 upper = position_of(world, upper_);
  std::int64_t escaped = 0;
  double in_band = 0;
  bodies.for_own_grains([&](std::uint32_t index) {
    const Vec3 position = bodies.position(index);
    if (outline.room_at(position - lower) < 0 && outline.room_at(position - upper) < 0) ++escaped;
    const Movement moved = lab.movement(index);
    if (!split_ || std::abs(position.z - moved.displacement.z - *split_) > lab.specimen.mean_diameter) return;
    gauges.band_rotation += moved.rotation;
    ++in_band;
  });
  sum_over_ranks(escaped, gauges.band_rotation, in_band);
  gauges.band_rotation /= std::max(in_band, 1.0);

  Readout readout = readout_of(gauges);
  readout.size = size(world);
  readout.strain = readout.true_strain = gauges.moved.x / shear_band(lab.specimen);
  readout.pressure = gauges.normal_stress;
  readout.stress = gauges.moved.x > 0 ? gauges.shear_stress : gauges.normal_stress;
  readout.escaped = escaped;
  return readout;
}

// The walls are cut to the specimen, and the rims to the part that grains can have reached.
TriangleMesh ShearBox::drawing(const Laboratory& lab) const {
  const World& world = lab.world;
  const Outline& outline = spec_.outline;
  const double d = lab.specimen.mean_diameter;
  const double rim = std::max(d, world.carriage(drive_).travel);
  const double top = height(world) + d;
  Vec3 lower = position_of(world, lower_);
  const Vec3 upper = position_of(world, upper_);
  if (!split_) lower.z = top;
  TriangleMesh mesh;
  append(mesh, outline.wall(-lower.z, rim), lower);
  if (split_) append(mesh, outline.wall(top - upper.z, rim), upper);
  append(mesh, outline.lid(), position_of(world, floor_));
  append(mesh, outline.lid(), position_of(world, plate_), world.named_body(plate_).placed.orientation);
  return mesh;
}

}  // namespace riprap
