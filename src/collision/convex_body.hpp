#pragma once

#include <cstring>

#include "collision/manifold.hpp"
#include "collision/shapes.hpp"

namespace riprap {

// A convex shape in a pair's frame.
struct ConvexBody {
  const PolyhedronView* hull = nullptr;
  const Cylinder* round = nullptr;  // the true shape, where `hull` is only its prism
  Relative pose{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {}, 1};

  struct Support {
    Vec3 point;
    int corner = 0;
  };

  [[nodiscard]] RIPRAP_PORTABLE Vec3 corner(int index) const { return pose.out_of(hull->corners()[index]); }

  // The farthest point in a direction.
  [[nodiscard]] RIPRAP_PORTABLE Support support(const Vec3& direction, int start) const {
    const Vec3 own = pose.rotation * direction;
    if (round == nullptr) {
      const int index = hull->farthest(own, start);
      return {corner(index), index};
    }
    const double scale = round->radius / greater(root(own.x * own.x + own.y * own.y), 1e-100);
    const Vec3 rim{scale * own.x, scale * own.y, round->middle + std::copysign(round->half_height, own.z)};
    return {pose.out_of(round->tip > 0 && dot(own, round->apex() - rim) > 0 ? round->apex() : rim)};
  }

  // The same body. A cylinder's prism is turned to have a corner at the true farthest point in a direction.
  [[nodiscard]] RIPRAP_PORTABLE ConvexBody facing(const Vec3& direction) const {
    if (round == nullptr) return *this;
    const Vec3& axis = pose.rotation.z;
    const Vec3 radial = direction - dot(direction, axis) * axis;
    // On a flat end, turning would gain nothing and would shuffle the points.
    if (norm2(radial) < 1e-10) return *this;
    const Vec3 x = normalized(radial);
    return {hull, round, {{x, cross(axis, x), axis}, pose.centre, pose.size}};
  }

  // A cylinder that faces a direction with its side touches along one line. The prism's next edges would stop it
  // rolling.
  [[nodiscard]] RIPRAP_PORTABLE bool may_touch_at(const Vec3& point, const Vec3& direction) const {
    return round == nullptr || std::abs(dot(direction, pose.rotation.z)) > 0.7 ||
           std::abs(dot(point - pose.centre, pose.rotation.y)) < 0.02 * pose.size * round->radius;
  }

  // Calls visit(index, done) for each corner that lies at least as far as `level` in a direction. `top` is the
  // farthest, and `done` marks the corners visited before.
  template <class Visit>
  RIPRAP_PORTABLE void for_corners_beyond(const Vec3& direction, double level, int top, const Visit& visit) const {
    const Vec3 own = pose.size * (pose.rotation * direction);
    const double own_level = level - dot(direction, pose.centre);
    bool seen[PolyhedronView::most_corners];
    bool done[PolyhedronView::most_corners];
    memset(seen, 0, hull->corners().size());
    memset(done, 0, hull->corners().size());
    std::uint16_t queue[PolyhedronView::most_corners + 1];
    int count = 0;
    queue[count++] = static_cast<std::uint16_t>(top);
    seen[top] = true;
    for (int next = 0; next < count; ++next) {
      const int index = queue[next];
      visit(index, done);
      done[index] = true;
      for (const PolyhedronView::Link& link : hull->links(index)) {
        queue[count] = link.to;
        count += static_cast<int>(dot(own, hull->corners()[link.to]) >= own_level) * static_cast<int>(!seen[link.to]);
        seen[link.to] = true;
      }
    }
  }

  // Calls visit(point, gap) for the corners within `reach` of a plane, and gives the least gap. `up` faces the body.
  template <class Visit>
  RIPRAP_PORTABLE double for_corners_over(const Vec3& up, double level, double reach, const Visit& visit) const {
    const ConvexBody turned = facing(-up);
    const int lowest = hull->farthest(turned.pose.rotation * -up, 0);
    const double least = dot(up, turned.corner(lowest)) - level;
    if (least >= reach) return least;
    turned.for_corners_beyond(-up, -level - reach, lowest, [&](int index, const auto& /*done*/) {
      const Vec3 point = turned.corner(index);
      if (turned.may_touch_at(point, up)) visit(point, dot(up, point) - level);
    });
    return least;
  }
};

// Hulls without faces, which are enough for `separation`.
RIPRAP_PORTABLE PolyhedronView point_hull() {
  static constexpr Vec3 corners[] = {{}};
  static constexpr std::uint16_t first_links[] = {0, 0};
  return {{corners, 1}, {first_links, 2}, {}};
}

// Of unit length, along z and centred.
RIPRAP_PORTABLE PolyhedronView segment_hull() {
  static constexpr Vec3 corners[] = {{0, 0, -0.5}, {0, 0, 0.5}};
  static constexpr std::uint16_t first_links[] = {0, 1, 2};
  static constexpr PolyhedronView::Link links[] = {{1}, {0}};
  return {{corners, 2}, {first_links, 3}, {links, 2}};
}

RIPRAP_PORTABLE PolyhedronView wedge_hull() {
  static constexpr Vec3 corners[] = {{-0.5, -0.25, -0.25}, {0.5, -0.25, -0.25}, {0, 0.75, -0.25}, {0, -0.25, 0.75}};
  static constexpr std::uint16_t first_links[] = {0, 3, 6, 9, 12};
  static constexpr PolyhedronView::Link links[] = {{2}, {1}, {3}, {0}, {3}, {2}, {1}, {3}, {0}, {0}, {1}, {2}};
  return {{corners, 4}, {first_links, 5}, {links, 12}};
}

RIPRAP_PORTABLE ConvexBody convex_body(const Shape& shape) { return {shape.polyhedron(), shape.round()}; }

RIPRAP_PORTABLE ConvexBody convex_body(const Shape& shape, const Relative& pose) {
  return {shape.polyhedron(), shape.round(), pose};
}

}  // namespace riprap
