#pragma once

#include "geometry/mesh.hpp"

namespace riprap {

// 20 * 4^subdivisions triangles, with their vertices on the unit sphere.
TriangleMesh icosphere(int subdivisions);

// Twelve triangles, centred; `size` holds the full edges.
TriangleMesh box_mesh(const Vec3& size);

// The same surface, with each triangle cut into four. The old vertices keep their numbers.
TriangleMesh subdivided(const TriangleMesh& mesh);

}  // namespace riprap
