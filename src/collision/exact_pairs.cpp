#include "collision/exact_pairs.hpp"

#include <algorithm>
#include <vector>

namespace riprap {
namespace {

constexpr double sphere_radius = 0.5;

bool same_way(const ContactPoint& one, const ContactPoint& other) { return dot(one.normal, other.normal) > 0.8; }

// Kept between calls, so that a steady step allocates nothing.
std::vector<ContactPoint>& cleared_candidates() {
  thread_local std::vector<ContactPoint> candidates;
  candidates.clear();
  return candidates;
}

// The deepest of the points that touch or nearly do, and then, one by one, those that a small motion would bring down
// farthest below the points taken so far. So a full manifold still holds the body on every side.
template <class IsMinimum>
Manifold select(const std::vector<ContactPoint>& candidates, double clearance, const Effort& effort,
                const IsMinimum& is_minimum) {
  constexpr double tilt = 0.03;  // more than a pair turns between refreshes
  Manifold result;
  result.clearance = std::max(clearance, effort.reach);
  if (candidates.empty()) return result;
  thread_local std::vector<double> leads;
  leads.assign(candidates.size(), HUGE_VAL);
  std::ptrdiff_t next = std::ranges::min_element(candidates, {}, &ContactPoint::gap) - candidates.begin();
  for (; result.count < most_points && leads[next] > -HUGE_VAL; next = std::ranges::max_element(leads) - leads.begin()) {
    const ContactPoint& point = candidates[next];
    const bool wanted = leads[next] > 5 * effort.precision || is_minimum(static_cast<int>(next));
    leads[next] = -HUGE_VAL;
    if (!wanted) continue;
    result.add(point);
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const ContactPoint& other = candidates[i];
      const double motion = tilt * norm(other.position - point.position) + effort.reach * norm(other.normal - point.normal);
      leads[i] = std::min(leads[i], point.gap - other.gap + motion);
    }
  }
  return result;
}

Manifold select(const std::vector<ContactPoint>& candidates, double clearance, const Effort& effort) {
  return select(candidates, clearance, effort, [&](int index) {
    return lowest_nearby(candidates.data(), static_cast<int>(candidates.size()), index, 2 * sample_spacing, same_way);
  });
}

// Calls visit(index) for a solid's corners, but for those in the parts of their tree that `skips` rules out.
template <class Skips, class Visit>
void for_corners(const Shape& solid, const Skips& skips, const Visit& visit, std::uint32_t index = 0) {
  const PointNode& node = solid.corner_tree()[index];
  if (skips(cast<double>(node.centre), node.radius + 1e-6)) return;
  if (node.count == 0) visit(node.first);
  for (std::uint32_t child = node.first; child < node.first + node.count; ++child) for_corners(solid, skips, visit, child);
}

// A face of the second shape, in the first's frame, with the side that the first's centre is on.
struct NearFace {
  NearFace(const TriangleTree::Face& face, const Relative& relative)
      : corners{relative.out_of(face.corners.a), relative.out_of(face.corners.b), relative.out_of(face.corners.c)} {
    const Vec3 normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
    up = dot(normal, corners[0]) < 0 ? normal : -normal;
    for (int side = 0; side < 3; ++side) {
      inward[side] = normalized(cross(normal, corners[(side + 1) % 3] - corners[side]));
      const Vec3 edge = cross(inward[side], normal);
      const Vec3 reach = relative.out_of(face.across[side]) - corners[side];
      onward[side] = normalized(reach - dot(reach, edge) * edge);
    }
  }

  std::array<Vec3, 3> corners;
  Vec3 up;
  std::array<Vec3, 3> inward;  // from each edge into this face
  std::array<Vec3, 3> onward;  // and into its neighbour
};

class SolidOnTriangles {
 public:
  SolidOnTriangles(const Shape& solid, const Shape& mesh, const Relative& relative, double reach,
                   std::vector<ContactPoint>& found)
      : solid_(solid),
        field_(solid.smooth().field.view()),
        mesh_(mesh),
        relative_(relative),
        reach_(reach),
        found_(found) {}

  // A hook or a ring may come at a face from the side that its centre is not on.
  void add_corners_over(const NearFace& face) const {
    add_corners_over(face, face.up);
    if (!solid_.corner_roots().all_reach_centre) add_corners_over(face, -face.up);
  }

