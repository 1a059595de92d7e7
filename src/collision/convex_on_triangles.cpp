#include "collision/candidates.hpp"
#include "collision/convex_pairs.hpp"
#include "collision/folded_face.hpp"
#include "collision/overlay.hpp"

// A convex body meets a mesh with its corners on the faces, and anywhere on the edges that stand out. Edges inside a
// flat or in a crease are never tested, so a seam makes no bump.

namespace riprap {
namespace {

// Gaps are bounded this far beyond the reach, so that a pair that is apart can wait.
constexpr double mesh_look_ahead = 0.15;

// An edge is still held to bear where the gap narrows into one of its faces by this slope.
constexpr double level_slope = 0.05;

RIPRAP_PORTABLE Vec3 corner_of(const ContactPoint& point) { return point.position - (point.gap / 2) * point.normal; }

RIPRAP_PORTABLE bool any_overlaps(const Points& points) {
  return any_of(points, [](const ContactPoint& point) { return point.gap < 0; });
}

RIPRAP_PORTABLE bool comes_before(const Vec3& a, const Vec3& b) {
  return a.x != b.x ? a.x < b.x : (a.y != b.y ? a.y < b.y : a.z < b.z);
}

// The pose of the wedge between an edge and a point in each of its faces. It is a shear, which `separation` can take.
RIPRAP_PORTABLE Relative wedge_at(const ConvexBody& edge, const Vec3& inward, const Vec3& onward, const Vec3& contact) {
  constexpr double depth = 0.1;
  // It is thickest beside the contact, but tapers to the edge's ends as a tip of the mesh would.
  const Vec3& along = edge.pose.rotation.z;
  const double room = greater(0.0, (edge.pose.size - depth) / 2);
  const Vec3 beside = clamped(dot(contact - edge.pose.centre, along), -room, room) * along;
  const Mat3 shear{edge.pose.size * along, beside + depth * inward, beside + depth * onward};
  return {shear, edge.pose.centre + 0.25 * (shear.y + shear.z), 1};
}

class ConvexOnTriangles {
 public:
  RIPRAP_PORTABLE ConvexOnTriangles(const Shape& convex, const Shape& mesh, const Relative& relative,
                                    const Effort& effort)
      : body_(convex_body(convex)),
        triangles_(mesh.triangles()),
        relative_(relative),
        radius_(convex.bounding_radius()),
        effort_(effort) {}

  RIPRAP_PORTABLE Manifold search() {
    const Vec3 centre = relative_.into({});
    const double range = (radius_ + clearance_) / relative_.size;
    bool any = false;
    triangles_.near(centre, range, [&](const TriangleView::Face& face) {
      const double distance = relative_.size * norm(nearest_on_triangle(face.corners, centre) - centre) - radius_;
      any = any || distance < reach_ + mesh_look_ahead;
      if (distance < greater(clearance_, reach_)) look_at(face, distance);
    });
    if (!any) return {.clearance = relative_.size * norm(triangles_.nearest(centre) - centre) - radius_};
    // Past a sharp tip, the body sees the far side of its edges as creases, without being in them.
    for (const ContactPoint& point : beyond_) {
      if (!near_ridge_ || cut_from(corner_of(point)) <= 1) corners_.push_back(point);
    }
    if (near_ridge_) corners_.erase_if([&](const ContactPoint& point) { return !is_real(point); });
    for (const ContactPoint& point : on_edges_) corners_.push_back(point);
    // Where tips meet, no one face or edge may own the overlap.
    if (!any_overlaps(corners_) && disowned_.gap < 0) corners_.push_back(disowned_);
    Manifold result = outline_of(corners_, effort_);
    if (corners_.empty()) result.clearance = greater(clearance_, reach_);
    return result;
  }

