#include "run/eulerian_setup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bonded/mending.hpp"
#include "core/limits.hpp"
#include "eulerian/seeding.hpp"
#include "geometry/nearness.hpp"
#include "run/solid_setup.hpp"

namespace riprap {
namespace {

using eulerian::Outline;

// In the times that a shear wave takes to cross a body.
constexpr double ramp_crossings = 10;
constexpr double most_crossings = 2000;

Outline placed(Outline own, const Vec3& position, const Quat& orientation) {
  if (position == Vec3{} && orientation.v == Vec3{}) return own;
  Outline moved{[level = std::move(own.level), position, back = to_matrix(inverse(orientation))](const Vec3& point) {
    return level(back * (point - position));
  }};
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = ((corner >> axis & 1) != 0 ? own.extent.high : own.extent.low)[axis];
    moved.extent.include(position + rotate(orientation, point));
  }
  return moved;
}

// Tall walls on a mesh's cut at z = 0, or at its middle if it does not pass through there.
TriangleMesh walls_of_cut(const TriangleMesh& mesh) {
  const MeshExtent box = extent_of(mesh);
  const double height = box.low.z < 0 && box.high.z > 0 ? 0 : (box.low.z + box.high.z) / 2;
  const Vec3 up{0, 0, norm(box.high - box.low)};
  TriangleMesh walls;
  for (const auto& corners : mesh.triangles) {
    std::array<std::optional<Vec3>, 2> ends;  // where an edge falls through the cut, and where one rises
    for (int edge = 0; edge < 3; ++edge) {
      const Vec3& from = mesh.vertices[corners[edge]];
      const Vec3& to = mesh.vertices[corners[(edge + 1) % 3]];
      const bool rises = from.z < height;
      if (rises == (to.z < height)) continue;
      const auto& [low, high] = rises ? std::tie(from, to) : std::tie(to, from);
      ends[rises ? 1 : 0] = times(Vec3{1, 1, 0}, low + (height - low.z) / (high.z - low.z) * (high - low));
    }
    if (!ends[0] || !ends[1] || ends[0] == ends[1]) continue;
    const auto first = static_cast<std::int32_t>(walls.vertices.size());
    walls.vertices.insert(walls.vertices.end(),
                          {*ends[0] - up, *ends[1] - up, *ends[1] + 1.7 * up, *ends[0] + 1.7 * up});
    walls.triangles.insert(walls.triangles.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
  }
  return walls.triangles.empty() ? mesh : walls;
}

// Turns the shapes of one body into outlines for its grid.
class Tracer {
 public:
  Tracer(const Case& spec, const EulerianSpec& body, ShapeLibrary& library, std::vector<std::string>& notes)
      : spec_(spec), body_(body), library_(library), notes_(notes) {}

  Outline trace(const ShapeSpec& shape) {
    if (const auto* sphere = std::get_if<SphereSpec>(&shape)) return eulerian::ball_outline(sphere->radius);
    if (const auto* box = std::get_if<CuboidSpec>(&shape)) return eulerian::box_outline(box->size, spec_.dimension);
    if (const auto* round = std::get_if<CylinderSpec>(&shape))
      return eulerian::cylinder_outline(round->radius, round->height, spec_.dimension);
    if (const auto* plane = std::get_if<PlaneSpec>(&shape))
      return {[normal = plane->normal](const Vec3& point) { return dot(point, normal); }};
    if (const auto* list = std::get_if<CompoundSpec>(&shape)) return joined(*list);
    return meshed(surface_of(shape, library_, spec_.seed, spec_.contact.surface_tolerance));
  }

  void check_count(double cells) const {
    if (cells <= limits::cells) return;
    throw InputError(fmt::format("'{}' would have about {:.2g} cells. Check the units of its shape and its resolution.",
                                 body_.name, cells));
  }

 private:
  Outline joined(const CompoundSpec& list) {
    std::vector<Outline> parts;
    MeshExtent extent;
    for (const PartSpec& part : list.parts) {
      parts.push_back(placed(trace(part.shape), part.position, part.orientation));
      extent.include(parts.back().extent.low);
      extent.include(parts.back().extent.high);
    }
    return {[parts = std::move(parts)](const Vec3& point) {
              double level = HUGE_VAL;
              for (const Outline& part : parts) level = std::min(level, part.level(point));
              return level;
            },
            extent};
  }

  Outline meshed(TriangleMesh mesh) {
    const double cell = body_.resolution;
    check_count(100 * std::pow(mass_properties(mesh).area / (cell * cell), (spec_.dimension - 1) / 2.0));
    const MeshExtent box = extent_of(mesh);
    const PackingFrame frame{0.5 * (box.low + box.high), cell};
    for (Vec3& vertex : mesh.vertices) vertex = (vertex - frame.origin) / cell;
    std::vector<std::string> notes;
    try {
      mesh = mended({mesh}, frame, notes).front();
    } catch (const InputError& error) {
      throw InputError(fmt::format("The Eulerian body '{}': {}", body_.name, error.what()));
    }
    for (const std::string& note : notes) notes_.push_back(fmt::format("'{}': {}", body_.name, note));
    for (Vec3& vertex : mesh.vertices) vertex = frame.to_metres(vertex);
    if (spec_.dimension < 3) mesh = walls_of_cut(mesh);
    const TriangleTree tree(mesh);
    return eulerian::sampled({[&](const Vec3& point) { return nearness(tree, point).distance; }, extent_of(mesh)},
                             spec_.dimension, cell / 2);
  }

  const Case& spec_;
  const EulerianSpec& body_;
  ShapeLibrary& library_;
  std::vector<std::string>& notes_;
};

// A face that misses the body is moved far off, or it would count as part of the clamp's outline.
void take_corners(const GridClampSpec& held, const eulerian::SoftDefinition& body, const MeshExtent& start,
                  eulerian::Clamp& clamp) {
  const double far = 10 * norm(start.high - start.low);
  // A face that lies on the body's own is a wall if the clamp is outside.
  const double flush = (held.outside ? -1e-6 : 1e-6) * body.cell;
  Vec3 low = held.corners.low - body.position;
  Vec3 high = held.corners.high - body.position;
  for (int axis = 0; axis < 3; ++axis) {
    const bool along = axis < body.dimension;
    const auto within = [&](double at) { return std::clamp(at, start.low[axis], start.high[axis]); };
    clamp.centre[axis] = along ? body.position[axis] + (within(low[axis]) + within(high[axis])) / 2 : 0;
    if (!along || low[axis] <= start.low[axis] + flush) low[axis] = std::min(high[axis], start.low[axis]) - far;
    if (!along || high[axis] >= start.high[axis] - flush) high[axis] = std::max(low[axis], start.high[axis]) + far;
  }
  clamp.region = placed(eulerian::box_outline(high - low, body.dimension), 0.5 * (low + high), {});
}

// In a steady state the constants are reached smoothly, over the ramp.
std::function<Pose(double)> motion_of(const GridClampSpec& clamp, double ramp) {
  if (!clamp.displacement && !clamp.angle) return {};
  return [clamp, ramp](double time) {
    const double share = ramp > 0 ? (1 - std::cos(pi * std::clamp(time / ramp, 0.0, 1.0))) / 2 : 1;
    const auto now = [&](const Signal& signal) { return share * signal.at(std::max(time, 0.0)).value; };
    Pose pose;
    for (int axis = 0; clamp.displacement && axis < 3; ++axis) pose.position[axis] = now((*clamp.displacement)[axis]);
    if (clamp.angle) pose.orientation = about_axis(clamp.axis, now(*clamp.angle));
    return pose;
  };
}

}  // namespace

EulerianSetup make_eulerian(const Case& spec, ShapeLibrary& library, std::vector<std::string>& notes) {
  EulerianSetup setup;
  double crossing = 0;
  for (const EulerianSpec& given : spec.eulerians) {
    Tracer tracer(spec, given, library, notes);
    eulerian::SoftDefinition& body = setup.bodies.emplace_back(eulerian::SoftDefinition{
        given.name, spec.dimension, given.resolution, given.material,
        eulerian::Rheology::of(spec.materials[given.material]),
        placed(tracer.trace(given.placed.shape), {}, given.placed.orientation), given.placed.position,
        given.placed.orientation, given.stretch, given.velocity, given.spin, spec.gravity});
    const eulerian::Outline start = body.at_start();
    const double cells = eulerian::cells_filled(start, spec.dimension, body.cell);
    tracer.check_count(cells);
    setup.cells += cells;
    crossing = std::max(crossing, norm(start.extent.high - start.extent.low) / body.rheology.slowest_wave());
    for (const GridClampSpec& held : given.clamps) {
      eulerian::Clamp& clamp = body.clamps.emplace_back(eulerian::Clamp{.slips = held.slips});
      if (held.shape) {
        clamp.region =
            placed(tracer.trace(held.shape->shape), held.shape->position - body.position, held.shape->orientation);
        clamp.centre = held.shape->position;
      } else {
        take_corners(held, body, start.extent, clamp);
      }
      clamp.centre = held.at.value_or(clamp.centre);
      if (held.outside) clamp.region.level = [level = clamp.region.level](const Vec3& point) { return -level(point); };
    }
  }
  if (spec.run.steady) {
    setup.ramp = ramp_crossings * crossing;
    setup.patience = spec.run.duration > 0 ? spec.run.duration : most_crossings * crossing;
  }
  for (std::size_t body = 0; body < setup.bodies.size(); ++body) {
    for (std::size_t clamp = 0; const GridClampSpec& held : spec.eulerians[body].clamps)
      setup.bodies[body].clamps[clamp++].motion = motion_of(held, setup.ramp);
  }
  return setup;
}

}  // namespace riprap
