#pragma once

#include <filesystem>
#include <vector>

#include "core/vector.hpp"

namespace riprap {

struct PackedSphere {
  Vec3 position;
  double radius = 0;
};

// Reads a table with the columns x, y, z and a radius or a diameter, into metres.
// Throws an InputError that names the file, the line and the value.
std::vector<PackedSphere> read_packing(const std::filesystem::path& path, double metres_per_unit);

}  // namespace riprap
