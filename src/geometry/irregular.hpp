#pragma once

#include "core/random.hpp"
#include "geometry/mesh.hpp"
#include "geometry/shape_spec.hpp"

namespace riprap {

// A closed, sand-like grain of 1,280 triangles, centred, with the volume of a sphere of unit diameter. Grains scatter
// about the spec's elongation, flatness and convexity, which are the medians of a batch.
// Throws an InputError for values out of reach.
TriangleMesh irregular_grain(const IrregularSpec& spec, Random& random);

// `spec.variants` such grains, with their scatter centred so that even a few have the medians asked for. A batch of
// one has exactly the spec's values.
std::vector<TriangleMesh> irregular_grains(const IrregularSpec& spec, Random& random);

// Throws the InputError that either would.
void check_reachable(const IrregularSpec& spec);

}  // namespace riprap