  void add_points_along(const NearFace& face, int side) const {
    const Vec3& from = face.corners[side];
    const Vec3& to = face.corners[(side + 1) % 3];
    if (dot(face.onward[side], face.inward[side]) < -1 + 1e-10) return;  // inside a flat region
    const double length = norm(to - from);
    const Vec3 along = (to - from) / length;
    const double middle = -dot(from, along);
    const double radius = solid_.bounding_radius() + reach_;
    const double end = std::min(length, middle + radius);
    for (double at = std::max(0.0, middle - radius); at <= end;) {
      const double height = field_.estimate(cast<float>(from + at * along));
      if (height < reach_ + sample_spacing) {
        const double low = std::max(0.0, at - sample_spacing / 2);
        add_lowest_between(face, side, from + low * along, along, std::min(end, at + sample_spacing / 2) - low);
      }
      if (at == end) break;
      at = std::min(end, at + std::max(sample_spacing, height - reach_ - sample_spacing));
    }
  }

 private:
  void add_corners_over(const NearFace& face, const Vec3& up) const {
    const auto height = [&](const Vec3& p) { return dot(up, p - face.corners[0]); };
    const auto is_clear = [&](const Vec3& centre, double radius) {
      const double lowest = height(centre) - radius;
      if (lowest > reach_) return true;
      for (int side = 0; side < 3; ++side) {
        // A corner pressed into a crease lies beyond both faces, by up to its depth.
        const double leeway = dot(face.onward[side], up) > 1e-9 ? std::max(-lowest, 0.0) : 0.0;
        if (dot(centre - face.corners[side], face.inward[side]) + radius < -leeway) return true;
      }
      return false;
    };
    const std::vector<CornerRoot>& roots = solid_.corner_roots().roots;
    for_corners(solid_, is_clear, [&](std::uint32_t index) {
      const Vec3& corner = solid_.corners()[index];
      const double gap = height(corner);
      if (height(roots[index].end) <= 0 || (gap < -1e-9 && !came_through(corner, roots[index], -gap))) return;
      found_.push_back({corner - (gap / 2) * up, -up, gap});
    });
  }

  // A corner behind a face has come through it only if the mesh cuts its root and no way out is shorter.
  [[nodiscard]] bool came_through(const Vec3& corner, const CornerRoot& root, double depth) const {
    const TriangleTree& triangles = mesh_.triangles();
    const Vec3 there = relative_.into(corner);
    const Vec3 inner = relative_.into(root.inner);
    if (triangles.first_cut(there, inner) > 1 && triangles.first_cut(inner, relative_.into(root.end)) > 1) return false;
    return relative_.size * norm(triangles.nearest(there) - there) > 0.99 * depth;
  }

  void add_lowest_between(const NearFace& face, int side, const Vec3& from, const Vec3& along, double length) const {
    double at = length / 2;
    Jet jet;
    for (int round = 0;; ++round) {
      jet = field_.jet(cast<float>(from + at * along));
      const double bend = dot(jet.hessian * cast<float>(along), cast<float>(along));
      const double next = std::clamp(at - dot(cast<double>(jet.gradient), along) / std::max(bend, 0.1), 0.0, length);
      if (std::abs(next - at) < 1e-4 || round == 5) break;
      at = next;
    }
    const double slope = norm(jet.gradient);
    const double gap = jet.value / std::max(slope, 0.6);
    if (gap > reach_ || slope < 0.3) return;
    const Vec3 normal = normalized(cast<double>(jet.gradient));
    // Where the gap narrows into either face, the contact is on that face and not on this edge.
    if (dot(normal, face.inward[side]) < -0.05 || dot(normal, face.onward[side]) < -0.05) return;
    found_.push_back({from + at * along - (gap / 2) * normal, normal, gap});
  }

  const Shape& solid_;
  const FieldView& field_;
  const Shape& mesh_;
  const Relative& relative_;
  double reach_;
  std::vector<ContactPoint>& found_;
};

// A unit sphere and the nearest point of something else.
ContactPoint sphere_point(const Vec3& normal, double distance) {
  const double gap = distance - sphere_radius;
  return {(sphere_radius + gap / 2) * normal, normal, gap};
}

Manifold at_most_one(const ContactPoint& point, const Effort& effort) {
  Manifold result;
  result.clearance = std::max(point.gap, effort.reach);
  if (point.gap < effort.reach) result.add(point);
  return result;
}

// The distance to a mesh, taken as positive on the side that `outward` points to.
double height_over(const Shape& mesh, const Vec3& p, const Vec3& outward) {
  const Vec3 offset = p - mesh.triangles().nearest(p);
  return std::copysign(norm(offset), dot(offset, outward));
}

}  // namespace

