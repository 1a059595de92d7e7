#include "collision/overlay.hpp"

#include <algorithm>

namespace riprap {
namespace {

// Corners and edges that line up exactly, as in a stack of boxes, must not fall between the cases.
constexpr double leeway = 1e-7;

// The part of a body that is within reach of the other, in axes whose z is the normal.
struct Cap {
  struct Edge {
    Vec3 from, along;
  };
  std::vector<Vec3> corners;
  std::vector<Edge> edges;
  std::vector<Polyhedron::Plane> planes;

  // `side` is 1 if the other body lies towards +z, and otherwise -1. It takes what lies beyond z = level.
  void gather(const ConvexBody& body, const Mat3& axes, double side, double level, int top) {
    corners.clear();
    edges.clear();
    planes.clear();
    const Polyhedron& hull = *body.hull;
    const Mat3 turn{body.pose.rotation * axes.x, body.pose.rotation * axes.y, body.pose.rotation * axes.z};
    const Vec3 shift = axes * body.pose.centre;
    const auto at = [&](int index) { return body.pose.size * (turn * hull.corners()[index]) + shift; };
    if (body.round != nullptr) top = hull.farthest(side * turn.z, 0);
    std::bitset<Polyhedron::most_faces> taken;
    body.for_corners_beyond(side * axes.z, side * level, top, [&](int index, const auto& done) {
      const Vec3 corner = at(index);
      corners.push_back(corner);
      for (const Polyhedron::Link& link : hull.links(index)) {
        if (!done[link.to]) edges.push_back({corner, at(link.to) - corner});
        if (taken[link.face] || hull.planes().empty()) continue;
        taken[link.face] = true;
        const Vec3 normal = turn * hull.planes()[link.face].normal;
        planes.push_back({normal, body.pose.size * hull.planes()[link.face].offset + dot(normal, shift)});
      }
    });
  }

