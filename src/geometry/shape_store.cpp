#include "geometry/shape_store.hpp"

#include <algorithm>

#include "geometry/shape_spec.hpp"
#include "geometry/surface_points.hpp"

namespace riprap {
namespace {

bool alike(const Shape& one, const Shape& other) {
  return one.kind() == other.kind() && one.tolerance() == other.tolerance() && one.inertia() == other.inertia() &&
         one.needs_field() == other.needs_field() && one.parts().size() == other.parts().size() &&
         one.origin().size == other.origin().size && one.mesh().vertices == other.mesh().vertices &&
         one.mesh().triangles == other.mesh().triangles && (one.true_cam() == nullptr) == (other.true_cam() == nullptr);
}

bool is_near_unit_size(const Vec3& point) { return norm2(point) < 1e12; }

template <class Faces>
bool is_surface(const std::vector<Vec3>& points, const Faces& faces) {
  const auto is_listed = [&](int corner) { return corner >= 0 && corner < std::ssize(points); };
  return std::ranges::all_of(points, is_near_unit_size) && std::ranges::all_of(faces, [&](const auto& face) {
           return face.size() >= 3 && std::ranges::all_of(face, is_listed);
         });
}

// Calls keep_one(item) for each item of a list that loading first brings to its length.
template <class T, class KeepOne>
void keep_list(State& state, std::string_view name, std::vector<T>& items, const KeepOne& keep_one) {
  state.within(name, [&] {
    items.resize(state.count("count", items.size()));
    for (T& item : items) keep_one(item);
  });
}

}  // namespace

std::size_t ShapeStore::number_of(const SharedShape& shape) {
  if (const auto found = std::ranges::find(shapes_, shape); found != shapes_.end()) return found - shapes_.begin();
  for (const Shape::Part& part : shape->parts()) number_of(part.shape);
  shapes_.push_back(shape);
  return shapes_.size() - 1;
}

void ShapeStore::refer(State& state, std::string_view name, SharedShape& shape) {
  std::size_t number = state.loading() ? 0 : number_of(shape);
  state(name, number);
  state.require(number < shapes_.size());
  shape = shapes_[number];
}

void ShapeStore::refer(State& state, std::string_view name, std::vector<SharedShape>& shapes) {
  keep_list(state, name, shapes, [&](SharedShape& shape) { refer(state, "shape", shape); });
}

// Saves `from`, or else loads a shape and returns it.
SharedShape ShapeStore::transfer(State& state, const Shape& from) {
  auto shape = std::make_shared<Shape>(from.kind_);
  const auto field = [&](std::string_view name, auto member) { state(name, (*shape).*member = from.*member); };
  field("kind", &Shape::kind_);
  field("bounding_radius", &Shape::bounding_radius_);
  field("inertia", &Shape::inertia_);
  field("tolerance", &Shape::tolerance_);
  field("name", &Shape::name_);
  Shape::Origin& origin = shape->origin_ = from.origin_;
  state("origin_centre", origin.centre);
  state("origin_axes", origin.axes);
  state("origin_size", origin.size);
  TriangleMesh& mesh = shape->mesh_ = from.mesh_;
  state("vertices", mesh.vertices);
  state("triangles", mesh.triangles);

  Hull hull = from.polyhedron_ ? from.polyhedron_->hull() : Hull{};
  state("hull_corners", hull.corners);
  state("hull_faces", hull.faces);
  Cylinder round = from.round_.value_or(Cylinder{});
  state("round_radius", round.radius);
  state("round_half_height", round.half_height);
  state("round_middle", round.middle);
  state("round_tip", round.tip);
  CamSpec cam;
  if (from.cam_) cam = {from.cam_->profile.angles(), from.cam_->profile.radii(), from.cam_->height};
  state("cam_angles", cam.angles);
  state("cam_radii", cam.radii);
  state("cam_height", cam.height);
  keep_list(state, "spheres", shape->spheres_ = from.spheres_, [&](ClumpSphere& sphere) {
    state("centre", sphere.centre);
    state("radius", sphere.radius);
  });
  keep_list(state, "parts", shape->parts_ = from.parts_, [&](Shape::Part& part) {
    refer(state, "shape", part.shape);
    state("centre", part.centre);
    state("axes", part.axes);
    state("size", part.size);
  });
  if (!state.loading()) return nullptr;

  if (shape->kind_ == ShapeKind::point) return Shape::point();
  if (shape->kind_ == ShapeKind::sphere) return Shape::sphere();
  if (shape->kind_ == ShapeKind::plane) return Shape::plane();
  state.require(shape->kind_ < ShapeKind::plane && shape->bounding_radius_ > 1e-6 && shape->bounding_radius_ < 1e6 &&
                shape->tolerance_ >= 0 && shape->tolerance_ < 1 && !mesh.triangles.empty() &&
                is_surface(mesh.vertices, mesh.triangles));
  state.require(is_surface(hull.corners, hull.faces) && hull.corners.size() <= Polyhedron::most_corners &&
                hull.faces.size() < Polyhedron::most_faces && (!(round.radius > 0) || !hull.corners.empty()));
  state.require(shape->spheres_.size() <= most_clump_spheres &&
                std::ranges::all_of(shape->spheres_, [](const ClumpSphere& one) {
                  return is_near_unit_size(one.centre) && one.radius > 0 && one.radius < 1e6;
                }));
  state.require(std::ranges::all_of(shape->parts_, [](const Shape::Part& part) {
    const ShapeKind kind = part.shape->kind();
    return kind != ShapeKind::point && kind != ShapeKind::plane && is_near_unit_size(part.centre) && part.size > 0 &&
           part.size < 1e6;
  }));
  if (!hull.corners.empty()) shape->polyhedron_.emplace(hull);
  if (round.radius > 0) shape->round_ = round;
  state.require(cam.angles.size() == cam.radii.size());
  if (!cam.radii.empty()) shape->cam_ = Cam{{cam.angles, cam.radii}, cam.height};
  const auto same = std::ranges::find_if(known_, [&](const SharedShape& other) { return alike(*shape, *other); });
  if (same != known_.end()) return *same;
  if (!shape->spheres_.empty()) return shape;
  shape->triangles_ = TriangleTree(mesh);
  if (shape->kind_ != ShapeKind::solid) return shape;
  shape->corners_ = corners_of(mesh);
  state.require(!shape->corners_.empty());
  shape->corner_tree_ = point_tree(shape->corners_);
  return shape;
}

void ShapeStore::keep(State& state) {
  const std::size_t count = state.count("count", shapes_.size());
  for (std::size_t number = 0; number < count; ++number) {
    if (state.loading()) {
      shapes_.push_back(transfer(state, *Shape::point()));
    } else {
      transfer(state, *shapes_[number]);
    }
  }
}

}  // namespace riprap