Manifold sphere_on_sphere(const Relative& second, const Effort& effort) {
  return at_most_one(sphere_point(normalized(second.centre), norm(second.centre) - second.size * sphere_radius),
                     effort);
}

Manifold sphere_on_plane(const Relative& plane, const Effort& effort) {
  return at_most_one(sphere_point(-plane.rotation.z, -dot(plane.rotation.z, plane.centre)), effort);
}

Manifold sphere_on_triangles(const Shape& mesh, const Relative& relative, const Effort& effort) {
  struct Hit {
    double distance;
    Vec3 point;
    const Triangle* triangle;
  };
  thread_local std::vector<Hit> hits;
  hits.clear();
  const Vec3 centre = relative.into({});
  const double radius = (sphere_radius + effort.reach) / relative.size;
  mesh.triangles().near(centre, radius, [&](const TriangleTree::Face& face) {
    const Vec3 point = nearest_on_triangle(face.corners, centre);
    if (norm(point - centre) < radius) hits.push_back({norm(point - centre), point, &face.corners});
  });
  std::ranges::sort(hits, {}, [](const Hit& hit) { return std::pair(hit.distance, hit.triangle); });

  if (hits.empty()) {
    return {.clearance = relative.size * norm(mesh.triangles().nearest(centre) - centre) - sphere_radius};
  }
  std::vector<ContactPoint>& found = cleared_candidates();
  const double same = 1e-5 * radius;
  for (auto hit = hits.begin(); hit != hits.end(); ++hit) {
    // A point on the rim of a nearer triangle is no local minimum.
    const auto covers = [&](const Hit& nearer) {
      return norm2(nearest_on_triangle(*nearer.triangle, hit->point) - hit->point) < same * same;
    };
    if (std::any_of(std::make_reverse_iterator(hit), hits.rend(), covers)) continue;
    const Vec3 offset = relative.out_of(hit->point);
    found.push_back(sphere_point(hit->distance > 0 ? normalized(offset) : Vec3{0, 0, 1}, norm(offset)));
  }
  return select(found, 0, effort, [](int /*index*/) { return true; });
}

Manifold solid_on_plane(const Shape& solid, const Relative& plane, const Effort& effort) {
  std::vector<ContactPoint>& found = cleared_candidates();
  const Vec3& up = plane.rotation.z;
  const double level = dot(up, plane.centre);
  double clearance = HUGE_VAL;
  const auto is_clear = [&](const Vec3& centre, double radius) {
    const double lowest = dot(up, centre) - level - radius;
    if (lowest > effort.reach) clearance = std::min(clearance, lowest);
    return lowest > effort.reach;
  };
  for_corners(solid, is_clear, [&](std::uint32_t index) {
    const Vec3& corner = solid.corners()[index];
    const double gap = dot(up, corner) - level;
    found.push_back({corner - (gap / 2) * up, -up, gap});
  });
  return select(found, found.empty() ? clearance : 0, effort);
}

Manifold solid_on_triangles(const Shape& solid, const Shape& mesh, const Relative& relative, const Effort& effort) {
  std::vector<ContactPoint>& found = cleared_candidates();
  const Vec3 centre = relative.into({});
  const double clearance = relative.size * norm(mesh.triangles().nearest(centre) - centre) - solid.bounding_radius();
  if (clearance < effort.reach) {
    const SolidOnTriangles pair(solid, mesh, relative, effort.reach, found);
    const double radius = (solid.bounding_radius() + effort.reach) / relative.size;
    mesh.triangles().near(centre, radius, [&](const TriangleTree::Face& face) {
      if (norm(nearest_on_triangle(face.corners, centre) - centre) > radius) return;
      const NearFace near(face, relative);
      pair.add_corners_over(near);
      for (int side = 0; side < 3; ++side) pair.add_points_along(near, side);
    });
  }
  return select(found, clearance, effort);
}

double exact_ridge(const Shape& first, const Shape& second, const Relative& relative, const ContactPoint& one,
                   const ContactPoint& other) {
  if (!same_way(one, other)) return HUGE_VAL;
  const Vec3 normal = one.normal + other.normal;
  return ridge_between(one.position, other.position, [&](const Vec3& p) {
    const double over_first =
        first.kind() == ShapeKind::sphere ? norm(p) - sphere_radius : height_over(first, p, normal);
    // A plane's height is linear, so it adds no ridge.
    if (second.kind() == ShapeKind::plane) return over_first;
    return over_first + relative.size * height_over(second, relative.into(p), -(relative.rotation * normal));
  });
}

}  // namespace riprap
