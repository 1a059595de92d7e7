#include "lab/shear_results.hpp"

#include <algorithm>
#include <numeric>

namespace riprap {
namespace {

std::pair<std::size_t, std::size_t> window_at(std::span<const double> places, std::size_t index, double half_width) {
  const double centre = std::max(std::min(places[index], places.back() - half_width), places.front() + half_width);
  const auto first = static_cast<std::size_t>(std::ranges::lower_bound(places, centre - half_width) - places.begin());
  const auto last = static_cast<std::size_t>(std::ranges::upper_bound(places, centre + half_width) - places.begin());
  return {std::min(first, index), std::max(last, index + 1)};
}

std::optional<double> secant_modulus(std::span<const Reading> readings, double strain) {
  const auto after = std::ranges::lower_bound(readings, strain * (1 - 1e-6), {}, &Reading::axial_strain);
  if (after == readings.end() || after == readings.begin()) return std::nullopt;
  const auto deviator = [](const Reading& reading) {
    return reading.stress.z - (reading.stress.x + reading.stress.y) / 2;
  };
  const Reading& before = *(after - 1);
  const double part = (strain - before.axial_strain) / (after->axial_strain - before.axial_strain);
  return (std::lerp(deviator(before), deviator(*after), part) - deviator(readings.front())) / strain;
}

}  // namespace

std::vector<double> smoothed(std::span<const double> places, std::span<const double> values, double half_width) {
  std::vector<double> sums(values.size() + 1);
  std::partial_sum(values.begin(), values.end(), sums.begin() + 1);
  std::vector<double> result;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto [first, last] = window_at(places, index, half_width);
    result.push_back((sums[last] - sums[first]) / static_cast<double>(last - first));
  }
  return result;
}

ShearResults shear_results(std::span<const Reading> readings) {
  std::vector<double> strains;
  std::vector<double> angles;
  for (const Reading& reading : readings) {
    strains.push_back(reading.axial_strain);
    angles.push_back(reading.friction_angle());
  }
  const double half_width = smoothing_for(strains.back());
  angles = smoothed(strains, angles, half_width);
  const auto peak = std::ranges::max_element(angles);

  // A slope is noisier than a value, so it is taken over twice the window.
  double dilatancy = -HUGE_VAL;
  for (std::size_t index = 0; index < readings.size(); ++index) {
    const auto [first, last] = window_at(strains, index, 2 * half_width);
    const double run = strains[last - 1] - strains[first];
    if (run > 0)
      dilatancy = std::max(dilatancy, (readings[first].volumetric_strain - readings[last - 1].volumetric_strain) / run);
  }
  dilatancy = std::max(dilatancy, -1.0);
  return {*peak, strains[peak - angles.begin()], angles.back(), std::asin(dilatancy / (dilatancy + 2)),
          secant_modulus(readings, 1e-3)};
}

}  // namespace riprap
