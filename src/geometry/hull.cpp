#include "geometry/hull.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>

extern "C" {
#include <libqhull_r/qhull_ra.h>
}

#include "core/error.hpp"
#include "geometry/mesh_extent.hpp"

namespace riprap {
namespace {

void read_faces(qhT* qh, const std::vector<int>& corner_of_point, Hull& hull) {
  for (facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
    setT* ring = qh_facet3vertex(qh, facet);
    std::vector<int> face(qh_setsize(qh, ring));
    for (std::size_t i = 0; i < face.size(); ++i) {
      face[i] = corner_of_point[qh_pointid(qh, SETelemt_(ring, i, vertexT)->point)];
    }
    qh_settempfree(qh, &ring);
    const Vec3 outward{facet->normal[0], facet->normal[1], facet->normal[2]};
    if (dot(area_vector(hull, face), outward) < 0) std::ranges::reverse(face);
    hull.faces.push_back(std::move(face));
  }
}

}  // namespace

Vec3 area_vector(const Hull& hull, const std::vector<int>& face) {
  Vec3 sum;
  const Vec3& hub = hull.corners[face[0]];
  for (std::size_t i = 2; i < face.size(); ++i)
    sum += cross(hull.corners[face[i - 1]] - hub, hull.corners[face[i]] - hub);
  return sum;
}

TriangleMesh triangulated(const Hull& hull) {
  TriangleMesh mesh{hull.corners, {}};
  for (const std::vector<int>& face : hull.faces) {
    for (std::size_t i = 2; i < face.size(); ++i) mesh.triangles.push_back({face[0], face[i - 1], face[i]});
  }
  return mesh;
}

Hull convex_hull(const std::vector<Vec3>& points, double flatness) {
  MeshExtent extent;
  for (const Vec3& point : points) {
    extent.include(point);
  }
  const double size = norm(extent.high - extent.low);
  if (points.size() < 4 || size == 0) throw InputError("the shape is too flat to have a convex hull");
  std::vector<coordT> coordinates;
  for (const Vec3& point : points) {
    const Vec3 scaled = (point - extent.low) / size;
    coordinates.insert(coordinates.end(), {scaled.x, scaled.y, scaled.z});
  }

  // Qhull explains itself at length on any stream that it is given, and on the standard one otherwise.
  const std::unique_ptr<FILE, int (*)(FILE*)> quiet(std::fopen("/dev/null", "w"), &std::fclose);
  const auto state = std::make_unique<qhT>();
  qhT* qh = state.get();
  qh_zero(qh, quiet.get());
  std::string command = "qhull Q12";  // Q12 tolerates the nearly coplanar faces of rounded coordinates
  if (flatness > 0) command += fmt::format(" C-{:.3e}", flatness);
  const int status = qh_new_qhull(qh, 3, static_cast<int>(points.size()), coordinates.data(), False, command.data(),
                                  nullptr, quiet.get());
  Hull hull;
  if (status == 0 && qh->num_facets > 0) {
    qh_getarea(qh, qh->facet_list);
    hull.volume = qh->totvol * size * size * size;
    std::vector<int> corner_of_point(points.size());
    for (const vertexT* vertex = qh->vertex_list; vertex->next != nullptr; vertex = vertex->next) {
      const int point = qh_pointid(qh, vertex->point);
      corner_of_point[point] = static_cast<int>(hull.corners.size());
      hull.corners.push_back(points[point]);
    }
    if (flatness > 0) read_faces(qh, corner_of_point, hull);
  }
  int blocks_left = 0;
  int bytes_left = 0;
  qh_freeqhull(qh, False);
  qh_memfreeshort(qh, &blocks_left, &bytes_left);
  if (hull.corners.empty()) {
    throw InputError("the shape is too flat to have a convex hull");
  }
  return hull;
}

}  // namespace riprap
