#include "geometry/prominent_corners.hpp"

#include <numeric>

#include "geometry/point_cells.hpp"

namespace riprap {
namespace {

// From the sharpest on, keeps each vertex that stands out by over `height` from those kept around it, as seen along its
// own normal or that of one of its triangles.
std::vector<std::int32_t> prominent(const TriangleMesh& mesh, double height) {
  std::vector<std::vector<Vec3>> normals(mesh.vertices.size());
  std::vector<double> angles(mesh.vertices.size());  // a whole turn less the curvature
  for (const auto& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      const Vec3 u = mesh.vertices[triangle[(i + 1) % 3]] - mesh.vertices[triangle[i]];
      const Vec3 v = mesh.vertices[triangle[(i + 2) % 3]] - mesh.vertices[triangle[i]];
      normals[triangle[i]].push_back(normalized(cross(u, v)));
      angles[triangle[i]] += std::atan2(norm(cross(u, v)), dot(u, v));
    }
  }
  std::vector<std::int32_t> vertices(mesh.vertices.size());
  std::iota(vertices.begin(), vertices.end(), 0);
  std::ranges::stable_sort(vertices, {}, [&](std::int32_t vertex) { return angles[vertex]; });
  PointCells cells(0.12);
  std::vector<std::int32_t> kept;
  for (const std::int32_t vertex : vertices) {
    const Vec3& p = mesh.vertices[vertex];
    const auto is_covered = [&](const Vec3& normal) {
      return cells.any_near(p, [&](const Vec3& q) { return dot(p - q, normal) <= height * norm(normal); });
    };
    const std::vector<Vec3>& own = normals[vertex];
    if (own.empty()) continue;
    if (is_covered(std::accumulate(own.begin(), own.end(), Vec3{})) && std::ranges::all_of(own, is_covered)) continue;
    kept.push_back(vertex);
    cells.add(p);
  }
  return kept;
}

}  // namespace

ProminentCorners::ProminentCorners(const TriangleMesh& mesh, double height)
    : vertices_(prominent(mesh, height)), starts_(mesh.vertices.size() + 1), neighbours_(3 * mesh.triangles.size()) {
  for (const std::int32_t vertex : vertices_) corners_.push_back(mesh.vertices[vertex]);
  tree_ = point_tree(corners_);
  // In a closed mesh, each neighbour follows a vertex in one of its triangles.
  for (const auto& triangle : mesh.triangles) {
    for (const std::int32_t vertex : triangle) ++starts_[vertex];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const auto& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) neighbours_[--starts_[triangle[i]]] = triangle[(i + 1) % 3];
  }
  ProminentView::operator=({corners_, tree_, vertices_, mesh.vertices, starts_, neighbours_});
}

}  // namespace riprap
