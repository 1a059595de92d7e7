#include "lab/direct_shear_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "lab/rising.hpp"
#include "lab/smoothing.hpp"

namespace riprap {
namespace {

// Half widths, in bins.
constexpr double peak_window = 4.5;
constexpr double slope_window = 50;

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

ShearTrace::ShearTrace(double diameter, double displacement)
    : bin_width_(std::min(diameter / 1000, displacement / 200)) {}

void ShearTrace::add(double step, double displacement, double shear_stress, double plane_stress, double rise) {
  if (displacement >= bin_end_ || bins_.empty()) {
    bins_.emplace_back();
    bin_end_ = bin_width_ * (std::floor(displacement / bin_width_) + 1);
  }
  Bin& bin = bins_.back();
  bin.time += step;
  bin.displacement += step * displacement;
  bin.shear_stress += step * shear_stress;
  bin.plane_stress += step * plane_stress;
  bin.rise += step * rise;
}

void ShearTrace::Bin::keep(State& state) {
  state("time", time);
  state("displacement", displacement);
  state("shear_stress", shear_stress);
  state("plane_stress", plane_stress);
  state("rise", rise);
}

void ShearTrace::keep(State& state) {
  state("bin_end", bin_end_);
  state("bins", bins_);
}

StageResults ShearTrace::results(double normal_stress, std::span<const Readout> readouts) const {
  if (bins_.size() < 2) return {};
  std::vector<double> places;
  std::vector<double> stresses;
  std::vector<double> loads;
  std::vector<double> rises;
  for (const Bin& bin : bins_) {
    places.push_back(bin.displacement / bin.time);
    stresses.push_back(bin.shear_stress / bin.time);
    loads.push_back(bin.plane_stress / bin.time);
    rises.push_back(bin.rise / bin.time);
  }
  // A median follows a brittle peak as closely as a mean does, and ignores the blow when a layer lands.
  const std::vector<double> medians = running_medians(places, stresses, peak_window * bin_width_);
  const auto peak = std::ranges::max_element(medians);
  const double peak_place = places[peak - medians.begin()];
  const auto last_tenth = std::ranges::lower_bound(places, 0.9 * places.back()) - places.begin();
  const double peak_angle = degrees(std::atan(*peak / normal_stress));
  const double final_stress = mean_of(std::span(stresses).subspan(last_tenth));
  const double final_angle = degrees(std::atan(final_stress / normal_stress));
  const double peak_load = running_medians(places, loads, peak_window * bin_width_)[peak - medians.begin()];
  const double peak_on_plane = degrees(std::atan2(*peak, peak_load));
  const double final_on_plane = degrees(std::atan2(final_stress, mean_of(std::span(loads).subspan(last_tenth))));
  const double dilation = degrees(std::atan(steepest_slope(places, rises, slope_window * bin_width_)));
  const double final_rise = readouts.back()["vertical_displacement"];
  StageResults found{{{"normal_stress", normal_stress},
                      {"peak_shear_stress", *peak},
                      {"peak_shear_displacement", peak_place},
                      {"peak_friction_angle_deg", peak_angle},
                      {"final_friction_angle_deg", final_angle},
                      {"peak_plane_friction_angle_deg", peak_on_plane},
                      {"final_plane_friction_angle_deg", final_on_plane},
                      {"peak_dilation_angle_deg", dilation},
                      {"max_vertical_displacement", std::max({0.0, final_rise, std::ranges::max(rises)})},
                      {"final_vertical_displacement", final_rise},
                      {"final_band_rotation_deg", readouts.back()["band_rotation_deg"]}},
                     {fmt::format("peak friction angle {:.1f}° after {:.3g} mm, and {:.1f}° at the end", peak_angle,
                                  1e3 * peak_place, final_angle),
                      fmt::format("peak dilation angle {:.1f}°; the plate ends {:.3g} mm {}", dilation,
                                  1e3 * std::abs(final_rise), final_rise < 0 ? "lower" : "higher")}};
  std::vector<double> angles = medians;
  for (double& angle : angles) angle = degrees(std::atan(angle / normal_stress));
  if (still_rising(places, angles)) found.notes.emplace_back(still_rising_note);
  if (std::abs(peak_load / normal_stress - 1) > 0.1) {
    found.notes.push_back(fmt::format(
        "At the peak, friction on the walls or the soil's own weight made the load across the shear plane {:.2g} times "
        "the plate's. By that load the friction angle is {:.1f}° at the peak and {:.1f}° at the end. To measure the "
        "soil alone, lower apparatus.wall_friction or raise the stress.",
        peak_load / normal_stress, peak_on_plane, final_on_plane));
  }
  return found;
}

std::optional<Envelope> fit_envelope(std::span<const double> normal_stresses, std::span<const double> shear_stresses) {
  if (normal_stresses.empty() || std::ranges::min(normal_stresses) == std::ranges::max(normal_stresses)) return {};
  const double normal = mean_of(normal_stresses);
  const double shear = mean_of(shear_stresses);
  double covariance = 0;
  double variance = 0;
  for (std::size_t i = 0; i < normal_stresses.size(); ++i) {
    covariance += (normal_stresses[i] - normal) * (shear_stresses[i] - shear);
    variance += (normal_stresses[i] - normal) * (normal_stresses[i] - normal);
  }
  return Envelope{std::atan(covariance / variance), shear - covariance / variance * normal};
}

}  // namespace riprap
