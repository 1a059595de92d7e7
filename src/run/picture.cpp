#include "run/picture.hpp"

#include <algorithm>
#include <unordered_map>

#include "geometry/primitives.hpp"

namespace riprap {
namespace {

// The part of a plane that lies over a box.
void add_wall(const Placed& plane, const Vec3& low, const Vec3& high, TriangleMesh& walls) {
  const Mat3 axes = to_matrix(inverse(plane.orientation));
  const Vec3 middle = 0.5 * (low + high);
  const Vec3 centre = middle - dot(middle - plane.position, axes.z) * axes.z;
  const auto span = [&](const Vec3& axis) { return (dot(greater(axis, -axis), high - low) / 2) * axis; };
  const auto first = static_cast<std::int32_t>(walls.vertices.size());
  for (const auto& [u, v] : {std::pair(-1.0, -1.0), {1, -1}, {1, 1}, {-1, 1}}) {
    walls.vertices.push_back(centre + u * span(axes.x) + v * span(axes.y));
  }
  walls.triangles.push_back({first, first + 1, first + 2});
  walls.triangles.push_back({first, first + 2, first + 3});
}

// One line for each touching pair, with the force of all its points.
std::vector<FrameContact> contact_lines(const World& world) {
  const Bodies& bodies = world.bodies();
  const bool hertz = world.laws().hertz();
  std::vector<FrameContact> lines;
  world.for_each_contact([&](const Contact& contact) {
    if (!contact.touches()) return;
    if (contact.opens_pair) {
      const Vec3 from = bodies.position(contact.first);
      const ShapeKind kind = bodies.marked(contact.second).shape->kind();
      const bool wall =
          kind == ShapeKind::plane || kind == ShapeKind::surface || bodies.facts(contact.second).motion != Motion::free;
      lines.push_back({from, wall ? from + contact.first_arm : bodies.position(contact.second)});
    }
    lines.back().normal_force += contact.normal_force(hertz);
    lines.back().shear_force += norm(contact.shear_force(hertz));
  });
  return lines;
}

}  // namespace

Gallery::Gallery(const std::vector<SharedShape>& shapes) {
  for (const SharedShape& shape : shapes) {
    if (shape->kind() != ShapeKind::plane) shapes_.push_back(shape.get());
  }
}

std::vector<TriangleMesh> Gallery::meshes() const {
  std::vector<TriangleMesh> result;
  result.reserve(shapes_.size());
  for (const Shape* shape : shapes_)
    result.push_back(shape->kind() == ShapeKind::sphere ? icosphere(2) : shape->mesh());
  return result;
}

Frame Gallery::frame(const World& world, const Laboratory* lab) const {
  std::unordered_map<const Shape*, std::int32_t> numbers;
  for (const Shape* shape : shapes_) numbers.emplace(shape, static_cast<std::int32_t>(numbers.size()));
  Frame frame{.time = world.time(), .contacts = contact_lines(world), .has_movements = lab != nullptr};
  if (lab != nullptr) frame.walls = lab->apparatus->drawing(*lab);
  const bool drawn = !frame.walls.triangles.empty();
  std::vector<Placed> planes;
  Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec3 high = -low;
  frame.bodies.reserve(world.bodies().count());
  world.for_each_body([&](const BodyState& body) {
    const Placed& placed = body.placed;
    if (drawn && world.bodies().facts(world.bodies().index_of(body.id)).confines) return;
    if (placed.shape->kind() == ShapeKind::plane) planes.push_back(placed);
    const auto number = numbers.find(placed.shape);
    if (number == numbers.end()) return;
    const Movement moved = lab != nullptr ? lab->movement(body.id) : Movement{};
    frame.bodies.push_back({body.id, number->second, body.grain,
                            placed.size / (placed.shape->kind() == ShapeKind::sphere ? 2 : 1), placed.position,
                            placed.orientation, body.velocity, body.spin, moved.displacement, moved.rotation});
    const double reach = placed.size * (body.grain ? 0.5 : 2 * placed.shape->bounding_radius());
    low = lesser(low, placed.position - Vec3{reach, reach, reach});
    high = greater(high, placed.position + Vec3{reach, reach, reach});
  });
  std::ranges::sort(frame.bodies, {}, &FrameBody::id);
  for (const Placed& plane : planes) {
    if (!frame.bodies.empty()) add_wall(plane, low, high, frame.walls);
  }
  return frame;
}

}  // namespace riprap
