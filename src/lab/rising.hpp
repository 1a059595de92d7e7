#pragma once

#include <algorithm>
#include <span>

namespace riprap {

// Whether a friction angle's peak is only where its test ends: in the last twentieth, and more than a degree or a tenth
// above all of the first three quarters. A loose soil's plateau is not that. The angles are smoothed, and in degrees.
inline bool still_rising(std::span<const double> places, std::span<const double> angles) {
  const auto peak = std::ranges::max_element(angles);
  if (peak == angles.end() || places[peak - angles.begin()] < 0.95 * places.back()) return false;
  double earlier = 0;
  for (std::size_t i = 0; i < angles.size() && places[i] <= 0.75 * places.back(); ++i)
    earlier = std::max(earlier, angles[i]);
  return *peak - earlier > std::min(1.0, 0.1 * *peak);
}

inline constexpr const char* still_rising_note =
    "The friction angle was still rising when the shear ended, so its peak is less than the strength. Shear further.";

}  // namespace riprap