 private:
  RIPRAP_PORTABLE void look_at(const TriangleView::Face& face, double distance) {
    FoldedFace near{
        {relative_.out_of(face.corners.a), relative_.out_of(face.corners.b), relative_.out_of(face.corners.c)}};
    const Vec3 normal = normalized(cross(near.corners[1] - near.corners[0], near.corners[2] - near.corners[0]));
    near.up = dot(normal, near.corners[0]) < 0 ? normal : -normal;
    const double height = dot(near.up, near.corners[0]);
    const double gap = greater(distance, dot(near.up, body_.support(-near.up, 0).point) - height);
    clearance_ = lesser(clearance_, gap);
    if (gap >= reach_) return;

    near.find_folds(face, relative_);
    body_.for_corners_over(near.up, height, reach_,
                           [&](const Vec3& corner, double over) { add_corner(near, corner, over); });
    const Vec3 own[3] = {face.corners.c, face.corners.a, face.corners.b};
    for (int side = 0; side < 3; ++side) {
      const bool stands_out = near.folds[side] == Fold::ridge || near.folds[side] == Fold::hidden;
      if (stands_out) add_edge(near, side, !comes_before(face.across[side], own[side]));
    }
  }

  RIPRAP_PORTABLE void add_corner(const FoldedFace& face, const Vec3& corner, double gap) {
    const double depth = greater(-gap, 0.0);
    bool may_be_hidden = false;
    bool beyond = false;
    for (int side = 0; side < 3; ++side) {
      // A corner that is pressed into a crease lies beyond both faces.
      const Fold fold = face.folds[side];
      const double leeway = fold == Fold::crease ? 0.02 + depth : 0;
      const double within = dot(corner - face.corners[side], face.inward[side]) + 1e-9;
      if (within < -leeway) return;
      beyond = beyond || within < 0;
      may_be_hidden = may_be_hidden || fold == Fold::hidden;
    }
    // A corner that is pressed into the top of a ledge comes near the back of its side.
    if (may_be_hidden && is_hidden(corner - gap * face.up)) return;
    (beyond ? beyond_ : corners_).push_back({corner - (gap / 2) * face.up, -face.up, gap});
  }

  // Of an edge's two faces, only one is its `keeper`.
  RIPRAP_PORTABLE void add_edge(const FoldedFace& face, int side, bool keeper) {
    const Vec3& from = face.corners[side];
    const double length = norm(face.corners[(side + 1) % 3] - from);
    const Vec3 along = (face.corners[(side + 1) % 3] - from) / length;
    const double middle = -dot(from, along);
    const double half2 = (radius_ + reach_) * (radius_ + reach_) - norm2(from + middle * along);
    if (half2 <= 0) return;
    const double start = greater(0.0, middle - root(half2));
    const double end = lesser(length, middle + root(half2));
    if (end <= start) return;
    near_ridge_ = true;
    if (!keeper) return;

    const Vec3 ends[2] = {from + start * along, from + end * along};
    const Outcome outcome = add_stretch(face, side, ends[0], ends[1]);
    if (outcome == Outcome::settled) return;
    // An edge that runs into another face, as in the corner of a box with a rim, does not end for the body there: it
    // lies against that face, and a little in it.
    constexpr double burial = 0.02;
    const Vec3 beyond = outcome == Outcome::past_end ? ends[1] + burial * along : ends[0] - burial * along;
    const Vec3 own = relative_.into(beyond);
    if (relative_.size * norm(triangles_.nearest(own) - own) > 1e-6 && !is_hidden(beyond)) return;
    add_stretch(face, side, outcome == Outcome::past_end ? ends[0] : beyond,
                outcome == Outcome::past_end ? beyond : ends[1]);
  }

  enum class Outcome : std::uint8_t { settled, past_start, past_end };

