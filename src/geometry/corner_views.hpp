#pragma once

#include "core/span.hpp"
#include "geometry/point_tree.hpp"

// What the narrow phase reads of a solid's corners. These own nothing.

namespace riprap {

// A way from a corner into its solid that never leaves it. A surface that cuts this way has been pierced by the corner.
struct CornerRoot {
  Vec3 inner;  // halfway through the solid, straight in from the corner
  Vec3 end;    // the centre if that is in sight, and otherwise `inner`
};

struct RootsView {
  Span<CornerRoot> roots;
  bool all_reach_centre = true;
};

// Some of a fine mesh's vertices, which stand for the others when it is set on a plane. From the lowest of them a walk
// over the edges leads to the lowest of all, so the cost does not grow with the mesh.
struct ProminentView {
  Span<Vec3> corners;
  Span<PointNode> tree;
  Span<std::int32_t> numbers;  // of the corners, among the mesh's vertices
  Span<Vec3> vertices;
  Span<std::uint32_t> starts;  // of each vertex's neighbours
  Span<std::int32_t> neighbours;

  // Where the steepest way down from one of the corners ends.
  [[nodiscard]] RIPRAP_PORTABLE const Vec3& lowest_from(std::uint32_t corner, const Vec3& up) const {
    std::int32_t lowest = numbers[corner];
    double least = dot(up, vertices[lowest]);
    for (std::int32_t at = -1; at != lowest;) {
      at = lowest;
      for (std::uint32_t i = starts[at]; i < starts[at + 1]; ++i) {
        const double height = dot(up, vertices[neighbours[i]]);
        if (height >= least) continue;
        least = height;
        lowest = neighbours[i];
      }
    }
    return vertices[lowest];
  }
};

}  // namespace riprap
