#pragma once

#include <vector>

#include "geometry/field_view.hpp"
#include "geometry/mesh.hpp"

namespace riprap {

// The vertices at which a solid can first touch a plane: not those inside a flat face or a straight edge.
std::vector<Vec3> corners_of(const TriangleMesh& mesh);

// Points on the zero level of a mesh's field, no two closer than `spacing` and none missing where there is room for
// one. Sharp corners are taken first, then sharp edges.
std::vector<Vec3> surface_samples(const TriangleMesh& mesh, const FieldView& field, double spacing);

}  // namespace riprap
