#include "geometry/hull.hpp"

#include <cstdio>
#include <memory>
#include <string>

extern "C" {
#include <libqhull_r/qhull_ra.h>
}

#include "core/error.hpp"
#include "geometry/mesh_extent.hpp"

namespace riprap {

Hull convex_hull(const std::vector<Vec3>& points) {
  MeshExtent extent;
  for (const Vec3& point : points) {
    extent.include(point);
  }
  const double size = norm(extent.high - extent.low);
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
  const int status = qh_new_qhull(qh, 3, static_cast<int>(points.size()), coordinates.data(), False, command.data(),
                                  nullptr, quiet.get());
  Hull hull;
  if (status == 0 && qh->num_facets > 0) {
    qh_getarea(qh, qh->facet_list);
    hull.volume = qh->totvol * size * size * size;
    for (const vertexT* vertex = qh->vertex_list; vertex->next != nullptr; vertex = vertex->next) {
      hull.corners.push_back(points[qh_pointid(qh, vertex->point)]);
    }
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
