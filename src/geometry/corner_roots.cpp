#include "geometry/corner_roots.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace riprap {
namespace {

// Weighted by angle, so that it does not depend on how the faces are cut into triangles.
Vec3 outward_at(const TriangleTree& triangles, const Vec3& vertex) {
  Vec3 sum;
  triangles.near(vertex, 0.0, [&](const TriangleTree::Face& face) {
    const std::array corners{face.corners.a, face.corners.b, face.corners.c};
    for (int i = 0; i < 3; ++i) {
      if (corners[i] != vertex) continue;
      const Vec3 next = corners[(i + 1) % 3] - vertex;
      const Vec3 last = corners[(i + 2) % 3] - vertex;
      sum += std::atan2(norm(cross(next, last)), dot(next, last)) * normalized(cross(next, last));
    }
  });
  return sum / std::max(norm(sum), 1e-12);
}

}  // namespace

CornerRoots::CornerRoots(const TriangleTree& triangles, const std::vector<Vec3>& corners) {
  constexpr double clear = 1e-6;  // of the corner's own faces
  for (const Vec3& corner : corners) {
    const Vec3 inward = -outward_at(triangles, corner);
    const Vec3 start = corner + clear * inward;
    const Vec3 inner = start + (std::min(triangles.first_cut(start, start + inward), 1.0) / 2) * inward;
    const bool in_sight = triangles.first_cut(start, {}) > 1 && triangles.first_cut(inner, {}) > 1;
    roots_.push_back({inner, in_sight ? Vec3{} : inner});
    all_reach_centre = all_reach_centre && in_sight;
  }
  roots = roots_;
}

}  // namespace riprap
