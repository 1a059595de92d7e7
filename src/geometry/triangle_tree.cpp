#include "geometry/triangle_tree.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace riprap {
namespace {

constexpr std::uint32_t leaf_size = 4;

void link_neighbours(const TriangleMesh& mesh, std::vector<TriangleTree::Face>& faces) {
  struct Edge {
    std::int32_t low, high;
    std::uint32_t face, side;
  };
  std::vector<Edge> edges;
  edges.reserve(3 * faces.size());
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    const auto& corners = mesh.triangles[face];
    for (std::uint32_t side = 0; side < 3; ++side) {
      const auto [low, high] = std::minmax(corners[side], corners[(side + 1) % 3]);
      edges.push_back({low, high, face, side});
      faces[face].across[side] = mesh.vertices[corners[(side + 2) % 3]];
    }
  }
  std::ranges::sort(edges, {}, [](const Edge& edge) { return std::tuple(edge.low, edge.high, edge.face); });
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    const Edge& one = edges[i];
    const Edge& other = edges[i + 1];
    if (one.low != other.low || one.high != other.high) continue;
    std::swap(faces[one.face].across[one.side], faces[other.face].across[other.side]);
    ++i;
  }
}

}  // namespace

TriangleTree::TriangleTree(const TriangleMesh& mesh) {
  faces_.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    faces_.push_back({{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}, {}});
  }
  link_neighbours(mesh, faces_);
  if (!faces_.empty()) split(0, static_cast<std::uint32_t>(faces_.size()));
}

void TriangleTree::split(std::uint32_t first, std::uint32_t count) {
  const auto begin = faces_.begin() + first;
  Node node{begin->corners.a, begin->corners.a};
  for (auto face = begin; face != begin + count; ++face) {
    for (const Vec3& corner : {face->corners.a, face->corners.b, face->corners.c}) {
      node.low = lesser(node.low, corner);
      node.high = greater(node.high, corner);
    }
  }
  const std::size_t index = nodes_.size();
  nodes_.push_back(node);
  if (count <= leaf_size) {
    nodes_[index].first = first;
    nodes_[index].count = count;
  } else {
    const int axis = largest_axis(node.high - node.low);
    std::ranges::nth_element(begin, begin + count / 2, begin + count, {}, [axis](const Face& face) {
      return face.corners.a[axis] + face.corners.b[axis] + face.corners.c[axis];
    });
    split(first, count / 2);
    split(first + count / 2, count - count / 2);
  }
  nodes_[index].next = static_cast<std::uint32_t>(nodes_.size());
}

Vec3 TriangleTree::nearest(const Vec3& p) const {
  Vec3 best;
  double radius = std::numeric_limits<double>::infinity();
  const auto consider = [&](const Face& face) {
    const Vec3 q = nearest_on_triangle(face.corners, p);
    if (norm2(q - p) >= radius * radius) return;
    best = q;
    radius = norm(q - p);
  };
  // A greedy descent gives a small radius to start from.
  std::size_t index = 0;
  while (nodes_[index].count == 0) {
    const std::size_t second = nodes_[index + 1].next;
    index = distance2(nodes_[index + 1], p) <= distance2(nodes_[second], p) ? index + 1 : second;
  }
  consider(faces_[nodes_[index].first]);
  near(p, radius, consider);
  return best;
}

double TriangleTree::first_cut(const Vec3& from, const Vec3& to) const {
  const Vec3 middle = 0.5 * (from + to);
  const Vec3 half = 0.5 * (to - from);
  const auto absolute = [](const Vec3& v) { return greater(v, -v); };
  const Vec3 span = absolute(half);
  // The axes that can part a segment from a box: the box's own, and their products with the segment.
  const auto misses = [&](const Node& node) {
    const Vec3 box = 0.5 * (node.high - node.low) + Vec3{1e-9, 1e-9, 1e-9};
    const Vec3 offset = middle - 0.5 * (node.low + node.high);
    const Vec3 across{box.y * span.z + box.z * span.y, box.z * span.x + box.x * span.z,
                      box.x * span.y + box.y * span.x};
    const Vec3 apart = greater(absolute(offset) - box - span, absolute(cross(offset, half)) - across);
    return apart[largest_axis(apart)] > 0;
  };
  double first = HUGE_VAL;
  for (std::size_t index = 0; index < nodes_.size();) {
    const Node& node = nodes_[index];
    if (misses(node)) {
      index = node.next;
      continue;
    }
    for (std::uint32_t face = node.first; face < node.first + node.count; ++face) {
      first = std::min(first, cut_through(faces_[face].corners, from, to));
    }
    ++index;
  }
  return first;
}

}  // namespace riprap
