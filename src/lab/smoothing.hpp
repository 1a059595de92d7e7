#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace riprap {

// These look at the values within `half_width` of each place. Places ascend. At the ends the window keeps its width.
std::vector<double> smoothed(std::span<const double> places, std::span<const double> values, double half_width);
std::vector<double> running_medians(std::span<const double> places, std::span<const double> values, double half_width);
// The greatest rise over run from one end of a window to the other.
double steepest_slope(std::span<const double> places, std::span<const double> values, double half_width);

// Half the width of the window of strain that a loading stage is smoothed over.
inline double smoothing_for(double total_strain) { return std::min(0.0025, total_strain / 20); }

}  // namespace riprap
