#include "geometry/mesh_repair.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "geometry/mesh_edges.hpp"
#include "geometry/mesh_extent.hpp"
#include "geometry/mesh_orientation.hpp"

namespace riprap {
namespace {

using Triangle = std::array<std::int32_t, 3>;

// Close vertices are close along any line. An oblique one keeps apart those of flat faces and regular grids.
void weld(TriangleMesh& mesh, const Vec3& origin, double tolerance) {
  const Vec3 line = normalized(Vec3{1, std::sqrt(2.0), pi / 4});
  std::vector<std::pair<double, std::int32_t>> order;
  order.reserve(mesh.vertices.size());
  for (const Vec3& vertex : mesh.vertices) {
    order.emplace_back(dot(vertex - origin, line), static_cast<std::int32_t>(order.size()));
  }
  std::ranges::sort(order);

  std::vector<std::pair<double, std::int32_t>> kept;
  std::vector<std::int32_t> replacement(mesh.vertices.size());
  for (const auto& [along, index] : order) {
    replacement[index] = index;
    for (auto near = kept.rbegin(); near != kept.rend() && along - near->first <= tolerance; ++near) {
      if (norm(mesh.vertices[index] - mesh.vertices[near->second]) <= tolerance) {
        replacement[index] = near->second;
        break;
      }
    }
    if (replacement[index] == index) {
      kept.emplace_back(along, index);
    }
  }
  for (Triangle& triangle : mesh.triangles) {
    for (auto& corner : triangle) {
      corner = replacement[corner];
    }
  }
}

int drop_collapsed(TriangleMesh& mesh) {
  return static_cast<int>(std::erase_if(mesh.triangles, [](const Triangle& corners) {
    return corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
  }));
}

bool every_edge_is_paired(const TriangleMesh& mesh) {
  bool paired = true;
  MeshEdges(mesh).for_each([&](const auto sides) { paired = paired && sides.size() % 2 == 0; });
  return paired;
}

// One copy of a triangle is kept, unless it is a wall between two solids or a fin: then its two faces cancel.
int drop_duplicates(TriangleMesh& mesh) {
  const std::size_t count = mesh.triangles.size();
  std::vector<std::pair<Triangle, std::size_t>> order;
  order.reserve(count);
  for (Triangle corners : mesh.triangles) {
    std::ranges::sort(corners);
    order.emplace_back(corners, order.size());
  }
  std::ranges::sort(order);
  std::vector<int> copies(count);  // noted at the first copy
  for (std::size_t at = 0, first = 0; at < count; ++at) {
    first = order[at].first == order[first].first ? first : at;
    ++copies[order[first].second];
  }

  TriangleMesh single;
  TriangleMesh cancelled;
  for (std::size_t index = 0; index < count; ++index) {
    if (copies[index] > 0) {
      single.triangles.push_back(mesh.triangles[index]);
    }
    if (copies[index] % 2 == 1) {
      cancelled.triangles.push_back(mesh.triangles[index]);
    }
  }
  const bool cancel = cancelled.triangles.size() < single.triangles.size() && !cancelled.triangles.empty() &&
                      !every_edge_is_paired(single) && every_edge_is_paired(cancelled);
  mesh.triangles = std::move(cancel ? cancelled.triangles : single.triangles);
  return static_cast<int>(count - mesh.triangles.size());
}

// The corners, turned so that the longest edge runs from the first to the second.
Triangle longest_edge_first(const TriangleMesh& mesh, Triangle corners) {
  const auto length = [&](int edge) {
    return norm2(mesh.vertices[corners[edge]] - mesh.vertices[corners[(edge + 1) % 3]]);
  };
  std::ranges::rotate(corners, corners.begin() + std::ranges::max({0, 1, 2}, {}, length));
  return corners;
}

bool is_sliver(const TriangleMesh& mesh, const Triangle& triangle, double height) {
  const auto [a, b, c] = longest_edge_first(mesh, triangle);
  const Vec3 base = mesh.vertices[b] - mesh.vertices[a];
  return norm(cross(base, mesh.vertices[c] - mesh.vertices[a])) <= height * norm(base);
}

// A sliver's three corners lie on a line. Dropping it would leave a slit, so the neighbour on its long edge is split at
// its middle corner and the halves take the places of both. Returns whether anything changed.
bool absorb_slivers(TriangleMesh& mesh, double height) {
  const MeshEdges edges(mesh);
  std::vector<bool> changed(mesh.triangles.size());
  for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
    if (changed[index] || !is_sliver(mesh, mesh.triangles[index], height)) {
      continue;
    }
    const auto [a, b, middle] = longest_edge_first(mesh, mesh.triangles[index]);
    const auto sides = edges.between(a, b);
    const std::size_t other = sides.front().triangle + sides.back().triangle - index;
    if (sides.size() == 1) {
      mesh.triangles[index] = {a, a, a};
      changed[index] = true;
    } else if (sides.size() == 2 && !changed[other]) {
      // A longer sliver next door goes first, or the two would swap for ever.
      const Triangle neighbour = longest_edge_first(mesh, mesh.triangles[other]);
      if (is_sliver(mesh, neighbour, height) && (neighbour[2] == a || neighbour[2] == b)) {
        continue;
      }
      mesh.triangles[index] = mesh.triangles[other];
      std::ranges::replace(mesh.triangles[index], a, middle);
      std::ranges::replace(mesh.triangles[other], b, middle);
      changed[index] = changed[other] = true;
    }
  }
  drop_collapsed(mesh);
  return std::ranges::find(changed, true) != changed.end();
}

int remove_slivers(TriangleMesh& mesh, double height) {
  const auto count = [&] {
    return std::ranges::count_if(mesh.triangles, [&](const Triangle& each) { return is_sliver(mesh, each, height); });
  };
  const auto before = count();
  constexpr int most_passes = 64;
  for (int pass = 0; before > 0 && pass < most_passes && absorb_slivers(mesh, height);) {
    ++pass;
  }
  return static_cast<int>(std::max<std::ptrdiff_t>(0, before - count()));
}

void drop_unused_vertices(TriangleMesh& mesh) {
  std::vector<std::int32_t> renumbered(mesh.vertices.size(), -1);
  std::vector<Vec3> used;
  for (Triangle& triangle : mesh.triangles) {
    for (auto& corner : triangle) {
      if (renumbered[corner] < 0) {
        renumbered[corner] = static_cast<std::int32_t>(used.size());
        used.push_back(mesh.vertices[corner]);
      }
      corner = renumbered[corner];
    }
  }
  mesh.vertices = std::move(used);
}

}  // namespace

MeshDefects repair(TriangleMesh& mesh) {
  MeshDefects defects;
  drop_unused_vertices(mesh);
  const MeshExtent extent = extent_of(mesh);
  const double tolerance = 1e-6 * norm(extent.high - extent.low);
  weld(mesh, extent.low, tolerance);
  defects.degenerate_triangles = drop_collapsed(mesh);
  defects.duplicate_triangles = drop_duplicates(mesh);
  defects.degenerate_triangles += remove_slivers(mesh, tolerance / 10);
  drop_unused_vertices(mesh);
  orient(mesh, tolerance, defects);
  return defects;
}

std::string why_not_closed(const MeshDefects& defects) {
  if (defects.open_edges > 0) {
    return fmt::format("has {} open edge{}", defects.open_edges, defects.open_edges == 1 ? "" : "s");
  }
  if (defects.non_manifold_edges > 0) {
    return fmt::format("has {} edge{} where more than two triangles meet", defects.non_manifold_edges,
                       defects.non_manifold_edges == 1 ? "" : "s");
  }
  return "encloses no volume";
}

}  // namespace riprap
