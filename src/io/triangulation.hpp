#pragma once

#include "geometry/mesh.hpp"
#include "io/mesh_formats.hpp"

namespace riprap {

// Cuts every face into triangles, concave ones included. Lines and points are left out.
TriangleMesh triangulated(const Polygons& polygons);

}  // namespace riprap
