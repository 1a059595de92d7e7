#include "run/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "eulerian/start_check.hpp"
#include "lab/grading.hpp"
#include "lab/shear_box.hpp"
#include "lab/stage.hpp"
#include "run/coupled_grids.hpp"
#include "run/mechanism_run.hpp"
#include "run/mechanism_setup.hpp"
#include "run/sample.hpp"
#include "run/scene_stage.hpp"
#include "run/solid_building.hpp"

namespace riprap {
namespace {

// Measured, at the peak of a neighbour rebuild.
constexpr double bytes_a_sphere = 930;
// Rough: under hard contact a sphere costs as much.
constexpr double bytes_a_solid = 9000;
// With the copy that finds the stable step.
constexpr double bytes_a_bond = 2000;
// With the copy that is made when a body moves on to other nodes.
constexpr double bytes_a_cell = 400;
constexpr std::int64_t fewest_grains = 125;

double bytes_for(const Case& spec, const Setup& setup) {
  double bytes = 4e7 + field_bytes(setup.shapes);
  bool solids = setup.laws.hard();
  for (const SharedShape& shape : setup.shapes) {
    solids = solids || shape->kind() == ShapeKind::solid;
    bytes += 250 * static_cast<double>(shape->mesh().triangles.size());
  }
  const double copies = spec.output.checkpoint_every > 0 ? 2 : 1;
  // What this machine needs: every rank on it has all the shapes, and its share of the grains.
  const double share = static_cast<double>(ranks_on_this_machine()) / rank_count();
  bytes *= ranks_on_this_machine();
  bytes += share * copies * static_cast<double>(setup.grains) * (solids ? bytes_a_solid : bytes_a_sphere);
  for (const Solid& solid : setup.solids.solids) bytes += bytes_a_bond * static_cast<double>(solid.parts.facets.size());
  if (spec.crushable)
    bytes += static_cast<double>(setup.grains) * spec.crushable->spheres * (bytes_a_sphere + 4 * bytes_a_bond);
  bytes += bytes_a_cell * setup.grids.cells;
  constexpr std::string_view fewer = "Check the units of the grading and the apparatus, or lower specimen.count.";
  if (bytes_a_cell * setup.grids.cells > bytes / 2) {
    limits::require_memory(bytes, fmt::format("{:.2g} cells", setup.grids.cells),
                           "Check the units of the shapes, or raise the bodies' resolution.");
  }
  limits::require_memory(bytes, fmt::format("{} grains", setup.grains), fewer);
  if (static_cast<double>(setup.grains) > limits::grains)
    throw InputError(
        fmt::format("{} grains are more than the {:g} that a run can have. {}", setup.grains, limits::grains, fewer));
  return bytes;
}

// The same choice as a run's first.
void estimate_scene(const Case& spec, Setup& setup, Estimate& result) {
  World world(setup.laws);
  world.admit(setup.shapes);
  setup.add_bodies(world);
  world.add_grains(std::exchange(setup.packing, {}));
  BondedBodies bonded;
  if (!spec.solids.empty()) {
    add_handles(spec, setup.solids, bonded);
    add_solids(spec, setup.solids, world, bonded);
    bonded.start(world.bodies(), 0);
    world.set_cohesion(&bonded);
  }
  try {
    world.assemble();
  } catch (const RunError& error) {
    throw InputError(fmt::format("At the start, {}. Check the positions, sizes and units.", error.what()));
  }
  Clock clock({.longest_step = spec.run.steady ? setup.grids.ramp : longest_scene_step(spec)});
  clock.next_step(world);
  result.step = spec.run.step.value_or(clock.step());
  if (!spec.step_is_given()) result.step = std::min(result.step, clock.step());
  if (!spec.eulerians.empty()) {
    CoupledGrids grids(spec, setup.grids);
    eulerian::check_start(grids.bodies.bodies(), world);
    result.step = std::min(result.step, grids.bodies.next_step(world));
    result.cells = grids.cells();
  }
  result.steps = (spec.run.steady ? 2 * setup.grids.ramp : spec.run.duration) / result.step;
  if (result.step > clock.limits().stable) {
    result.warnings.push_back(
        fmt::format("run.step is above the {:.3g} s that is sure to be stable.", clock.limits().stable));
  }
}

double duration_of(const StageSpec& stage, const Specimen& specimen, double stress, double height) {
  if (stage.as<ReposeSpec>() != nullptr)
    return height / (shear_band(specimen) * strain_rate_of(stage.rate, specimen, stress, shear_band(specimen)));
  if (const auto* hold = stage.as<HoldSpec>()) return hold->duration;
  const double rate = strain_rate_of(stage.rate, specimen, stress, height);
  if (const auto* triaxial = stage.as<TriaxialSpec>()) return std::abs(std::log(1 - triaxial->strain)) / rate;
  if (const auto* shear = stage.as<SimpleShearSpec>()) return shear->strain / rate;
  if (const auto* cyclic = stage.as<CyclicSpec>()) return cyclic->cycles * strain_a_cycle(*cyclic) / rate;
  if (const auto* oedometer = stage.as<OedometerSpec>()) {
    double way = 0;
    for (const double next : oedometer->stresses) way += std::abs(std::log(next / std::exchange(stress, next)));
    return 1.5 * way * strain_a_stress / rate;
  }
  if (const auto* shear = std::get_if<ShearSpec>(&stage.kind)) {
    const double band = shear_band(specimen);
    return shear->displacement / (band * strain_rate_of(stage.rate, specimen, stress, band));
  }
  return 20 * specimen.inertial_time(stress);
}

// Whether so many grains can be what the case asks for.
void check_stock(const Case& spec, const GrainStock& stock, Estimate& result) {
  if (result.grains < fewest_grains) {
    result.warnings.push_back(
        fmt::format("With a count of {}, the specimen is under five grains across, and its boundaries and its seed "
                    "decide much of the result. For a soil's properties use 1,000 or more.",
                    result.grains));
  }
  const std::vector<std::int64_t> counts = stock.counts(result.grains);
  const std::vector<double> shares = stock.shares(result.grains);
  double error = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const GrainStock::Component& component = stock.components[i];
    if (counts[i] > 0)
      error += component.share * grading_error(component.grading, sizes_for(component.grading, counts[i]));
    if (!spec.specimen || (counts[i] > 0 && std::abs(shares[i] - component.share) <= 0.02)) continue;
    result.warnings.push_back(fmt::format(
        "{} has {} of the {} grains, with {:.1f}% of the mass in place of {:.1f}%. Raise specimen.count.",
        spec.specimen->components[i].name, counts[i], result.grains, 100 * shares[i], 100 * component.share));
  }
  if (error <= 0.02) return;
  result.warnings.push_back(
      fmt::format("{} grains follow the grading only to {:.0f} points of percent passing. Raise specimen.count, or "
                  "cut the grading's ends with `smallest` and `largest`.",
                  result.grains, 100 * error));
}

void estimate_test(const Case& spec, const Setup& setup, Estimate& result) {
  std::vector<BodyDefinition> sample;
  if (setup.preparation) {
    Random random(spec.seed);
    sample = setup.preparation->stock.make(std::min<std::int64_t>(result.grains, 10000), random);
    if (first_rank()) check_stock(spec, setup.preparation->stock, result);
  }
  const std::span<const BodyDefinition> grains = setup.preparation ? sample : setup.packing;
  const Specimen specimen(grains);
  const double height = std::cbrt(static_cast<double>(result.grains)) * specimen.mean_diameter;
  double stress = std::abs(spec.gravity.z) * specimen.density * height / 2;  // unless a stage gives one
  result.step = HUGE_VAL;
  for (const StageSpec& stage : spec.stages) {
    if (const auto* consolidate = std::get_if<ConsolidateSpec>(&stage.kind)) stress = consolidate->stress;
    // A packed grain vibrates about as fast as an eighth of an impact at the working overlap resolves.
    const double impact = setup.laws.impact_time(specimen.working_overlap(setup.laws, stress),
                                                 specimen.density * volume_of_size(specimen.smallest_diameter) / 2,
                                                 specimen.typical_law(setup.laws));
    const double own_step = setup.laws.hard() ? 0.007 * specimen.grain_time(stress) : impact / 8;
    const double step = spec.run.step.value_or(own_step);
    const double duration = duration_of(stage, specimen, stress, height);
    result.duration += duration;
    result.steps += duration / step;
    if (setup.preparation && &stage == &spec.stages.front())
      result.steps += 60 * specimen.inertial_time(stress) / own_step;
    result.step = std::min(result.step, step);
  }
}

// A run that goes by steps records at most once in each, and one that goes by events as often as it is asked to.
void estimate_output(const Case& spec, const Setup& setup, Estimate& result) {
  const bool by_events = spec.mechanism_alone && setup.mechanism->settings.integrator != Integrator::moreau_jean;
  if (result.steps > limits::steps) {
    throw InputError(
        fmt::format("The run would take about {:.1g} steps of {:.2g} s, and the most is {:g}. Check the units of the "
                    "sizes, stiffnesses, densities, rates and times.",
                    result.steps, result.step, limits::steps));
  }
  const double most = by_events ? HUGE_VAL : result.steps + 1;
  const OutputSpec& output = spec.output;
  const double rows = output.history_every ? std::min(result.duration / *output.history_every, most) : 0;
  const double frames = std::min(output.frame_rate ? result.duration * *output.frame_rate : output.frames, most);
  if (rows > limits::rows) {
    throw InputError(
        fmt::format("output.history_every asks for {:.2g} rows, and at most {:g} are written. Give a longer time.",
                    rows, limits::rows));
  }
  if (frames > limits::frames) {
    throw InputError(fmt::format("output.frame_rate asks for {:.2g} frames, and at most {:g} are written. Lower it.",
                                 frames, limits::frames));
  }
  // These err downwards, so that no run that fits is refused. A checkpoint lies beside the last while it is written.
  constexpr double a_number = 6;
  constexpr double a_frame = 1e4;
  constexpr double a_grain_in_a_frame = 100;
  constexpr double a_grain_in_a_checkpoint = 500;
  const auto grains = static_cast<double>(result.grains);
  const bool may_end_early = spec.run.steady || std::ranges::any_of(spec.stages, [](const StageSpec& stage) {
                               return stage.until || stage.as<CyclicSpec>() != nullptr;
                             });
  const double recorded = rows * a_number * static_cast<double>(history_columns(spec).size()) +
                          frames * (a_frame + a_grain_in_a_frame * grains);
  result.disk_bytes =
      (may_end_early ? 0 : recorded) + (output.checkpoint_every > 0 ? 2 * a_grain_in_a_checkpoint * grains : 0);
}

}  // namespace

double field_bytes(std::span<const SharedShape> shapes) {
  double bytes = 0;
  for (const SharedShape& shape : shapes) bytes += shape->needs_field() ? 1.9 / std::pow(shape->tolerance(), 3) : 0;
  return bytes;
}

Estimate estimate(const Case& spec, Setup setup) {
  Estimate result{.grains = setup.grains,
                  .bodies = std::ssize(setup.bodies) + std::ssize(spec.solids) + std::ssize(spec.eulerians),
                  .duration = spec.run.duration,
                  .bytes = bytes_for(spec, setup),
                  .warnings = setup.notes};
  if (spec.mechanism_alone) {
    estimate_mechanism(spec, setup, result);
  } else if (spec.stages.empty()) {
    estimate_scene(spec, setup, result);
  } else {
    estimate_test(spec, setup, result);
  }
  estimate_output(spec, setup, result);
  return result;
}

}  // namespace riprap
