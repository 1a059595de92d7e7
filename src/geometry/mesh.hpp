#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/vector.hpp"

namespace riprap {

// Triangles that share their vertices. Those of a solid run anticlockwise seen from outside.
struct TriangleMesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<std::int32_t, 3>> triangles;
};

}  // namespace riprap
