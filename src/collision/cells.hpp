#pragma once

#include <cstdint>

#include "core/vector.hpp"

// How space and sizes are cut up, to sort bodies and to find their neighbours.

namespace riprap {

RIPRAP_INLINE std::uint64_t cells_in(double length, double per_cell) {
  return static_cast<std::uint64_t>(clamped(length * per_cell, 0.0, 0x1p62));
}

// Classes double in size, with about the usual skin on.
RIPRAP_INLINE std::size_t size_class(double radius, double smallest_radius) {
  const double padded = radius + smallest_radius / 4;
  return padded < 2.5 * smallest_radius ? 0 : static_cast<std::size_t>(::ilogb(padded / (1.25 * smallest_radius)));
}

RIPRAP_INLINE std::uint64_t spread_bits(std::uint64_t x) {
  x &= 0x1fffffU;
  x = (x | x << 32U) & 0x1f00000000ffffULL;
  x = (x | x << 16U) & 0x1f0000ff0000ffULL;
  x = (x | x << 8U) & 0x100f00f00f00f00fULL;
  x = (x | x << 4U) & 0x10c30c30c30c30c3ULL;
  return (x | x << 2U) & 0x1249249249249249ULL;
}

// The place of a point along a Z-order curve through cells of the given size, counted from `low`.
RIPRAP_INLINE std::uint64_t morton_key(const Vec3& p, const Vec3& low, double cell) {
  const Vec3 at = p - low;
  return spread_bits(cells_in(at.x, 1 / cell)) | spread_bits(cells_in(at.y, 1 / cell)) << 1U |
         spread_bits(cells_in(at.z, 1 / cell)) << 2U;
}

// Cells that halve the specimen again and again make compact tiles, unless a stray grain has made it vast.
RIPRAP_INLINE double morton_cell(const Vec3& extent, double smallest_size) {
  return lesser(smallest_size, greater(extent[largest_axis(extent)] * 1.001, smallest_size) / 1024);
}

}  // namespace riprap
