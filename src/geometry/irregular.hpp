#pragma once

#include "core/random.hpp"
#include "geometry/mesh.hpp"
#include "geometry/shape_spec.hpp"

namespace riprap {

// A closed, sand-like grain of 1,280 triangles, centred, with the volume of a sphere of unit diameter. Grains scatter
// about the spec's elongation, flatness and convexity, which are the medians of a batch.
// Throws an InputError for values out of reach.
TriangleMesh irregular_grain(const IrregularSpec& spec, Random& random);

}  // namespace riprap
