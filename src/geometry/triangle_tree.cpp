#include "geometry/triangle_tree.hpp"

#include <algorithm>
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

struct TriangleTree::Arrays {
  std::vector<Node> nodes;
  std::vector<Face> faces;

  void split(std::uint32_t first, std::uint32_t count);
};

TriangleTree::TriangleTree(const TriangleMesh& mesh) {
  const auto own = std::make_shared<Arrays>();
  own->faces.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    own->faces.push_back({{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}, {}});
  }
  link_neighbours(mesh, own->faces);
  if (!own->faces.empty()) own->split(0, static_cast<std::uint32_t>(own->faces.size()));
  TriangleView::operator=({own->nodes, own->faces});
  arrays_ = own;
}

void TriangleTree::Arrays::split(std::uint32_t first, std::uint32_t count) {
  const auto begin = faces.begin() + first;
  Node node{begin->corners.a, begin->corners.a};
  for (auto face = begin; face != begin + count; ++face) {
    for (const Vec3& corner : {face->corners.a, face->corners.b, face->corners.c}) {
      node.low = lesser(node.low, corner);
      node.high = greater(node.high, corner);
    }
  }
  const std::size_t index = nodes.size();
  nodes.push_back(node);
  if (count <= leaf_size) {
    nodes[index].first = first;
    nodes[index].count = count;
  } else {
    const int axis = largest_axis(node.high - node.low);
    std::ranges::nth_element(begin, begin + count / 2, begin + count, {}, [axis](const Face& face) {
      return face.corners.a[axis] + face.corners.b[axis] + face.corners.c[axis];
    });
    split(first, count / 2);
    split(first + count / 2, count - count / 2);
  }
  nodes[index].next = static_cast<std::uint32_t>(nodes.size());
}

}  // namespace riprap