  RIPRAP_PORTABLE Outcome add_stretch(const FoldedFace& face, int side, const Vec3& start, const Vec3& end) {
    const Vec3 along = normalized(end - start);
    const Vec3& inward = face.inward[side];
    const PolyhedronView segment = segment_hull();
    const ConvexBody edge{
        &segment, nullptr, {{inward, cross(along, inward), along}, 0.5 * (start + end), norm(end - start)}};
    const Vec3& onward = face.onward[side];
    const auto leads_out = [&](const Vec3& normal) {
      return dot(normal, inward) > -level_slope && dot(normal, onward) > -level_slope;
    };
    Separation parting = separation(body_, edge, 0, reach_);
    // A tip can swallow an edge, whose shortest way out is then into the mesh. A wedge has no such way.
    const bool swallowed = parting.gap < 0;
    if (parting.gap < 1e-7 && !leads_out(parting.normal)) {
      const PolyhedronView wedge = wedge_hull();
      parting = separation(body_, {&wedge, nullptr, wedge_at(edge, inward, onward, parting.on_first)}, 0, reach_);
      parting.second_corner = edge.support(-parting.normal, 0).corner;
    }
    if (swallowed && parting.gap < disowned_.gap) disowned_ = parting.point();
    if (parting.gap >= reach_ || !leads_out(parting.normal)) return Outcome::settled;
    const auto on_edge = [&](const Vec3& p) { return nearest_on_segment(edge.corner(0), edge.corner(1), p); };
    const double slant = dot(parting.normal, along);
    if (std::abs(slant) > 1e-6 &&
        !is_foremost(on_edge(parting.on_first + parting.gap * parting.normal), -parting.normal))
      return slant < 0 ? Outcome::past_end : Outcome::past_start;
    const int known = on_edges_.size();
    add_overlay(body_, edge, parting, effort_, on_edges_);
    const auto is_off_edge = [&](const ContactPoint& point) {
      const Vec3 on_mesh = point.position + (point.gap / 2) * point.normal;
      return norm(on_edge(on_mesh) - on_mesh) > 1e-5;
    };
    on_edges_.erase_if(is_off_edge, known);
    return Outcome::settled;
  }

  // The part of the way from a point to the body's centre at which the mesh first cuts it.
  [[nodiscard]] RIPRAP_PORTABLE double cut_from(const Vec3& point) const {
    return triangles_.first_cut(relative_.into(point), relative_.into({}));
  }

  [[nodiscard]] RIPRAP_PORTABLE bool is_hidden(const Vec3& point) const {
    return triangles_.first_cut(relative_.into({}), relative_.into(point)) < 1 - 1e-7;
  }

  // Near a ridge, a corner behind a face may have gone round it, or have come in through the next face.
  [[nodiscard]] RIPRAP_PORTABLE bool is_real(const ContactPoint& point) {
    if (point.gap > -1e-9) return true;
    const Vec3 corner = corner_of(point);
    const double cut = cut_from(corner);
    if (cut > 1) return false;
    const Vec3 way_out = relative_.out_of(triangles_.nearest(relative_.into(corner))) - corner;
    const bool shortest = norm(way_out) > -0.99 * point.gap;
    if (shortest && point.gap < disowned_.gap) disowned_ = point;
    if (cut * dot(point.normal, corner) < -point.gap - 1e-9) return false;
    // With an edge inside the body too, the corner may lie deeper under this face than the body lies in the mesh.
    return shortest || dot(way_out, corner) > -1e-9 || !any_overlaps(on_edges_);
  }

  // Whether the mesh falls away on all sides of a point, as it does at a tip and not partway along an edge.
  [[nodiscard]] RIPRAP_PORTABLE bool is_foremost(const Vec3& point, const Vec3& direction) const {
    constexpr double probe = 1e-3;
    const Vec3 ahead = relative_.into(point + probe * direction);
    return relative_.size * norm(triangles_.nearest(ahead) - ahead) > (1 - level_slope * level_slope) * probe;
  }

  ConvexBody body_;
  const TriangleView& triangles_;
  const Relative& relative_;
  double radius_;
  const Effort& effort_;
  double reach_ = effort_.reach;
  double clearance_ = reach_ + mesh_look_ahead;
  bool near_ridge_ = false;
  ContactPoint disowned_;  // the deepest sure overlap, whether or not it was taken
  Points& corners_ = cleared_candidates(effort_);
  Points& beyond_ = workspace_of(effort_).beyond.clear();  // corners that have passed a crease
  Points& on_edges_ = workspace_of(effort_).on_edges.clear();
};

}  // namespace

RIPRAP_OUTLINE Manifold convex_on_triangles(const Shape& convex, const Shape& mesh, const Relative& relative,
                                            const Effort& effort) {
  return ConvexOnTriangles(convex, mesh, relative, effort).search();
}

RIPRAP_OUTLINE bool on_one_flat(const Shape& mesh, const Relative& relative, const ContactPoint& one,
                                const ContactPoint& other) {
  if (dot(one.normal, other.normal) < 1 - 1e-6) return false;
  const Vec3 middle = relative.into(0.5 * (one.position + other.position) + (one.gap + other.gap) / 4 * one.normal);
  return relative.size * norm(mesh.triangles().nearest(middle) - middle) < 1e-6;
}

}  // namespace riprap
