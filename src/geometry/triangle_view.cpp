#include "geometry/triangle_view.hpp"

namespace riprap {

RIPRAP_OUTLINE Vec3 TriangleView::nearest(const Vec3& p) const {
  Vec3 best;
  double radius = HUGE_VAL;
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

RIPRAP_OUTLINE double TriangleView::first_cut(const Vec3& from, const Vec3& to) const {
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
      first = lesser(cut_through(faces_[face].corners, from, to), first);
    }
    ++index;
  }
  return first;
}

}  // namespace riprap
