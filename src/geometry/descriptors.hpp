#pragma once

#include "geometry/mass_properties.hpp"

namespace riprap {

// The full axes of the ellipsoid that has a solid's volume and the same ratios of its principal moments.
struct AxisLengths {
  double longest = 0;
  double middle = 0;
  double shortest = 0;

  [[nodiscard]] double elongation() const { return middle / longest; }
  [[nodiscard]] double flatness() const { return shortest / middle; }
};

AxisLengths axis_lengths(const MassProperties& mass);

// The same lengths, in the order of the principal axes.
Vec3 principal_lengths(const MassProperties& mass);

// The diameter of the sphere of this volume.
inline double equal_volume_diameter(double volume) { return std::cbrt(6 * volume / pi); }

// A closed mesh's volume over that of its convex hull.
double convexity(const TriangleMesh& mesh);

// The side of the smallest square hole that a closed mesh passes in a straight line, to about 1%.
double sieve_size(const TriangleMesh& mesh);

}  // namespace riprap
