#pragma once

#include <algorithm>

#include "support/convex_shapes.hpp"

// Brute-force gaps between convex meshes, from their triangles alone.

namespace riprap::testing {

inline TriangleMesh in_world(const Placed& body) {
  TriangleMesh mesh = body.shape->mesh();
  for (Vec3& vertex : mesh.vertices) vertex = body.position + body.size * rotate(body.orientation, vertex);
  return mesh;
}

inline std::vector<std::pair<Vec3, Vec3>> edges_of(const TriangleMesh& mesh) {
  std::vector<std::pair<Vec3, Vec3>> edges;
  for (const auto& t : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      if (t[i] < t[(i + 1) % 3]) edges.emplace_back(mesh.vertices[t[i]], mesh.vertices[t[(i + 1) % 3]]);
    }
  }
  return edges;
}

inline double gap_along(const TriangleMesh& a, const TriangleMesh& b, const Vec3& normal) {
  double top = -HUGE_VAL;
  double bottom = HUGE_VAL;
  for (const Vec3& p : a.vertices) top = std::max(top, dot(normal, p));
  for (const Vec3& p : b.vertices) bottom = std::min(bottom, dot(normal, p));
  return bottom - top;
}

// The widest gap along any axis that a pair of features gives: the distance, or less the depth of an overlap.
inline double true_gap(const TriangleMesh& a, const TriangleMesh& b) {
  double best = -HUGE_VAL;
  const auto consider = [&](const Vec3& axis) {
    if (norm(axis) < 1e-12) return;
    best = std::max({best, gap_along(a, b, normalized(axis)), gap_along(a, b, -normalized(axis))});
  };
  for (const auto& [one, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    const std::vector<Vec3>& v = one->vertices;
    for (const auto& t : one->triangles) consider(cross(v[t[1]] - v[t[0]], v[t[2]] - v[t[0]]));
    for (const auto& [from, to] : edges_of(*one)) {
      for (const Vec3& p : other->vertices) {
        if (const Vec3 offset = nearest_on_segment(from, to, p) - p; norm(offset) < 0.3) consider(offset);
      }
    }
  }
  const auto others = edges_of(b);
  for (const auto& [p, q] : edges_of(a)) {
    for (const auto& [r, s] : others) consider(cross(q - p, s - r));
  }
  return best;
}

// As short a reach as a world ever asks for.
inline constexpr Effort close_look{.reach = 0.003, .precision = 2e-6};

// In the world's axes and lengths.
inline Manifold touch(const Placed& a, const Placed& b, const Effort& effort = close_look,
                      const Manifold& earlier = {}) {
  Manifold manifold = ShapePair(a, b).search(earlier, effort);
  for (ContactPoint& point : manifold.points) {
    point = {a.position + a.size * rotate(a.orientation, point.position), rotate(a.orientation, point.normal),
             a.size * point.gap, point.support};
  }
  manifold.clearance *= a.size;
  return manifold;
}

inline double gap_of(const Manifold& manifold) {
  return manifold.count > 0 ? manifold.points[manifold.deepest()].gap : manifold.clearance;
}

// Brings `a` up to `b` from a direction, until they are `gap` apart.
inline void bring_up(Placed& a, const Placed& b, const Vec3& from, double gap) {
  a.position = b.position + 2 * (a.size + b.size) * from;
  for (int round = 0; round < 12; ++round) {
    const Manifold manifold = touch(a, b, {.reach = 100});
    const ContactPoint& point = manifold.points[manifold.deepest()];
    a.position += (point.gap - gap) * point.normal;
  }
}

}  // namespace riprap::testing
