#pragma once

#include <cstdint>

namespace riprap {

enum class ShapeKind : std::uint8_t { point, sphere, solid, surface, plane };

// How far apart the points lie that look for contact between two solids, over the size.
inline constexpr double sample_spacing = 0.06;

}  // namespace riprap
