#include "collision/contour.hpp"

#include "collision/round_curve.hpp"

namespace riprap {
namespace {

using namespace contours;

void move(Feature& feature, const Stance& stance) {
  feature.locus = feature.locus.moved(stance);
  if (feature.locus.kind != Kind::rim && feature.locus.kind != Kind::apex) {
    for (Vec3& way : feature.ways) way = stance.turn * way;
  }
  for (Side& side : feature.sides)
    side = {stance.out_of(side.corner), stance.turn * side.inward, stance.turn * side.beyond};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 along;
    along[axis] = 1;
    feature.box.low[axis] = -extent_of(feature, -along);
    feature.box.high[axis] = extent_of(feature, along);
  }
}

// Across each face, and on a small hull across each pair of edges.
double least_width(const Polyhedron& hull) {
  const Span<Vec3> corners = hull.corners();
  double least = HUGE_VAL;
  const auto measure = [&](const Vec3& across) {
    least = std::min(least, dot(across, corners[hull.farthest(across, 0)] - corners[hull.farthest(-across, 0)]));
  };
  for (const Polyhedron::Plane& plane : hull.planes()) measure(plane.normal);
  std::vector<Vec3> edges;
  for (int from = 0; from < std::ssize(corners) && corners.size() <= 32; ++from) {
    for (const Polyhedron::Link& link : hull.links(from)) {
      if (link.to > from) edges.push_back(normalized(corners[link.to] - corners[from]));
    }
  }
  for (const Vec3& one : edges) {
    for (const Vec3& other : edges) {
      if (norm(cross(one, other)) > 1e-6) measure(normalized(cross(one, other)));
    }
  }
  return least;
}

// The width of a hollow solid says nothing of its walls. This is the depth under its faces, of which a tenth by area
// have less.
double wall_thickness(const Shape& shape) {
  const TriangleMesh& mesh = shape.mesh();
  const double far = 2 * shape.bounding_radius();
  std::vector<std::pair<double, double>> depths;
  double total = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vec3 area = cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]);
    const Vec3 start = (mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]) / 3 - 1e-9 * normalized(area);
    const double part = shape.triangles().first_cut(start, start - far * normalized(area));
    depths.emplace_back(1e-9 + far * std::min(part, 1.0), norm(area));
    total += norm(area);
  }
  std::ranges::sort(depths);
  double passed = 0;
  return std::ranges::find_if(depths, [&](const auto& depth) { return (passed += depth.second) >= total / 10; })->first;
}

// Whether some edge is so blunt that it must stand for a curve.
bool looks_curved(const Polyhedron& hull) {
  for (int corner = 0; corner < std::ssize(hull.corners()); ++corner) {
    for (const Polyhedron::Link& out : hull.links(corner)) {
      for (const Polyhedron::Link& back : hull.links(out.to)) {
        if (back.to == corner && dot(hull.planes()[out.face].normal, hull.planes()[back.face].normal) > 0.9)
          return true;
      }
    }
  }
  return false;
}

// How far a cam may stand out of its mesh: by no more than the tangents at the ends of each side.
double bulge(const CamProfile& profile) {
  double most = 0;
  for (int side = 0; side < Cam::sides; ++side) {
    const CurvePoint from = profile.at(2 * pi * side / Cam::sides);
    const CurvePoint to = profile.at(2 * pi * (side + 1) / Cam::sides);
    most = std::max(most, norm(to.place - from.place) * (profile.convex() ? norm(to.tangent - from.tangent) / 2 : 1));
  }
  return most;
}

}  // namespace

Contour::Contour(const Shape& shape, Detection detection) : has_seams_(!shape.parts().empty()) {
  add(shape, {}, detection);
}

void Contour::add(const Shape& shape, const Stance& stance, Detection detection) {
  Piece piece{.stance = stance, .radius = stance.size * shape.bounding_radius()};
  if (shape.has_pieces()) {
    for (const auto& [centre, radius] : shape.spheres())
      add(*Shape::sphere(), stance.after({.centre = centre, .size = 2 * radius}), detection);
    for (const Shape::Part& part : shape.parts())
      add(*part.shape, stance.after({to_matrix(part.axes), part.centre, part.size}), detection);
  } else if (shape.kind() == ShapeKind::sphere) {
    piece.form = Piece::Form::sphere;
    piece.thickness = stance.size;
    add_piece(std::move(piece), {{.locus = {.radius = 0.5}}}, stance);
  } else if (shape.kind() == ShapeKind::plane) {
    piece.form = Piece::Form::plane;
    piece.radius = piece.thickness = HUGE_VAL;
    add_piece(std::move(piece), {{.locus = {.kind = Kind::face, .axis = {0, 0, 1}}}}, stance);
  } else if (shape.kind() == ShapeKind::surface) {
    piece.form = Piece::Form::concave;
    faceted_ = true;
    add_piece(std::move(piece), features_of(shape.mesh(), false), stance);
  } else if (shape.kind() == ShapeKind::solid) {
    add_solid(shape, std::move(piece), detection);
  }
}

void Contour::add_solid(const Shape& shape, Piece piece, Detection detection) {
  const Stance stance = piece.stance;
  const Polyhedron* hull = shape.polyhedron();
  if (hull != nullptr) {
    // Faces that were merged in spite of a file's rounding are not flat enough here.
    piece.hull = hull->warp() > exactly_flat ? Polyhedron(convex_hull(hull->hull().corners, exactly_flat)) : *hull;
  } else {
    piece.form = Piece::Form::concave;
  }
  piece.thickness = stance.size * (hull != nullptr ? least_width(*hull) : wall_thickness(shape));

  if (const Cylinder* round = shape.round(); round != nullptr && detection == Detection::geometry) {
    piece.round = round;
    if (round->tip == 0) piece.thickness = 2 * stance.size * std::min(round->radius, round->half_height);
    return add_piece(std::move(piece), features_of(*round), stance);
  }
  if (const Cam* cam = shape.true_cam(); cam != nullptr && detection == Detection::geometry) {
    const Shape::Origin& origin = shape.origin();
    const Stance made = stance.after(Stance{to_matrix(origin.axes), origin.centre, origin.size}.reversed());
    piece.proud = made.size * bulge(cam->profile);
    piece.radius += piece.proud;
    return add_piece(std::move(piece), features_of(*cam), made);
  }
  faceted_ = faceted_ || hull == nullptr || looks_curved(*hull);
  std::vector<Feature> features = hull != nullptr ? features_of(piece.hull->hull()) : features_of(shape.mesh(), true);
  add_piece(std::move(piece), std::move(features), stance);
}

void Contour::add_piece(Piece piece, std::vector<Feature> features, const Stance& stance) {
  piece.first = static_cast<std::uint32_t>(features_.size());
  piece.count = static_cast<std::uint32_t>(features.size());
  for (Feature& feature : features) {
    move(feature, stance);
    feature.name += piece.first;
    features_.push_back(std::move(feature));
  }
  if (piece.form == Piece::Form::concave) piece.tree = BoxTree(this->features(piece));
  pieces_.push_back(std::move(piece));
}

std::shared_ptr<const Contour> contour_of(const Shape& shape, Detection detection) {
  return std::make_shared<const Contour>(shape, detection);
}

bool faceted(const Contour& contour) { return contour.faceted(); }

double thickness(const Contour& contour) {
  double least = HUGE_VAL;
  for (const Piece& piece : contour.pieces()) least = std::min(least, piece.thickness);
  return least;
}

}  // namespace riprap
