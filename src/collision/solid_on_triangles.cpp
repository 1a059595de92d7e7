#include "collision/candidates.hpp"
#include "collision/exact_pairs.hpp"

namespace riprap {
namespace {

// A face of the second shape, in the first's frame, with the side that the first's centre is on.
struct NearFace {
  RIPRAP_PORTABLE NearFace(const TriangleView::Face& face, const Relative& relative)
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

  Vec3 corners[3];
  Vec3 up;
  Vec3 inward[3];  // from each edge into this face
  Vec3 onward[3];  // and into its neighbour
};

struct Lowest {
  double at;
  Jet jet;
};

// Where a field is least on a short line. Newton's method is kept in a bracket, since over an edge the field is kinked.
RIPRAP_PORTABLE Lowest lowest_on_line(const FieldView& field, const Vec3& from, const Vec3& along, double length) {
  const auto jet_at = [&](double at) { return field.jet(cast<float>(from + at * along)); };
  const auto slope = [&](const Jet& jet) { return dot(cast<double>(jet.gradient), along); };
  double at = length / 2;
  Jet jet = jet_at(at);
  const double end = slope(jet) > 0 ? 0 : length;
  if (const Jet there = jet_at(end); slope(there) * slope(jet) >= 0) return {end, there};
  double low = lesser(at, end);
  double high = greater(at, end);
  for (int round = 0; round < 12 && std::abs(slope(jet)) > 1e-4; ++round) {
    const double next = at - slope(jet) / dot(jet.hessian * cast<float>(along), cast<float>(along));
    at = next > low && next < high ? next : (low + high) / 2;
    jet = jet_at(at);
    (slope(jet) > 0 ? high : low) = at;
  }
  return {at, jet};
}

class SolidOnTriangles {
 public:
  RIPRAP_PORTABLE SolidOnTriangles(const Shape& solid, const Shape& mesh, const Relative& relative, double reach,
                                   Points& found)
      : solid_(solid),
        field_(solid.smooth().view.field),
        mesh_(mesh),
        relative_(relative),
        reach_(reach),
        found_(found) {}

  // A hook or a ring may come at a face from the side that its centre is not on.
  RIPRAP_PORTABLE void add_corners_over(const NearFace& face) const {
    add_corners_over(face, face.up);
    if (!solid_.corner_roots().all_reach_centre) add_corners_over(face, -face.up);
  }

  RIPRAP_PORTABLE void add_points_along(const NearFace& face, int side) {
    const Vec3& from = face.corners[side];
    const Vec3& to = face.corners[(side + 1) % 3];
    if (dot(face.onward[side], face.inward[side]) < -1 + 1e-10) return;  // inside a flat region
    const double length = norm(to - from);
    const Vec3 along = (to - from) / length;
    const double middle = -dot(from, along);
    const double radius = solid_.bounding_radius() + reach_;
    const double end = lesser(length, middle + radius);
    for (double at = greater(0.0, middle - radius); at <= end;) {
      const double height = field_.estimate(cast<float>(from + at * along));
      if (height < reach_ + sample_spacing) {
        const double low = greater(0.0, at - sample_spacing / 2);
        add_lowest_between(face, side, from + low * along, along, lesser(end, at + sample_spacing / 2) - low);
      }
      if (at == end) break;
      at = lesser(end, at + greater(sample_spacing, height - reach_ - sample_spacing));
    }
  }

  // A spike that passes just beside a face can swallow its edge with no corner over it. This is then the contact.
  RIPRAP_PORTABLE void add_buried_edge() const {
    if (buried_.gap < 0 && !any_of(found_, [&](const ContactPoint& p) { return p.gap <= buried_.gap; })) {
      found_.push_back(buried_);
    }
  }

