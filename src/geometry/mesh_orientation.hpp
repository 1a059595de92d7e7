#pragma once

#include "geometry/mesh_repair.hpp"

namespace riprap {

// Turns the triangles of a welded mesh to agree with their neighbours and to face out of the solid, and notes its
// edges, its pieces and whether it is closed. A piece thinner than `tolerance` holds no volume.
void orient(TriangleMesh& mesh, double tolerance, MeshDefects& defects);

}  // namespace riprap
