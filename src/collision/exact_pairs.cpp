#include "collision/exact_pairs.hpp"

#include "collision/candidates.hpp"

namespace riprap {
namespace {

constexpr double sphere_radius = 0.5;

// A unit sphere and the nearest point of something else.
RIPRAP_PORTABLE ContactPoint sphere_point(const Vec3& normal, double distance) {
  const double gap = distance - sphere_radius;
  return {(sphere_radius + gap / 2) * normal, normal, gap};
}

RIPRAP_PORTABLE Manifold at_most_one(const ContactPoint& point, const Effort& effort) {
  Manifold result;
  result.clearance = greater(effort.reach, point.gap);
  if (point.gap < effort.reach) result.add(point);
  return result;
}

// The distance to a shape. For a mesh, it is taken as positive on the side that `outward` points to.
RIPRAP_PORTABLE double height_over(const Shape& shape, const Vec3& p, const Vec3& outward) {
  if (shape.kind() == ShapeKind::sphere) return norm(p) - sphere_radius;
  if (!shape.spheres().empty()) return distance_to(shape.spheres(), p);
  const Vec3 offset = p - shape.triangles().nearest(p);
  return std::copysign(norm(offset), dot(offset, outward));
}

}  // namespace

RIPRAP_OUTLINE Manifold sphere_on_sphere(const Relative& second, const Effort& effort) {
  return at_most_one(sphere_point(normalized(second.centre), norm(second.centre) - second.size * sphere_radius),
                     effort);
}

RIPRAP_OUTLINE Manifold sphere_on_plane(const Relative& plane, const Effort& effort) {
  return at_most_one(sphere_point(-plane.rotation.z, -dot(plane.rotation.z, plane.centre)), effort);
}

RIPRAP_OUTLINE Manifold sphere_on_triangles(const Shape& mesh, const Relative& relative, const Effort& effort) {
  using Hit = Workspace::Hit;
  List<Hit>& hits = workspace_of(effort).hits.clear();
  const Vec3 centre = relative.into({});
  const double radius = (sphere_radius + effort.reach) / relative.size;
  mesh.triangles().near(centre, radius, [&](const TriangleView::Face& face) {
    const Vec3 point = nearest_on_triangle(face.corners, centre);
    if (norm(point - centre) < radius) hits.push_back({norm(point - centre), point, &face.corners});
  });
  hits.sort([](const Hit& a, const Hit& b) {
    return a.distance != b.distance ? a.distance < b.distance : a.triangle < b.triangle;
  });

  if (hits.empty()) {
    return {.clearance = relative.size * norm(mesh.triangles().nearest(centre) - centre) - sphere_radius};
  }
  Points& found = cleared_candidates(effort);
  const double same = 1e-5 * radius;
  for (const Hit* hit = hits.begin(); hit != hits.end(); ++hit) {
    // A point on the rim of a nearer triangle is no local minimum.
    const auto covers = [&](const Hit& other) {
      return norm2(nearest_on_triangle(*other.triangle, hit->point) - hit->point) < same * same;
    };
    const Hit* nearer = hit;
    while (nearer != hits.begin() && !covers(nearer[-1])) --nearer;
    if (nearer != hits.begin()) continue;
    const Vec3 offset = relative.out_of(hit->point);
    found.push_back(sphere_point(hit->distance > 0 ? normalized(offset) : Vec3{0, 0, 1}, norm(offset)));
  }
  return choose_among(found, 0, effort, [](int /*index*/) { return true; });
}

RIPRAP_OUTLINE Manifold solid_on_plane(const Shape& solid, const Relative& plane, const Effort& effort) {
  Points& found = cleared_candidates(effort);
  const Vec3& up = plane.rotation.z;
  const double level = dot(up, plane.centre);
  const ProminentView* few = solid.prominent_corners();
  const double hidden = few != nullptr ? solid.tolerance() / 5 : 0;
  double clearance = HUGE_VAL;
  const auto is_clear = [&](const Vec3& centre, double radius) {
    const double lowest = dot(up, centre) - level - radius - hidden;
    clearance = lesser(clearance, lowest > effort.reach ? lowest : HUGE_VAL);
    return lowest > effort.reach;
  };
  const auto point_at = [&](const Vec3& corner) {
    const double gap = dot(up, corner) - level;
    return ContactPoint{corner - (gap / 2) * up, -up, gap};
  };
  List<std::uint32_t>& indices = workspace_of(effort).indices.clear();
  const Span<Vec3> corners = few != nullptr ? few->corners : Span<Vec3>(solid.corners());
  for_corners(few != nullptr ? few->tree : Span<PointNode>(solid.corner_tree()), is_clear, [&](std::uint32_t index) {
    ask_for(&corners[index]);
    indices.push_back(index);
  });
  for (const std::uint32_t index : indices) found.push_back(point_at(corners[index]));
  for (int i = 0; few != nullptr && i < found.size(); ++i) {
    if (lowest_nearby(found.begin(), found.size(), i, sample_spacing, SameWay()))
      found[i] = point_at(few->lowest_from(indices[i], up));
  }
  return choose_among(found, found.empty() ? clearance : 0, effort);
}

RIPRAP_OUTLINE double exact_ridge(const Shape& first, const Shape& second, const Relative& relative,
                                  const ContactPoint& one, const ContactPoint& other) {
  if (!SameWay()(one, other)) return HUGE_VAL;
  const Vec3 normal = one.normal + other.normal;
  // The way over any third sphere of a clump leads through a point of that sphere's own.
  const auto height = [](const Shape& shape, int a, int b, const Vec3& p, const Vec3& outward) {
    if (a < 0 || shape.spheres().empty()) return height_over(shape, p, outward);
    const auto over = [&](const ClumpSphere& sphere) { return norm(p - sphere.centre) - sphere.radius; };
    return lesser(over(shape.spheres()[a]), over(shape.spheres()[b]));
  };
  return ridge_between(one, other, [&](const Vec3& p) {
    const double over_first = height(first, one.first_sphere, other.first_sphere, p, normal);
    // A plane's height is linear, so it adds no ridge.
    if (second.kind() == ShapeKind::plane) return over_first;
    return over_first + relative.size * height(second, one.second_sphere, other.second_sphere, relative.into(p),
                                               -(relative.rotation * normal));
  });
}

}  // namespace riprap
