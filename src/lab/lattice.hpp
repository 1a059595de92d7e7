#pragma once

#include <vector>

#include "lab/specs.hpp"

namespace riprap {

// The spheres' centres: layer by layer from z = 0 up, in rows along x, and as many as fit between the origin and
// `size`.
std::vector<Vec3> lattice_centres(const LatticeSpec& lattice);

}  // namespace riprap
