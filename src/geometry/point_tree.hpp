#pragma once

#include <cstdint>
#include <vector>

#include "core/vector.hpp"

namespace riprap {

// A node of a tree of spheres over points. The root comes first, and a node's children lie together.
struct PointNode {
  Vec3f centre;
  float radius = 0;
  std::uint32_t first = 0;  // child; for a leaf, its point's place in the list that the tree was built from
  std::uint32_t count = 0;  // of children; zero for a leaf, which is one point
};

std::vector<PointNode> point_tree(const std::vector<Vec3>& points);

}  // namespace riprap
