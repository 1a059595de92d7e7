#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/mesh.hpp"
#include "geometry/triangle.hpp"

namespace riprap {

// Exact distance queries on a mesh, closed or not.
class TriangleTree {
 public:
  struct Face {
    Triangle corners;
    // The far corner of the neighbour across the edges ab, bc and ca. On a rim, the face's own far corner.
    std::array<Vec3, 3> across;
  };

  TriangleTree() = default;
  explicit TriangleTree(const TriangleMesh& mesh);

  [[nodiscard]] Vec3 nearest(const Vec3& p) const;
  // The part of the way from `from` to `to` at which it first cuts a face. Infinite if it cuts none.
  [[nodiscard]] double first_cut(const Vec3& from, const Vec3& to) const;

  // Calls visit(face) for every face within `radius` of p, and some that are farther. `visit` may shrink the radius.
  template <class Visit>
  void near(const Vec3& p, const double& radius, const Visit& visit) const {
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

 private:
  // Depth first, so that a node's first child follows it.
  struct Node {
    Vec3 low, high;
    std::uint32_t next = 0;  // the node after this one's subtree
    std::uint32_t first = 0;
    std::uint32_t count = 0;  // of faces; zero except in leaves
  };

  static double distance2(const Node& node, const Vec3& p) {
    return norm2(greater(greater(node.low - p, p - node.high), Vec3{}));
  }
  void split(std::uint32_t first, std::uint32_t count);

  std::vector<Node> nodes_;
  std::vector<Face> faces_;
};

}  // namespace riprap
