#include "lab/triaxial_cell.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lab/preparation.hpp"

namespace riprap {
namespace {

// Rates are inertial numbers, and times are inertial times.
constexpr double packing_drag = 1;
constexpr double window = 2;           // over which the rate of straining is judged
constexpr double nearly_still = 1e-3;  // from here each axis is held to the stress by itself
constexpr double still = 1e-4;
constexpr double patience = 400;

double volume_of(const Vec3& size) { return size.x * size.y * size.z; }

Readout readout_of(const Vec3& size, const Vec3& reference, const Vec3& stress, double solid_volume) {
  const auto [minor, major] = std::minmax({stress.x, stress.y, stress.z});
  const double angle = major > 0 ? std::asin(std::min(1.0, (major - minor) / (major + minor))) : 0;
  Readout readout{.size = size,
                  .void_ratio = volume_of(size) / solid_volume - 1,
                  .strain = 1 - size.z / reference.z,
                  .true_strain = std::log(reference.z / size.z),
                  .pressure = (stress.x + stress.y + stress.z) / 3,
                  .stress = stress.z};
  readout.columns = {{"axial_strain", readout.strain},
                     {"volumetric_strain", 1 - volume_of(size) / volume_of(reference)},
                     {"void_ratio", readout.void_ratio},
                     {"stress_xx", stress.x},
                     {"stress_yy", stress.y},
                     {"stress_zz", stress.z},
                     {"p", readout.pressure},
                     {"q", std::sqrt(norm2(stress - Vec3{stress.y, stress.z, stress.x}) / 2)},
                     {"friction_angle_deg", degrees(angle)}};
  return readout;
}

}  // namespace

std::unique_ptr<Apparatus> make_apparatus(const BoxSpec& spec, int wall_material) {
  return std::make_unique<TriaxialCell>(spec, wall_material);
}

std::optional<double> TriaxialCell::wanted_volume() const {
  return spec_.size ? std::optional(volume_of(*spec_.size)) : std::nullopt;
}

void TriaxialCell::check(std::span<const BodyDefinition> grains) const {
  for (std::size_t index = 0; spec_.size && index < grains.size(); ++index) {
    const Vec3& at = grains[index].position;
    if (lesser(greater(at, Vec3{}), *spec_.size) == at) continue;
    throw InputError(
        fmt::format("Sphere {} of the packing, at ({:.4g}, {:.4g}, {:.4g}) m, is outside the box, which runs "
                    "from the origin to apparatus.size. Check the packing's unit, or leave the size out.",
                    index + 1, at.x, at.y, at.z));
  }
}

void TriaxialCell::enclose(Laboratory& lab, std::span<const BodyDefinition> grains) {
  Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec3 high = -low;
  for (const BodyDefinition& grain : grains) {
    const Vec3 half = grain.size * Vec3{0.5, 0.5, 0.5};
    low = lesser(low, grain.position - half);
    high = greater(high, grain.position + half);
  }
  build(lab, grains, spec_.size ? Vec3{} : low, spec_.size.value_or(high - low));
}

void TriaxialCell::build(Laboratory& lab, std::span<const BodyDefinition> grains, const Vec3& low, const Vec3& size) {
  box_ = Box(lab.world, low, size, wall_material_);
  for (const BodyDefinition& grain : grains) lab.world.add(grain);
  lab.world.assemble();
  reference_size_ = size;
}

void TriaxialCell::pack(Laboratory& lab, std::vector<BodyDefinition> grains, const Preparation& plan, Random& random,
                        const PreparationWatcher& watch) {
  const Vec3 cloud = scatter(grains, spec_.size.value_or(Vec3{1, 1, 1}), random);
  build(lab, grains, {}, cloud);
  grains = {};
  const double rate = plan.closing_rate() / lab.specimen.inertial_time(plan.stress);
  lab.world.stir({-rate, -rate, -rate}, box_.centre(lab.world));

  // Closing in takes about as long as settling does.
  const double closing =
      std::log(volume_of(cloud) * plan.usual_solid_fraction() / lab.specimen.solid_volume) / (3 * rate);
  const auto report = [&] { watch(lab, 1 - std::exp(-0.7 * lab.world.time() / closing)); };
  squeeze(lab, plan, true, nearly_still, report);
  squeeze(lab, plan, false, still, report);
  lab.world.shift_all(0.5 * box_.size(lab.world) - box_.centre(lab.world));
}

void TriaxialCell::squeeze(Laboratory& lab, const Preparation& plan, bool evenly, double enough,
                           const std::function<void()>& watch) {
  const double time_unit = lab.specimen.inertial_time(plan.stress);
  const double rate = plan.closing_rate() / time_unit;
  const Support bed = lab.specimen.bed(lab.world.laws(), plan.stress);
  const AxisControl hold{plan.stress, rate};
  // The specimen is the same whatever step and refresh bound its test is given.
  Clock clock(lab.clock_for(plan.stress, rate, {.preparing = true}));
  const double give_up = lab.world.time() + patience * time_unit;
  for (double strained = HUGE_VAL; strained > enough * window && lab.world.time() < give_up;) {
    const double before = volume(lab.world);
    for (const double end = lab.world.time() + window * time_unit; lab.world.time() < end;) {
      const double step = clock.next_step(lab.world);
      if (evenly) {
        box_.steer_evenly(lab.world, plan.stress, rate, clock.limits(), bed, step);
      } else {
        box_.steer(lab.world, {hold, hold, hold}, clock.limits(), bed, step);
      }
      calm(lab, plan.stress, packing_drag);
      lab.world.step(step);
      watch();
    }
    strained = std::abs(std::log(volume(lab.world) / before)) / 3;
  }
}

// A box of few grains closes on them at whatever size they allow.
std::string TriaxialCell::remark(const World& world) const {
  const Vec3 size = box_.size(world);
  for (int axis = 0; spec_.size && axis < 3; ++axis) {
    if (std::abs(size[axis] / (*spec_.size)[axis] - 1) <= 0.05) continue;
    return fmt::format(
        "The specimen packed to {:.3g} × {:.3g} × {:.3g} m, and not to apparatus.size. Each side must be several "
        "grains long.",
        size.x, size.y, size.z);
  }
  return {};
}

void TriaxialCell::consolidate(Laboratory& lab, double stress, double rate, const StepLimits& limits, double step) {
  const AxisControl hold{stress, rate};
  box_.steer(lab.world, {hold, hold, hold}, limits, lab.specimen.bed(lab.world.laws(), stress), step);
  calm(lab, stress, consolidation_drag);
}

void TriaxialCell::calm(Laboratory& lab, double stress, double rate) const {
  const double drag = rate / lab.specimen.inertial_time(stress);
  lab.world.set_drag({drag, drag, -box_.strain_rate(), box_.centre(lab.world)});
}

double TriaxialCell::volume(const World& world) const { return volume_of(box_.size(world)); }

Readout TriaxialCell::read(const Laboratory& lab) const {
  return readout_of(box_.size(lab.world), reference_size_, box_.stress(lab.world), lab.specimen.solid_volume);
}

Readout TriaxialCell::blank() const { return readout_of({1, 1, 1}, {1, 1, 1}, {}, 1); }

}  // namespace riprap
