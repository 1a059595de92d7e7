#pragma once

#include <cstdint>

#include "core/span.hpp"
#include "geometry/triangle.hpp"

namespace riprap {

// Exact distance queries on a mesh, closed or not. It owns nothing.
class TriangleView {
 public:
  struct Face {
    Triangle corners;
    // The far corner of the neighbour across the edges ab, bc and ca. On a rim, the face's own far corner.
    Vec3 across[3];
  };
  // Depth first, so that a node's first child follows it.
  struct Node {
    Vec3 low, high;
    std::uint32_t next = 0;  // the node after this one's subtree
    std::uint32_t first = 0;
    std::uint32_t count = 0;  // of faces; zero except in leaves
  };

  TriangleView() = default;
  TriangleView(Span<Node> nodes, Span<Face> faces) : nodes_(nodes), faces_(faces) {}

  [[nodiscard]] RIPRAP_OUTLINE Vec3 nearest(const Vec3& p) const;
  // The part of the way from `from` to `to` at which it first cuts a face. Infinite if it cuts none.
  [[nodiscard]] RIPRAP_OUTLINE double first_cut(const Vec3& from, const Vec3& to) const;

  // Calls visit(face) for every face within `radius` of p, and some that are farther. `visit` may shrink the radius.
  template <class Visit>
  RIPRAP_PORTABLE void near(const Vec3& p, const double& radius, const Visit& visit) const {
    for (std::size_t index = 0; index < nodes_.size();) {
      const Node& node = nodes_[index];
      if (distance2(node, p) > radius * radius) {
        index = node.next;
        continue;
      }
      for (std::uint32_t face = node.first; face < node.first + node.count; ++face) visit(faces_[face]);
      ++index;
    }
  }

  // The same, with each array where `copy` puts it.
  template <class Copy>
  [[nodiscard]] TriangleView moved(const Copy& copy) const {
    return {copy(nodes_), copy(faces_)};
  }

 private:
  static RIPRAP_INLINE double distance2(const Node& node, const Vec3& p) {
    return norm2(greater(greater(node.low - p, p - node.high), Vec3{}));
  }

  Span<Node> nodes_;
  Span<Face> faces_;
};

}  // namespace riprap
