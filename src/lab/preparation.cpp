#include "lab/preparation.hpp"

#include <algorithm>

namespace riprap {
namespace {

// Rates are inertial numbers, and times are inertial times.
constexpr double dense_rate = 0.05;
constexpr double loose_rate = 0.02;
constexpr double drag = 1;
constexpr double window = 2;           // over which the rate of straining is judged
constexpr double nearly_still = 1e-3;  // from here each axis is held to the stress by itself
constexpr double still = 1e-4;
constexpr double patience = 400;

double volume_of(const Vec3& size) { return size.x * size.y * size.z; }

double usual_solid_fraction(SpecimenState state) { return state == SpecimenState::dense ? 0.62 : 0.55; }

// Squeezes until the box strains more slowly than `enough`.
void squeeze(Laboratory& lab, const Preparation& plan, bool evenly, double enough, const std::function<void()>& watch) {
  const double time_unit = lab.specimen.inertial_time(plan.stress);
  const double rate = (plan.state == SpecimenState::dense ? dense_rate : loose_rate) / time_unit;
  const Support bed = lab.specimen.bed(lab.world.laws(), plan.stress);
  const AxisControl hold{plan.stress, rate};
  // The specimen is the same whatever step and refresh bound its test is given.
  Clock clock(lab.clock_for(plan.stress, rate, {}));
  const double give_up = lab.world.time() + patience * time_unit;
  for (double strained = HUGE_VAL; strained > enough * window && lab.world.time() < give_up;) {
    const Vec3 before = lab.box.size(lab.world);
    for (const double end = lab.world.time() + window * time_unit; lab.world.time() < end;) {
      const double step = clock.next_step(lab.world);
      if (evenly) {
        lab.box.steer_evenly(lab.world, plan.stress, rate, clock.limits(), bed, step);
      } else {
        lab.box.steer(lab.world, {hold, hold, hold}, clock.limits(), bed, step);
      }
      lab.calm(plan.stress, drag);
      lab.world.step(step);
      watch();
    }
    strained = std::abs(std::log(volume_of(lab.box.size(lab.world)) / volume_of(before))) / 3;
  }
}

Laboratory prepare_count(const LawTable& laws, const Preparation& plan, std::int64_t count,
                         const PreparationWatcher& watch) {
  Random random(plan.seed);
  std::vector<BodyDefinition> grains = plan.stock.make(count, random);
  const Vec3 cloud = scatter(grains, plan.size.value_or(Vec3{1, 1, 1}), random);
  LawTable preparing = laws;
  preparing.set_frictionless(plan.state == SpecimenState::dense);
  Laboratory lab = enclose(preparing, grains, {}, cloud, plan.wall_material);
  grains = {};
  const double rate =
      (plan.state == SpecimenState::dense ? dense_rate : loose_rate) / lab.specimen.inertial_time(plan.stress);
  lab.world.stir({-rate, -rate, -rate}, lab.box.centre(lab.world));

  // Closing in takes about as long as settling does.
  const double closing =
      std::log(volume_of(cloud) * usual_solid_fraction(plan.state) / lab.specimen.solid_volume) / (3 * rate);
  const auto report = [&] { watch(lab, 1 - std::exp(-0.7 * lab.world.time() / closing)); };
  squeeze(lab, plan, true, nearly_still, report);
  squeeze(lab, plan, false, still, report);

  lab.world.set_frictionless(false);
  lab.world.set_drag({});
  lab.world.shift_all(0.5 * lab.box.size(lab.world) - lab.box.centre(lab.world));
  lab.world.assemble();
  lab.world.open_books();
  return lab;
}

}  // namespace

std::int64_t Preparation::expected_count() const {
  if (count) return *count;
  const double grains = volume_of(size.value_or(Vec3{})) * usual_solid_fraction(state) / stock.mean_volume();
  return static_cast<std::int64_t>(std::clamp(grains, 1.0, 1e15));
}

Laboratory prepare(const LawTable& laws, const Preparation& preparation, const PreparationWatcher& watch) {
  std::int64_t count = preparation.expected_count();
  // How many grains fill a box is known only once they have been packed.
  for (int attempt = 0;; ++attempt) {
    Laboratory lab = prepare_count(laws, preparation, count, watch);
    if (!preparation.size) return lab;
    const double filled = volume_of(lab.box.size(lab.world)) / volume_of(*preparation.size);
    if (std::abs(filled - 1) < 0.01 || attempt == 3) return lab;
    count = std::max<std::int64_t>(1, std::llround(static_cast<double>(count) / filled));
  }
}

Laboratory enclose(const LawTable& laws, std::span<const BodyDefinition> grains, const Vec3& low, const Vec3& size,
                   int wall_material) {
  Laboratory lab{World(laws), Specimen(grains)};
  lab.box = Box(lab.world, low, size, wall_material);
  for (const BodyDefinition& grain : grains) lab.world.add(grain);
  lab.world.assemble();
  lab.reference_size = size;
  return lab;
}

}  // namespace riprap