  // From a point of the other body to this one, along z. Infinite if that line misses it.
  [[nodiscard]] double gap_from(const Vec3& point, double side) const {
    double gap = -HUGE_VAL;
    for (const Polyhedron::Plane& plane : planes) {
      const double facing = side * plane.normal.z;
      if (facing > 1e-3) gap = greater(gap, (dot(plane.normal, point) - plane.offset) / facing);
    }
    if (gap == -HUGE_VAL) return HUGE_VAL;
    const Vec3 hit{point.x, point.y, point.z - side * gap};
    for (const Polyhedron::Plane& plane : planes) {
      if (dot(plane.normal, hit) > plane.offset + leeway) return HUGE_VAL;
    }
    return gap;
  }
};

// Whether all edges fall away steeply from a corner, which is then the only point.
bool is_pointed(const ConvexBody& body, const Vec3& direction, int corner, double tilt) {
  if (body.round != nullptr) return false;
  const Vec3 own = body.pose.rotation * direction;
  const std::vector<Vec3>& corners = body.hull->corners();
  return std::ranges::all_of(body.hull->links(corner), [&](const Polyhedron::Link& link) {
    const Vec3 edge = corners[link.to] - corners[corner];
    return dot(own, edge) * dot(own, edge) > tilt * tilt * norm2(edge);
  });
}

template <class Add>
void add_crossings(const Cap& lower, const Cap& upper, const Add& add) {
  for (const Cap::Edge& a : lower.edges) {
    for (const Cap::Edge& b : upper.edges) {
      const double skew = a.along.x * b.along.y - a.along.y * b.along.x;
      const double x = b.from.x - a.from.x;
      const double y = b.from.y - a.from.y;
      const double on_a = x * b.along.y - y * b.along.x;
      const double on_b = x * a.along.y - y * a.along.x;
      // Both parts lie between 0 and 1. One test, since no branch on them can be foreseen.
      const double off_middle = greater(std::abs(on_a - skew / 2), std::abs(on_b - skew / 2));
      if (off_middle > (0.5 + leeway) * std::abs(skew) || std::abs(skew) < 1e-9) continue;
      const Vec3 point = a.from + (on_a / skew) * a.along;
      add(point, b.from.z + on_b / skew * b.along.z - point.z);
    }
  }
}

// Whether a point lies on the line between two others, where it adds nothing and would shift the shares of the force.
bool lies_between(const ContactPoint& point, const ContactPoint& one, const ContactPoint& other) {
  const Vec3 along = other.position - one.position;
  const Vec3 offset = point.position - one.position;
  const double reach = dot(offset, along);
  if (reach <= 0 || reach >= norm2(along)) return false;
  const double part = reach / norm2(along);
  return norm2(offset - part * along) < 1e-6 * norm2(along) &&
         point.gap > one.gap + part * (other.gap - one.gap) - 1e-8 && dot(point.normal, one.normal) > 1 - 1e-6 &&
         dot(point.normal, other.normal) > 1 - 1e-6;
}

void drop_points_between(Manifold& manifold) {
  ContactPoint* points = manifold.points;
  for (int k = manifold.count - 1; k >= 0 && manifold.count > 2; --k) {
    bool spare = false;
    for (int i = 0; i < manifold.count; ++i) {
      for (int j = 0; j < i; ++j) spare = spare || (i != k && j != k && lies_between(points[k], points[i], points[j]));
    }
    if (spare) points[k] = points[--manifold.count];
  }
}

}  // namespace

void add_overlay(const ConvexBody& first, const ConvexBody& second, const Separation& parting, double reach,
                 std::vector<ContactPoint>& found) {
  const Vec3& normal = parting.normal;
  const double tilt = tilt_within(reach);
  if (is_pointed(first, normal, parting.first_corner, tilt) ||
      is_pointed(second, normal, parting.second_corner, tilt)) {
    found.push_back(parting.point());
    return;
  }
  const Vec3 side = perpendicular(normal);
  const Mat3 axes{side, cross(normal, side), normal};
  const ConvexBody a = first.facing(normal);
  const ConvexBody b = second.facing(-normal);
  const double top = dot(normal, parting.on_first);
  thread_local Cap caps[2];
  auto& [lower, upper] = caps;
  lower.gather(a, axes, 1, top + parting.gap - reach, parting.first_corner);
  upper.gather(b, axes, -1, top + reach, parting.second_corner);

  double least = HUGE_VAL;
  const auto add = [&](const Vec3& on_first, double gap) {
    if (gap >= reach) return;
    const Vec3 position = transposed_times(axes, {on_first.x, on_first.y, on_first.z + gap / 2});
    if (!a.may_touch_at(position, normal) || !b.may_touch_at(position, normal)) return;
    found.push_back({position, normal, greater(gap, parting.gap)});
    least = lesser(least, gap);
  };
  for (const Vec3& corner : lower.corners) add(corner, upper.gap_from(corner, -1));
  for (const Vec3& corner : upper.corners) {
    const double gap = lower.gap_from(corner, 1);
    add({corner.x, corner.y, corner.z - gap}, gap);
  }
  add_crossings(lower, upper, add);
  // The outlines may only graze, and a prism falls short of its cylinder.
  const double warp = first.hull->warp() + second.pose.size * second.hull->warp();
  if (least > parting.gap + 2e-8 + warp) found.push_back(parting.point());
}

Manifold outline_of(const std::vector<ContactPoint>& found, double reach) {
  Manifold result;
  result.clearance = reach;
  if (found.size() == 1) result.add(found.front());
  if (found.size() <= 1) return result;
  const double tilt = tilt_within(reach);
  thread_local std::vector<double> kept_leads;
  std::vector<double>& leads = kept_leads;
  leads.assign(found.size(), HUGE_VAL);
  // One by one, the point that a small motion would bring down farthest below those taken so far.
  std::ptrdiff_t next = std::ranges::min_element(found, {}, &ContactPoint::gap) - found.begin();
  for (; result.count < most_points && leads[next] > 5e-4 * tilt;
       next = std::ranges::max_element(leads) - leads.begin()) {
    const ContactPoint& point = found[next];
    result.add(point);
    for (std::size_t i = 0; i < found.size(); ++i) {
      const double turn = found[i].normal == point.normal ? 0 : norm(found[i].normal - point.normal);
      leads[i] = lesser(leads[i], point.gap - found[i].gap + tilt * (norm(found[i].position - point.position) + turn));
    }
  }
  drop_points_between(result);
  // Of the points on one plane, only the deepest is a minimum.
  for (int i = 0; i < result.count; ++i) {
    for (int j = 0; j < i; ++j) {
      if (dot(result.points[i].normal, result.points[j].normal) < 1 - 1e-6) continue;
      result.points[result.points[i].gap < result.points[j].gap ? j : i].support = true;
    }
  }
  return result;
}

}  // namespace riprap
