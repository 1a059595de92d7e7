#include "lab/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace riprap {
namespace {

std::pair<std::size_t, std::size_t> window_at(std::span<const double> places, std::size_t index, double half_width) {
  const double centre = std::max(std::min(places[index], places.back() - half_width), places.front() + half_width);
  const auto first = static_cast<std::size_t>(std::ranges::lower_bound(places, centre - half_width) - places.begin());
  const auto last = static_cast<std::size_t>(std::ranges::upper_bound(places, centre + half_width) - places.begin());
  return {std::min(first, index), std::max(last, index + 1)};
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

std::vector<double> running_medians(std::span<const double> places, std::span<const double> values, double half_width) {
  std::vector<double> result;
  std::vector<double> window;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto [first, last] = window_at(places, index, half_width);
    window.assign(values.begin() + first, values.begin() + last);
    const auto middle = window.begin() + (std::ssize(window) - 1) / 2;
    std::ranges::nth_element(window, middle);
    result.push_back(*middle);
  }
  return result;
}

double steepest_slope(std::span<const double> places, std::span<const double> values, double half_width) {
  double slope = -HUGE_VAL;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto [first, last] = window_at(places, index, half_width);
    const double run = places[last - 1] - places[first];
    if (run > 0) slope = std::max(slope, (values[last - 1] - values[first]) / run);
  }
  return slope;
}

}  // namespace riprap
