#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lab/laboratory.hpp"

namespace riprap {

// The mean of the values within `half_width` of each place. Places ascend. At the ends the window keeps its width.
std::vector<double> smoothed(std::span<const double> places, std::span<const double> values, double half_width);

// Half the width of the window of axial strain that a shear stage is smoothed over.
inline double smoothing_for(double total_strain) { return std::min(0.0025, total_strain / 20); }

// Angles are in radians.
struct ShearResults {
  double peak_friction_angle = 0;
  double peak_axial_strain = 0;
  double final_friction_angle = 0;
  double peak_dilation_angle = 0;
  std::optional<double> small_strain_modulus;  // the secant to 0.1% axial strain
};

// From two or more readings of a shear, in order.
ShearResults shear_results(std::span<const Reading> readings);

}  // namespace riprap
