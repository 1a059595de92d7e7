#pragma once

#include "core/rotation.hpp"
#include "geometry/mesh.hpp"

namespace riprap {

struct MassProperties {
  double volume = 0;
  double area = 0;
  Vec3 centroid;
  Vec3 principal_inertia;  // at density 1, about the centroid and the axes of `axes`; not sorted
  Quat axes;               // from the principal frame to the mesh's frame
};

// Exact for a closed mesh that faces outward. Of an open one, only the area means anything.
// Where equal moments leave a choice, the axes stay as near as they can to the mesh's own.
MassProperties mass_properties(const TriangleMesh& mesh);

}  // namespace riprap
