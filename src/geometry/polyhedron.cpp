#include "geometry/polyhedron.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace riprap {

struct Polyhedron::Arrays {
  Hull hull;
  std::vector<std::uint16_t> first_links{0};
  std::vector<Link> links;
  std::vector<Plane> planes;
};

Polyhedron::Polyhedron(const Hull& hull) {
  const auto own = std::make_shared<Arrays>(Arrays{{hull.corners, hull.faces}});
  std::vector<std::vector<Link>> leaving(hull.corners.size());
  double most_warp = 0;
  for (const std::vector<int>& face : hull.faces) {
    const Vec3 normal = normalized(area_vector(hull, face));
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (std::size_t i = 0; i < face.size(); ++i) {
      leaving[face[i]].push_back(
          {static_cast<std::uint16_t>(face[(i + 1) % face.size()]), static_cast<std::uint16_t>(own->planes.size())});
      low = std::min(low, dot(normal, hull.corners[face[i]]));
      high = std::max(high, dot(normal, hull.corners[face[i]]));
    }
    own->planes.push_back({normal, high});
    most_warp = std::max(most_warp, high - low);
  }
  for (const std::vector<Link>& some : leaving) {
    own->links.insert(own->links.end(), some.begin(), some.end());
    own->first_links.push_back(static_cast<std::uint16_t>(own->links.size()));
  }
  PolyhedronView::operator=({own->hull.corners, own->first_links, own->links, own->planes, most_warp});
  arrays_ = own;
}

Hull Polyhedron::hull() const { return arrays_->hull; }

std::optional<Polyhedron> Polyhedron::of(const TriangleMesh& closed, double volume, double rounding) {
  Hull hull;
  try {
    // Merging is slow, so the plain hull rules out most meshes first.
    hull = convex_hull(closed.vertices);
    if (hull.volume > (1 + 100 * rounding) * volume || hull.corners.size() > 8 * most_corners) return std::nullopt;
    hull = convex_hull(hull.corners, rounding);
  } catch (const InputError&) {
    return std::nullopt;
  }
  if (hull.corners.size() > most_corners) return std::nullopt;
  Polyhedron result(hull);
  // A narrow slot takes little volume.
  const auto lies_on_hull = [&](const auto& corners) {
    const Vec3 middle = (closed.vertices[corners[0]] + closed.vertices[corners[1]] + closed.vertices[corners[2]]) / 3;
    return std::ranges::any_of(
        result.planes(), [&](const Plane& plane) { return plane.offset - dot(plane.normal, middle) < 20 * rounding; });
  };
  if (!std::ranges::all_of(closed.triangles, lies_on_hull)) return std::nullopt;
  return result;
}

Hull prism_in(const Cylinder& round) {
  const auto [radius, half_height, middle, tip] = round;
  constexpr int sides = 64;
  const int rings = half_height > 0 ? 2 : 1;
  const auto lower = [&](int side) { return rings * (side % sides); };
  const auto upper = [&](int side) { return lower(side) + rings - 1; };
  Hull hull;
  hull.faces.resize(tip > 0 ? 1 : 2);
  for (int side = 0; side < sides; ++side) {
    const double angle = 2 * pi * side / sides;
    for (int ring = 0; ring < rings; ++ring) {
      hull.corners.push_back(
          {radius * std::cos(angle), radius * std::sin(angle), middle + (2 * ring - 1) * half_height});
    }
    if (rings == 2) hull.faces.push_back({lower(side), lower(side + 1), upper(side + 1), upper(side)});
    if (tip > 0) {
      hull.faces.push_back({rings * sides, lower(side + 1), lower(side)});
      hull.faces[0].push_back(upper(side));
    } else {
      hull.faces[0].push_back(lower(sides - 1 - side));
      hull.faces[1].push_back(upper(side));
    }
  }
  if (tip > 0) hull.corners.push_back(round.apex());
  return hull;
}

}  // namespace riprap
