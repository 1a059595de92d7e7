#include "lab/shear_box.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lab/pouring.hpp"

namespace riprap {
namespace {

constexpr Vec3 x_axis{1, 0, 0};
constexpr Vec3 y_axis{0, 1, 0};
constexpr Vec3 z_axis{0, 0, 1};

// Rates are inertial numbers, and times are inertial times.
constexpr double packing_drag = 1;
constexpr double window = 2;  // over which the rate of straining is judged
constexpr double still = 5e-4;
constexpr double patience = 400;

// One layer of grains. A lighter wall would rattle on them, and a heavier one would not hold its load as they move.
double layer_mass(const Specimen& specimen, double area) {
  return 0.6 * specimen.density * specimen.mean_diameter * area;
}

double top_of(std::span<const BodyDefinition> spheres) {
  double top = 0;
  for (const BodyDefinition& sphere : spheres) top = std::max(top, sphere.position.z + sphere.size / 2);
  return greatest_over_ranks(top);
}

}  // namespace

std::unique_ptr<Apparatus> make_apparatus(const ShearBoxSpec& spec, int wall_material) {
  return std::make_unique<ShearBox>(spec, wall_material);
}

std::optional<double> ShearBox::wanted_volume() const {
  return spec_.height ? std::optional(*spec_.height * spec_.outline.area()) : std::nullopt;
}

std::string ShearBox::misplaced_split(double split, double gap, double height) const {
  if (split - gap / 2 > 0 && split + gap / 2 < height) return {};
  return fmt::format(
      "The gap between the halves, from {:.4g} to {:.4g} m, must lie within the specimen, which is {:.4g} m high. "
      "Change {}.",
      split - gap / 2, split + gap / 2, height, spec_.split ? "apparatus.split or apparatus.gap" : "apparatus.gap");
}

void ShearBox::check(std::span<const BodyDefinition> grains) const {
  const std::size_t earlier = total_of_earlier_ranks(grains.size());
  for (std::size_t index = 0; index < grains.size(); ++index) {
    const Vec3& at = grains[index].position;
    if (at.z >= 0 && spec_.outline.room_at(at - spec_.outline.centre()) >= 0) continue;
    throw InputError(
        fmt::format("Sphere {} of the packing, at ({:.4g}, {:.4g}, {:.4g}) m, is outside the shear box, which runs "
                    "from the origin to ({:.4g}, {:.4g}) m. Check the packing's unit and the box's size.",
                    earlier + index + 1, at.x, at.y, at.z, spec_.outline.length, spec_.outline.width));
  }
  const double top = top_of(grains);
  const double gap = gap_for(Specimen(grains).smallest_diameter);
  const std::string fault = misplaced_split(spec_.split.value_or(top / 2), gap, top);
  if (!fault.empty()) throw InputError(fault);
}

void ShearBox::build(Laboratory& lab, std::span<const BodyDefinition> grains, double top) {
  World& world = lab.world;
  const Outline& outline = spec_.outline;
  const auto add = [&](const char* name, const SharedShape& shape, double z, const Quat& orientation = {}) {
    return world.add({.shape = shape,
                      .size = shape->origin().size,
                      .material = wall_material_,
                      .position = outline.centre() + z * z_axis,
                      .orientation = orientation,
                      .motion = Motion::prescribed,
                      .confines = true,
                      .name = name});
  };
  // Either half can hold the whole specimen, so that they can be parted at any height.
  const double brim = top + 2 * lab.specimen.mean_diameter;
  const double rim = spec_.longest_travel();
  floor_ = add("the floor", Shape::plane(), 0);
  lower_ = add("the lower half", Shape::surface(outline.wall(-brim - lab.specimen.mean_diameter, rim)), brim);
  upper_ = add("the upper half", Shape::surface(outline.wall(brim, rim)), brim);
  plate_ = add("the plate", Shape::plane(), top, from_z_to(-z_axis));
  world.add_grains(grains);

  drive_ = world.add_carriage({.mounts = {{lower_, x_axis}, {floor_, x_axis}}});
  along_ = world.add_carriage({.mounts = {{upper_, x_axis}, {plate_, x_axis}}, .stiffness = spec_.spring.value_or(0)});
  across_ = world.add_carriage({.mounts = {{upper_, y_axis}, {plate_, y_axis}}});
  lift_ = world.add_carriage({.mounts = {{plate_, z_axis}}});
  tilts_ = {world.add_carriage({.mounts = {{plate_, {}, x_axis}}}),
            world.add_carriage({.mounts = {{plate_, {}, y_axis}}})};
  world.carriage(lift_).inverse_mass = 1 / layer_mass(lab.specimen, outline.area());
  world.assemble();
  zero(world);
}

void ShearBox::enclose(Laboratory& lab, std::span<const BodyDefinition> grains, const std::optional<Vec3>& size) {
  build(lab, grains, size ? size->z : top_of(grains));
  if (spec_.split && !size) part_halves(lab, *spec_.split);
}

void ShearBox::pack(Laboratory& lab, std::vector<BodyDefinition> grains, const Preparation& plan, Random& random,
                    const PreparationWatcher& watch) {
  World& world = lab.world;
  const double top = stack(grains, spec_.outline, plan, random);
  build(lab, grains, top);
  grains = {};
  const double time_unit = lab.specimen.inertial_time(plan.stress);
  const double rate = plan.closing_rate() / time_unit;
  const double poured = plan.method != PackingMethod::compress ? 0.6 : 0;  // of the work
  if (poured > 0) {
    pour(lab, plan, spec_.outline, top, [&](double fraction) { watch(lab, poured * fraction); });
    world.place(plate_, spec_.outline.centre() + top_of_grains(world) * z_axis);
    world.assemble();
  }

  // The plate comes down level. The bed's raised weight gives way to its load.
  const Vec3 raised = world.gravity();
  const Vec3 own = (poured > 0 ? -plan.gravity : 0) * z_axis;
  const double start = world.time();
  const double closing =
      10 * time_unit +
      std::max(0.0, std::log(volume(world) * plan.usual_solid_fraction() / lab.specimen.solid_volume) / rate);
  Clock clock(lab.clock_for(plan.stress, rate, {.preparing = true}));
  for (double strained = HUGE_VAL; strained > still * window && world.time() < start + patience * time_unit;) {
    const double before = height(world);
    for (const double end = world.time() + window * time_unit; world.time() < end;) {
      const double step = clock.next_step(world);
      world.set_gravity(own + std::max(0.0, 1 - (world.time() - start) / (window * time_unit)) * (raised - own));
      press(lab, plan.stress, rate, packing_drag);
      world.step(step);
      watch(lab, 1 - (1 - poured) * std::exp((start - world.time()) / closing));
    }
    strained = std::abs(std::log(height(world) / before));
  }
}

std::string ShearBox::outline() const {
  const Outline& plan = spec_.outline;
  return plan.circular ? fmt::format("a shear box of diameter {:.6g} m", plan.length)
                       : fmt::format("a shear box of {:.6g} by {:.6g} m", plan.length, plan.width);
}

std::string ShearBox::remark(const World& world) const {
  if (!spec_.height || std::abs(height(world) / *spec_.height - 1) <= 0.05) return {};
  return fmt::format(
      "The specimen packed to a height of {:.3g} m, and not to apparatus.height, which must be several "
      "grains.",
      height(world));
}

void ShearBox::load(World& world, double stress, double drag, double speed_limit) const {
  world.carriage(lift_).load = -stress * spec_.outline.area();
  world.carriage(lift_).speed_limit = speed_limit;
  for (const std::size_t number : {along_, across_, lift_, tilts_[0], tilts_[1]}) {
    Carriage& carriage = world.carriage(number);
    if (carriage.inverse_mass > 0) carriage.viscosity = drag / carriage.inverse_mass;
  }
}

// Damps the grains' motion about the straining that the plate imposes.
void ShearBox::press(Laboratory& lab, double stress, double rate, double drag) const {
  World& world = lab.world;
  const double damping = drag / lab.specimen.inertial_time(stress);
  drive(world, 0);
  load(world, stress, damping, rate * height(world));
  world.set_drag({damping, damping, (world.carriage(lift_).speed / height(world)) * z_axis, {}});
}

bool ShearBox::make_ready(Laboratory& lab) {
  if (split_) return false;
  part_halves(lab, spec_.split.value_or(height(lab.world) / 2));
  return true;
}

// Also frees what is to be free.
void ShearBox::part_halves(Laboratory& lab, double split) {
  World& world = lab.world;
  const Outline& outline = spec_.outline;
  const double gap = gap_for(lab.specimen.smallest_diameter);
  if (const std::string fault = misplaced_split(split, gap, height(world)); !fault.empty()) throw RunError(fault);
  split_ = split;
  world.place(lower_, outline.centre() + (split - gap / 2) * z_axis);
  world.place(upper_, outline.centre() + (split + gap / 2) * z_axis);
  world.assemble();

  const Bodies& bodies = world.bodies();
  double mass = 0;
  bodies.for_own_grains([&](std::uint32_t index) {
    const BodyDefinition grain = bodies.definition(index);
    // The part of its sphere that is above the plane.
    const double cap = std::clamp(0.5 + (grain.position.z - split) / grain.size, 0.0, 1.0);
    mass += grain.mass * cap * cap * (3 - 2 * cap);
  });
  upper_weight_ = -world.gravity().z * total_over_ranks(mass);

  const double sides = 2 * std::max(outline.length, outline.width) * (height(world) - split);
  const double half = layer_mass(lab.specimen, std::max(outline.area(), sides));
  if (spec_.spring) world.carriage(along_).inverse_mass = 1 / half;
  if (spec_.free_sideways) world.carriage(across_).inverse_mass = 1 / half;
  if (!spec_.tilt) return;
  // With no more inertia than its mass gives, its far ends would be light, and hard contacts there would sag.
  const double plate = 16 * layer_mass(lab.specimen, outline.area());
  world.carriage(tilts_[0]).inverse_mass = 12 / (plate * outline.width * outline.width);
  world.carriage(tilts_[1]).inverse_mass = 12 / (plate * outline.length * outline.length);
}

void ShearBox::keep(State& state) {
  state("floor", floor_);
  state("lower", lower_);
  state("upper", upper_);
  state("plate", plate_);
  state("drive", drive_);
  state("along", along_);
  state("across", across_);
  state("lift", lift_);
  state("tilts", tilts_);
  state("split", split_);
  state("start", start_);
  state("upper_weight", upper_weight_);
}

}  // namespace riprap
