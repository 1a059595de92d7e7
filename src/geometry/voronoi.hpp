#pragma once

#include <vector>

#include "core/random.hpp"
#include "geometry/shape_spec.hpp"

namespace riprap {

// The corners of each variant, scaled to unit size about its centre of mass.
std::vector<std::vector<Vec3>> voronoi_cells(const VoronoiSpec& spec, Random& random);

}  // namespace riprap
