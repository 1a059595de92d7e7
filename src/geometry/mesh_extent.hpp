#pragma once

#include <limits>

#include "geometry/mesh.hpp"

namespace riprap {

// The box, along the axes, around some points.
struct MeshExtent {
  static constexpr double far = std::numeric_limits<double>::infinity();
  Vec3 low{far, far, far};
  Vec3 high{-far, -far, -far};

  void include(const Vec3& point) {
    low = lesser(low, point);
    high = greater(high, point);
  }
};

// Vertices that no triangle uses do not count.
inline MeshExtent extent_of(const TriangleMesh& mesh) {
  MeshExtent extent;
  for (const auto& triangle : mesh.triangles) {
    for (const auto corner : triangle) {
      extent.include(mesh.vertices[corner]);
    }
  }
  return extent;
}

}  // namespace riprap
