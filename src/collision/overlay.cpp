#include "collision/overlay.hpp"

#include "collision/candidates.hpp"
#include "collision/cap.hpp"

namespace riprap {
namespace {

// Whether all edges fall away steeply from a corner, which is then the only point.
RIPRAP_PORTABLE bool is_pointed(const ConvexBody& body, const Vec3& direction, int corner, double tilt) {
  if (body.round != nullptr) return false;
  const Vec3 own = body.pose.rotation * direction;
  const Span<Vec3> corners = body.hull->corners();
  return !any_of(body.hull->links(corner), [&](const PolyhedronView::Link& link) {
    const Vec3 edge = corners[link.to] - corners[corner];
    return dot(own, edge) * dot(own, edge) <= tilt * tilt * norm2(edge);
  });
}

// Whether the faces on both sides of an edge fall away steeply along the edge that crosses it.
RIPRAP_PORTABLE bool is_crossed_steeply(const ConvexBody& body, const EdgeEnds& edge, const Vec3& crossing,
                                        const Vec3& normal, double tilt) {
  const Vec3 along = body.pose.rotation * crossing;
  const Vec3 up = body.pose.rotation * normal;
  int steep = 0;
  for (int end = 0; end < 2; ++end) {
    for (const PolyhedronView::Link& link : body.hull->links(edge[end])) {
      if (link.to != edge[1 - end]) continue;
      const Vec3& face = body.hull->planes()[link.face].normal;
      steep += dot(face, along) * dot(face, along) > tilt * tilt * dot(face, up) * dot(face, up) * norm2(along) ? 1 : 0;
    }
  }
  return steep == 2;
}

RIPRAP_PORTABLE bool is_one_point(const ConvexBody& first, const ConvexBody& second, const Separation& parting,
                                  double tilt) {
  const auto& a = parting.first_edge;
  const auto& b = parting.second_edge;
  if (a[0] < 0 || b[0] < 0) {
    return is_pointed(first, parting.normal, parting.first_corner, tilt) ||
           is_pointed(second, parting.normal, parting.second_corner, tilt);
  }
  return !second.hull->planes().empty() &&
         is_crossed_steeply(first, a, second.corner(b[1]) - second.corner(b[0]), parting.normal, tilt) &&
         is_crossed_steeply(second, b, first.corner(a[1]) - first.corner(a[0]), parting.normal, tilt);
}

// Whether a point lies on the line between two others, where it adds nothing and would shift the shares of the force.
RIPRAP_PORTABLE bool lies_between(const ContactPoint& point, const ContactPoint& one, const ContactPoint& other) {
  const Vec3 along = other.position - one.position;
  const Vec3 offset = point.position - one.position;
  if (norm2(cross(offset, along)) >= 1e-6 * norm2(along) * norm2(along)) return false;
  const double part = dot(offset, along) / norm2(along);
  return part > 0 && part < 1 && point.gap > one.gap + part * (other.gap - one.gap) - 1e-8 &&
         dot(point.normal, one.normal) > 1 - 1e-6 && dot(point.normal, other.normal) > 1 - 1e-6;
}

RIPRAP_PORTABLE void drop_points_between(Manifold& manifold) {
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

RIPRAP_OUTLINE void add_overlay(const ConvexBody& first, const ConvexBody& second, const Separation& parting,
                                const Effort& effort, Points& found) {
  const Vec3& normal = parting.normal;
  const double reach = effort.reach;
  if (is_one_point(first, second, parting, tilt_within(reach))) {
    found.push_back(parting.point());
    return;
  }
  const Vec3 side = perpendicular(normal);
  const Mat3 axes{side, cross(normal, side), normal};
  const ConvexBody a = first.facing(normal);
  const ConvexBody b = second.facing(-normal);
  const double top = dot(normal, parting.on_first);
  Cap lower(workspace_of(effort).lower);
  Cap upper(workspace_of(effort).upper);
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
  for (const Vec3& corner : lower.corners()) add(corner, upper.gap_from(corner));
  for (const Vec3& corner : upper.corners()) {
    const double gap = lower.gap_from(corner);
    add({corner.x, corner.y, corner.z - gap}, gap);
  }
  lower.for_crossings(upper, add);
  // The outlines may only graze, and a prism falls short of its cylinder.
  const double warp = first.hull->warp() + second.pose.size * second.hull->warp();
  if (least > parting.gap + 2e-8 + warp) found.push_back(parting.point());
}

RIPRAP_OUTLINE Manifold outline_of(const Points& found, const Effort& effort) {
  Manifold result;
  result.clearance = effort.reach;
  if (found.size() == 1) result.add(found[0]);
  List<double>& leads = workspace_of(effort).leads;
  if (found.size() <= 1 || !leads.resize(found.size())) return result;
  const double tilt = tilt_within(effort.reach);
  for (double& lead : leads) lead = HUGE_VAL;
  // One by one, the point that a small motion would bring down farthest below those taken so far.
  int next = deepest_of(found);
  for (double most = HUGE_VAL; result.count < most_points && most > 5e-4 * tilt;) {
    const ContactPoint& point = found[next];
    result.add(point);
    most = -HUGE_VAL;
    for (int i = 0; i < found.size(); ++i) {
      const double apart = root(norm2(found[i].position - point.position) + norm2(found[i].normal - point.normal));
      leads[i] = lesser(leads[i], point.gap - found[i].gap + tilt * apart);
      next = leads[i] > most ? i : next;
      most = greater(leads[i], most);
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
