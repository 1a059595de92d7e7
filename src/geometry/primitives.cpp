#include "geometry/primitives.hpp"

#include <algorithm>
#include <map>
#include <numbers>

namespace riprap {
namespace {

// The corners of three golden rectangles. Its faces are the triples that are mutually nearest.
TriangleMesh icosahedron() {
  TriangleMesh mesh;
  for (const double narrow : {-1.0, 1.0}) {
    for (const double wide : {-std::numbers::phi, std::numbers::phi}) {
      for (const Vec3& corner : {Vec3{0, narrow, wide}, Vec3{narrow, wide, 0}, Vec3{wide, 0, narrow}}) {
        mesh.vertices.push_back(normalized(corner));
      }
    }
  }
  const auto& at = mesh.vertices;
  for (std::int32_t a = 0; a < 12; ++a) {
    for (std::int32_t b = a + 1; b < 12; ++b) {
      for (std::int32_t c = a + 1; c < 12; ++c) {
        if (std::min({dot(at[a], at[b]), dot(at[b], at[c]), dot(at[c], at[a])}) > 0 &&
            dot(at[a], cross(at[b], at[c])) > 0.1) {
          mesh.triangles.push_back({a, b, c});
        }
      }
    }
  }
  return mesh;
}

}  // namespace

TriangleMesh icosphere(int subdivisions) {
  TriangleMesh mesh = icosahedron();
  for (int level = 0; level < subdivisions; ++level) {
    mesh = subdivided(mesh);
    for (Vec3& vertex : mesh.vertices) {
      vertex = normalized(vertex);
    }
  }
  return mesh;
}

TriangleMesh box_mesh(const Vec3& size) {
  TriangleMesh mesh;
  for (const double z : {-0.5, 0.5}) {
    for (const double y : {-0.5, 0.5}) {
      for (const double x : {-0.5, 0.5}) {
        mesh.vertices.push_back(times(size, {x, y, z}));
      }
    }
  }
  mesh.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                    {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
  return mesh;
}

TriangleMesh subdivided(const TriangleMesh& mesh) {
  TriangleMesh finer{.vertices = mesh.vertices};
  std::map<std::pair<std::int32_t, std::int32_t>, std::int32_t> midpoints;
  const auto midpoint = [&](std::int32_t a, std::int32_t b) {
    const auto [entry, is_new] =
        midpoints.try_emplace(std::minmax(a, b), static_cast<std::int32_t>(finer.vertices.size()));
    if (is_new) {
      finer.vertices.push_back(0.5 * (mesh.vertices[a] + mesh.vertices[b]));
    }
    return entry->second;
  };
  for (const auto& [a, b, c] : mesh.triangles) {
    const std::int32_t ab = midpoint(a, b);
    const std::int32_t bc = midpoint(b, c);
    const std::int32_t ca = midpoint(c, a);
    finer.triangles.insert(finer.triangles.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
  }
  return finer;
}

}  // namespace riprap
