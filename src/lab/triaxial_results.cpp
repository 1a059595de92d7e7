#include "lab/triaxial_results.hpp"

#include <fmt/core.h>

#include "lab/cell.hpp"
#include "lab/rising.hpp"
#include "lab/smoothing.hpp"
#include "lab/stage.hpp"

namespace riprap {
namespace {

std::vector<double> strains_of(std::span<const Readout> readouts) {
  std::vector<double> strains;
  strains.reserve(readouts.size());
  for (const Readout& readout : readouts) strains.push_back(readout.strain);
  return strains;
}

std::vector<double> column_of(std::span<const Readout> readouts, std::string_view name) {
  std::vector<double> values;
  values.reserve(readouts.size());
  for (const Readout& readout : readouts) values.push_back(readout[name]);
  return values;
}

void add_peak_stresses(StageResults& results, std::span<const Readout> readouts, std::size_t peak) {
  const auto at_peak = [&](std::string_view name) { return smoothed_column(readouts, name)[peak]; };
  const bool shears = std::ranges::count(readouts.front().columns, "stress_xz", &Readout::Column::name) > 0;
  const auto [major, middle, minor] = principal_stresses(
      {{at_peak("stress_xx"), at_peak("stress_yy"), at_peak("stress_zz")}, shears ? at_peak("stress_xz") : 0});
  results.figures.insert({{"peak_major_stress", major},
                          {"peak_intermediate_stress", middle},
                          {"peak_minor_stress", minor},
                          {"b", major > minor ? (middle - minor) / (major - minor) : 0}});
}

}  // namespace

std::vector<double> smoothed_column(std::span<const Readout> readouts, std::string_view name) {
  return smoothed(strains_of(readouts), column_of(readouts, name), smoothing_for(readouts.back().strain));
}

StageResults strength_results(std::span<const Readout> readouts, double undrained_from) {
  const std::vector<double> pressures = smoothed_column(readouts, "p");
  const std::vector<double> angles = smoothed_column(readouts, "friction_angle_deg");
  StageResults results{{{"final_volumetric_strain", readouts.back()["volumetric_strain"]},
                        {"peak_deviator_stress", std::ranges::max(smoothed_column(readouts, "q"))},
                        {"final_mean_stress", pressures.back()}}};
  // Without stress there is no angle to measure.
  const auto bears = [&](std::size_t index) { return pressures[index] > liquefied * undrained_from; };
  std::optional<std::size_t> peak;
  std::optional<std::size_t> loosened;
  for (std::size_t index = 0; index < readouts.size(); ++index) {
    if (bears(index) && (!peak || angles[index] > angles[*peak])) peak = index;
    if (!bears(index) && !loosened) loosened = index;
  }
  if (peak) {
    results.figures.insert(
        {{"peak_friction_angle_deg", angles[*peak]}, {"peak_axial_strain", readouts[*peak]["axial_strain"]}});
    add_peak_stresses(results, readouts, *peak);
    if (!loosened && still_rising(strains_of(readouts), angles)) results.notes.emplace_back(still_rising_note);
    results.headline = {
        fmt::format("peak friction angle {:.1f}° at {:.1f}% strain", angles[*peak], 100 * readouts[*peak].strain)};
  }
  if (bears(readouts.size() - 1)) {
    results.figures["final_friction_angle_deg"] = angles.back();
    results.headline.back() += fmt::format(", and {:.1f}° at the end", angles.back());
  }
  if (undrained_from == 0) return results;

  results.figures["final_pore_pressure"] = smoothed_column(readouts, "pore_pressure").back();
  results.headline.push_back(fmt::format("the effective mean stress ends at {:.3g} kPa", pressures.back() / 1e3));
  if (loosened) {
    const double strain = readouts[*loosened].strain;
    results.figures["liquefaction_strain"] = strain;
    results.headline.push_back(strain > 0 ? fmt::format("it liquefies at {:.1f}% strain", 100 * strain)
                                          : "it starts liquefied");
    results.notes.emplace_back("While a specimen is liquefied its stresses depend on the rate, however slow that is.");
  }
  return results;
}

// A slope is noisier than a value, so it is taken over twice the window.
std::optional<double> peak_dilatancy(std::span<const Readout> readouts) {
  std::vector<double> swellings = column_of(readouts, "volumetric_strain");
  for (double& value : swellings) value = -value;
  const double slope = steepest_slope(strains_of(readouts), swellings, 2 * smoothing_for(readouts.back().strain));
  return std::isfinite(slope) ? std::optional(std::max(slope, -1.0)) : std::nullopt;
}

void add_dilation_angle(StageResults& results, double angle) {
  results.figures["peak_dilation_angle_deg"] = degrees(angle);
  results.headline.push_back(fmt::format("peak dilation angle {:.1f}°", degrees(angle)));
}

}  // namespace riprap
