#include "geometry/shape.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "geometry/primitives.hpp"
#include "geometry/prominent_corners.hpp"
#include "geometry/smooth_surface.hpp"
#include "geometry/surface_points.hpp"

namespace riprap {

SmoothSurface::SmoothSurface(const TriangleMesh& mesh, double tolerance)
    : field(mesh, tolerance),
      rough(field.view()),
      samples(surface_samples(mesh, field.view(), sample_spacing), sample_spacing),
      view{field.view(), rough.view(), samples.view()} {}

SharedShape Shape::point() {
  static const SharedShape shape = std::make_shared<Shape>(ShapeKind::point);
  return shape;
}

SharedShape Shape::sphere() {
  static const SharedShape shape = std::make_shared<Shape>(ShapeKind::sphere);
  return shape;
}

SharedShape Shape::plane() {
  static const SharedShape shape = std::make_shared<Shape>(ShapeKind::plane);
  return shape;
}

SharedShape Shape::solid(TriangleMesh closed, double tolerance, std::string name) {
  const MassProperties mass = mass_properties(closed);
  const auto shape = filled(std::move(closed), mass, tolerance, std::move(name));
  // Files hold six or seven digits, and lose some of them to an offset.
  const double rounding = std::clamp(1e-7 * norm(mass.centroid) / shape->origin_.size, 1e-6, 2e-5);
  shape->polyhedron_ = Polyhedron::of(shape->mesh_, volume_of_size(1), rounding);
  return shape;
}

SharedShape Shape::smoothed(TriangleMesh closed, double tolerance, std::string name) {
  const MassProperties mass = mass_properties(closed);
  return filled(std::move(closed), mass, tolerance, std::move(name));
}

SharedShape Shape::hull(const std::vector<Vec3>& points, double tolerance) {
  Hull hull = convex_hull(points, exactly_flat);
  const TriangleMesh mesh = triangulated(hull);
  const auto shape = filled(mesh, mass_properties(mesh), tolerance, "a convex hull");
  hull.corners = shape->mesh_.vertices;
  if (hull.corners.size() <= Polyhedron::most_corners) shape->polyhedron_.emplace(hull);
  return shape;
}

SharedShape Shape::box(const Vec3& edges, double tolerance) { return hull(box_mesh(edges).vertices, tolerance); }

SharedShape Shape::cylinder(double radius, double height, double tolerance) {
  const double volume = pi * radius * radius * height;
  const double across = (3 * radius * radius + height * height) / 12;
  const MassProperties mass{.volume = volume, .principal_inertia = volume * Vec3{across, across, radius * radius / 2}};
  return turned({radius, height / 2}, mass, tolerance, "a cylinder");
}

SharedShape Shape::cone(double radius, double tip, double height, double tolerance) {
  const double r2 = radius * radius;
  const double shaft = height - tip;
  const double point = pi * r2 * tip / 3;
  const double rod = pi * r2 * shaft;
  const double apart = tip / 4 + shaft / 2;  // their centroids
  const double across = point * (3 * r2 / 20 + 3 * tip * tip / 80) + rod * (3 * r2 + shaft * shaft) / 12 +
                        point * rod / (point + rod) * apart * apart;
  const MassProperties mass{.volume = point + rod,
                            .centroid = {0, 0, 0.75 * tip + apart * rod / (point + rod)},
                            .principal_inertia = {across, across, (0.3 * point + 0.5 * rod) * r2}};
  return turned({radius, shaft / 2, tip + shaft / 2, tip}, mass, tolerance, "a cone");
}

SharedShape Shape::turned(const Cylinder& round, const MassProperties& mass, double tolerance, std::string name) {
  Hull prism = prism_in(round);
  const auto shape = filled(triangulated(prism), mass, tolerance, std::move(name));
  prism.corners = shape->mesh_.vertices;
  shape->polyhedron_.emplace(prism);
  const double size = shape->origin_.size;
  shape->round_ = Cylinder{round.radius / size, round.half_height / size, (round.middle - mass.centroid.z) / size,
                           round.tip / size};
  return shape;
}

SharedShape Shape::clump(std::vector<ClumpSphere> spheres) {
  spheres = without_hidden(std::move(spheres));
  if (spheres.size() > most_clump_spheres)
    throw InputError("A clump has at most " + std::to_string(most_clump_spheres) + " spheres.");
  const MassProperties mass = mass_properties(spheres);
  const double size = std::cbrt(mass.volume / volume_of_size(1));
  for (ClumpSphere& sphere : spheres) {
    sphere = {rotate(inverse(mass.axes), sphere.centre - mass.centroid) / size, sphere.radius / size};
  }
  return clump(std::move(spheres), mass.principal_inertia / (mass.volume * size * size),
               {mass.centroid, mass.axes, size});
}

SharedShape Shape::clump(std::vector<ClumpSphere> spheres, const Vec3& inertia, const Origin& origin) {
  auto shape = std::make_shared<Shape>(ShapeKind::solid);
  shape->origin_ = origin;
  shape->inertia_ = inertia;
  shape->mesh_ = skin_of(spheres);
  for (const auto& [centre, radius] : spheres)
    shape->bounding_radius_ = std::max(shape->bounding_radius_, norm(centre) + radius);
  shape->spheres_ = std::move(spheres);
  return shape;
}

std::shared_ptr<Shape> Shape::filled(TriangleMesh closed, const MassProperties& mass, double tolerance,
                                     std::string name) {
  auto shape = std::make_shared<Shape>(ShapeKind::solid);
  const double size = std::cbrt(mass.volume / volume_of_size(1));
  shape->origin_ = {mass.centroid, mass.axes, size};
  shape->inertia_ = mass.principal_inertia / (mass.volume * size * size);
  shape->tolerance_ = tolerance;
  shape->name_ = std::move(name);
  shape->take(std::move(closed));
  shape->corners_ = corners_of(shape->mesh_);
  shape->corner_tree_ = point_tree(shape->corners_);
  return shape;
}

SharedShape Shape::surface(TriangleMesh open) {
  auto shape = std::make_shared<Shape>(ShapeKind::surface);
  shape->origin_.size = 2 * norm(std::ranges::max(open.vertices, {}, [](const Vec3& p) { return norm2(p); }));
  shape->take(std::move(open));
  return shape;
}

void Shape::take(TriangleMesh mesh) {
  mesh_ = std::move(mesh);
  bounding_radius_ = 0;
  for (Vec3& vertex : mesh_.vertices) {
    vertex = rotate(inverse(origin_.axes), vertex - origin_.centre) / origin_.size;
    bounding_radius_ = std::max(bounding_radius_, norm(vertex));
  }
  // A triangle without area has no normal, and its neighbours cover it.
  std::erase_if(mesh_.triangles, [&](const auto& corners) {
    const Vec3& a = mesh_.vertices[corners[0]];
    return norm2(cross(mesh_.vertices[corners[1]] - a, mesh_.vertices[corners[2]] - a)) < 1e-28;
  });
  // The smooth surface may stand a little proud of the mesh.
  bounding_radius_ += tolerance_ / 2;
  triangles_ = TriangleTree(mesh_);
}

const SmoothSurface* Shape::make_smooth() const {
  std::call_once(smoothed_, [this] {
    try {
      smooth_ = std::make_shared<const SmoothSurface>(mesh_, tolerance_);
      ready_ = smooth_.get();
    } catch (const InputError& error) {
      throw InputError(name_ + ": " + error.what());
    }
  });
  return ready_;
}

const ProminentView* Shape::prominent_corners() const {
  if (corners_.size() <= ProminentCorners::fine_from) return nullptr;
  std::call_once(thinned_, [this] { prominent_ = std::make_shared<const ProminentCorners>(mesh_, tolerance_ / 5); });
  return prominent_.get();
}

const CornerRoots& Shape::corner_roots() const {
  std::call_once(rooted_, [this] { roots_.emplace(triangles_, corners_); });
  return *roots_;
}

}  // namespace riprap