 private:
  RIPRAP_PORTABLE void add_corners_over(const NearFace& face, const Vec3& up) const {
    const auto height = [&](const Vec3& p) { return dot(up, p - face.corners[0]); };
    const auto is_clear = [&](const Vec3& centre, double radius) {
      const double lowest = height(centre) - radius;
      if (lowest > reach_) return true;
      for (int side = 0; side < 3; ++side) {
        // A corner pressed into a crease lies beyond both faces, by up to its depth.
        const double leeway = dot(face.onward[side], up) > 1e-9 ? greater(-lowest, 0.0) : 0.0;
        if (dot(centre - face.corners[side], face.inward[side]) + radius < -leeway) return true;
      }
      return false;
    };
    const Span<CornerRoot> roots = solid_.corner_roots().roots;
    for_corners(solid_.corner_tree(), is_clear, [&](std::uint32_t index) {
      const Vec3& corner = solid_.corners()[index];
      const double gap = height(corner);
      if (height(roots[index].end) <= 0 || (gap < -1e-9 && !came_through(corner, roots[index], -gap))) return;
      found_.push_back({corner - (gap / 2) * up, -up, gap});
    });
  }

  // A corner behind a face has come through it only if the mesh cuts its root and no way out is shorter.
  [[nodiscard]] RIPRAP_PORTABLE bool came_through(const Vec3& corner, const CornerRoot& root, double depth) const {
    const TriangleView& triangles = mesh_.triangles();
    const Vec3 there = relative_.into(corner);
    const Vec3 inner = relative_.into(root.inner);
    if (triangles.first_cut(there, inner) > 1 && triangles.first_cut(inner, relative_.into(root.end)) > 1) return false;
    return relative_.size * norm(triangles.nearest(there) - there) > 0.99 * depth;
  }

  RIPRAP_PORTABLE void add_lowest_between(const NearFace& face, int side, const Vec3& from, const Vec3& along,
                                          double length) {
    const auto [at, jet] = lowest_on_line(field_, from, along, length);
    const double slope = norm(jet.gradient);
    const double gap = jet.value / greater(slope, 0.6);
    if (gap > reach_ || slope < 0.3) return;
    const Vec3 normal = normalized(cast<double>(jet.gradient));
    const Vec3 point = from + at * along;
    // Where the gap narrows into either face, the contact is on that face and not on this edge.
    const Vec3& into = dot(normal, face.inward[side] - face.onward[side]) < 0 ? face.inward[side] : face.onward[side];
    const bool level = std::abs(dot(normal, along)) < 0.05;
    if (level ? dot(normal, into) > -0.05 : is_foremost(point, -normal)) {
      found_.push_back({point - (gap / 2) * normal, normal, gap});
    } else if (const double sure = gap + solid_.tolerance() / 2; level && sure < buried_.gap) {
      const Vec3 off_face = normal - dot(normal, into) * into;
      if (norm(off_face) > 0.1) buried_ = {point, normalized(off_face), sure};
    }
  }

  // Whether the mesh falls away on all sides of a point, as it does at a tip and not partway along an edge.
  [[nodiscard]] RIPRAP_PORTABLE bool is_foremost(const Vec3& point, const Vec3& direction) const {
    constexpr double probe = 1e-3;
    const Vec3 ahead = relative_.into(point + probe * direction);
    return relative_.size * norm(mesh_.triangles().nearest(ahead) - ahead) > 0.998 * probe;
  }

  const Shape& solid_;
  const FieldView& field_;
  const Shape& mesh_;
  const Relative& relative_;
  double reach_;
  Points& found_;
  ContactPoint buried_;  // the deepest point of an edge that was left to its face
};

}  // namespace

RIPRAP_OUTLINE Manifold solid_on_triangles(const Shape& solid, const Shape& mesh, const Relative& relative,
                                           const Effort& effort) {
  Points& found = cleared_candidates(effort);
  const Vec3 centre = relative.into({});
  const double clearance = relative.size * norm(mesh.triangles().nearest(centre) - centre) - solid.bounding_radius();
  if (clearance < effort.reach) {
    SolidOnTriangles pair(solid, mesh, relative, effort.reach, found);
    const double radius = (solid.bounding_radius() + effort.reach) / relative.size;
    mesh.triangles().near(centre, radius, [&](const TriangleView::Face& face) {
      if (norm(nearest_on_triangle(face.corners, centre) - centre) > radius) return;
      const NearFace near(face, relative);
      pair.add_corners_over(near);
      for (int side = 0; side < 3; ++side) pair.add_points_along(near, side);
    });
    pair.add_buried_edge();
  }
  return choose_among(found, clearance, effort);
}

}  // namespace riprap
