#pragma once

#include "collision/convex_body.hpp"
#include "collision/workspace.hpp"

namespace riprap {

// The part of a convex body that is within reach of another, in axes whose z is their normal. No branch on its features
// can be foreseen, so lists are written to always and grow by a count.
class Cap {
 public:
  RIPRAP_PORTABLE explicit Cap(Workspace::CapLists& lists)
      : corners_(lists.corners), edges_(lists.edges), planes_(lists.planes) {}

  // `side` is 1 if the other body lies towards +z, and otherwise -1. It takes what lies beyond z = level.
  RIPRAP_PORTABLE void gather(const ConvexBody& body, const Mat3& axes, double side, double level, int top) {
    const PolyhedronView& hull = *body.hull;
    // By Euler's formula.
    const auto most = static_cast<int>(hull.corners().size());
    if (!corners_.resize(most) || !edges_.resize(3 * most) || !planes_.resize(2 * most)) return;
    const Mat3 turn{body.pose.rotation * axes.x, body.pose.rotation * axes.y, body.pose.rotation * axes.z};
    const Mat3 scaled{body.pose.size * turn.x, body.pose.size * turn.y, body.pose.size * turn.z};
    const Vec3 shift = axes * body.pose.centre;
    if (body.round != nullptr) top = hull.farthest(side * turn.z, 0);
    bool taken[PolyhedronView::most_faces];
    memset(taken, 0, hull.planes().size() + 1);
    std::uint16_t faces[PolyhedronView::most_faces];
    int corners = 0;
    int edges = 0;
    int planes = 0;
    body.for_corners_beyond(side * axes.z, side * level, top, [&](int index, const bool* done) {
      const Vec3& own = hull.corners()[index];
      const Vec3 corner = corners_[corners++] = scaled * own + shift;
      for (const PolyhedronView::Link& link : hull.links(index)) {
        edges_[edges] = {corner, scaled * (hull.corners()[link.to] - own)};
        edges += static_cast<int>(!done[link.to]);
        faces[planes] = link.face;
        planes += static_cast<int>(!taken[link.face]);
        taken[link.face] = true;
      }
    });
    side_ = side;
    corner_count_ = corners;
    edge_count_ = edges;
    plane_count_ = hull.planes().empty() ? 0 : planes;
    for (std::size_t i = 0; i < plane_count_; ++i) {
      const PolyhedronView::Plane& own = hull.planes()[faces[i]];
      const Vec3 normal = turn * own.normal;
      const double facing = side * normal.z;
      planes_[static_cast<int>(i)] = {normal, body.pose.size * own.offset + dot(normal, shift),
                                      facing > 1e-3 ? 1 / facing : 0, facing > 1e-3 ? 0 : -HUGE_VAL};
    }
  }

  [[nodiscard]] RIPRAP_PORTABLE Span<Vec3> corners() const { return {corners_.begin(), corner_count_}; }

  // From a point of the other body to this one, along z. Infinite if that line misses it.
  [[nodiscard]] RIPRAP_PORTABLE double gap_from(const Vec3& point) const {
    const Span<Plane> planes(planes_.begin(), plane_count_);
    double gap = -HUGE_VAL;
    for (const Plane& plane : planes) {
      gap = greater(gap, (dot(plane.normal, point) - plane.offset) * plane.per_facing + plane.penalty);
    }
    if (gap == -HUGE_VAL) return HUGE_VAL;
    const Vec3 hit{point.x, point.y, point.z - side_ * gap};
    double outside = 0;
    for (const Plane& plane : planes) outside = greater(outside, dot(plane.normal, hit) - plane.offset);
    return outside > leeway ? HUGE_VAL : gap;
  }

  // Calls visit(point on this one, gap) wherever an edge of the cap above crosses one of its own.
  template <class Visit>
  RIPRAP_PORTABLE void for_crossings(const Cap& upper, const Visit& visit) const {
    for (const Edge& a : Span<Edge>(edges_.begin(), edge_count_)) {
      for (const Edge& b : Span<Edge>(upper.edges_.begin(), upper.edge_count_)) {
        const double skew = a.along.x * b.along.y - a.along.y * b.along.x;
        const double x = b.from.x - a.from.x;
        const double y = b.from.y - a.from.y;
        const double on_a = x * b.along.y - y * b.along.x;
        const double on_b = x * a.along.y - y * a.along.x;
        const double off_middle = greater(std::abs(on_a - skew / 2), std::abs(on_b - skew / 2));
        if (off_middle > (0.5 + leeway) * std::abs(skew) || std::abs(skew) < 1e-9) continue;
        const Vec3 point = a.from + (on_a / skew) * a.along;
        visit(point, b.from.z + on_b / skew * b.along.z - point.z);
      }
    }
  }

 private:
  // Corners and edges that line up exactly, as in a stack of boxes, must not fall between the cases.
  static constexpr double leeway = 1e-7;

  using Edge = Workspace::CapLists::Edge;
  using Plane = Workspace::CapLists::Plane;

  List<Vec3>& corners_;
  List<Edge>& edges_;
  List<Plane>& planes_;
  std::size_t corner_count_ = 0;
  std::size_t edge_count_ = 0;
  std::size_t plane_count_ = 0;
  double side_ = 1;
};

}  // namespace riprap
