#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/rotation.hpp"
#include "geometry/cam_profile.hpp"
#include "geometry/clump.hpp"
#include "geometry/corner_roots.hpp"
#include "geometry/mass_properties.hpp"
#include "geometry/point_tree.hpp"
#include "geometry/polyhedron.hpp"
#include "geometry/shape_kind.hpp"
#include "geometry/triangle_tree.hpp"

namespace riprap {

struct SmoothSurface;

// A shape at unit size, shared by all its copies at all scales. The size of a sphere or a solid is the diameter of the
// sphere of equal volume, and a solid's own frame is its principal one. A plane is solid below z = 0.
class Shape {
 public:
  // Where the shape's own frame lies in that of the mesh it was made from.
  struct Origin {
    Vec3 centre;
    Quat axes;
    double size = 1;
  };

  // A sphere or a solid within a compound.
  struct Part {
    std::shared_ptr<const Shape> shape;
    Vec3 centre;
    Quat axes;
    double size = 1;
  };

  static std::shared_ptr<const Shape> point();  // touches nothing
  static std::shared_ptr<const Shape> sphere();
  static std::shared_ptr<const Shape> plane();
  static std::shared_ptr<const Shape> solid(TriangleMesh closed, double tolerance, std::string name = "a mesh");
  // As `solid`, but through its distance field even if it is convex.
  static std::shared_ptr<const Shape> smoothed(TriangleMesh closed, double tolerance, std::string name = "a mesh");
  // The tolerance of a convex solid counts only where it meets one that is not.
  static std::shared_ptr<const Shape> hull(const std::vector<Vec3>& points, double tolerance = 0.01);
  static std::shared_ptr<const Shape> box(const Vec3& edges, double tolerance = 0.01);
  static std::shared_ptr<const Shape> cylinder(double radius, double height, double tolerance = 0.01);  // along z
  // A shaft along z, with a point of length `tip` whose apex is the origin. `height` is the length of both.
  static std::shared_ptr<const Shape> cone(double radius, double tip, double height, double tolerance = 0.01);
  static std::shared_ptr<const Shape> cam(Cam cam, double tolerance = 0.01);
  // These two are solids, and count overlap once.
  static std::shared_ptr<const Shape> clump(std::vector<ClumpSphere> spheres);
  static std::shared_ptr<const Shape> compound(std::vector<Part> parts);
  // The same clump again, to the last bit, from its `spheres`, `inertia` and `origin`.
  static std::shared_ptr<const Shape> clump(std::vector<ClumpSphere> spheres, const Vec3& inertia,
                                            const Origin& origin);
  static std::shared_ptr<const Shape> surface(TriangleMesh open);

  explicit Shape(ShapeKind kind) : kind_(kind) {}

  [[nodiscard]] ShapeKind kind() const { return kind_; }
  [[nodiscard]] double bounding_radius() const { return bounding_radius_; }
  [[nodiscard]] const Vec3& inertia() const { return inertia_; }  // at unit mass
  [[nodiscard]] const Origin& origin() const { return origin_; }
  [[nodiscard]] double tolerance() const { return tolerance_; }
  [[nodiscard]] const TriangleMesh& mesh() const { return mesh_; }
  [[nodiscard]] const TriangleTree& triangles() const { return triangles_; }
  [[nodiscard]] const std::vector<Vec3>& corners() const { return corners_; }
  [[nodiscard]] const std::vector<PointNode>& corner_tree() const { return corner_tree_; }

  // Null unless the solid is convex, and has few enough corners. That of a round solid is inscribed.
  [[nodiscard]] const Polyhedron* polyhedron() const { return polyhedron_ ? &*polyhedron_ : nullptr; }
  [[nodiscard]] const Cylinder* round() const { return round_ ? &*round_ : nullptr; }
  // Null unless it is a cam. In the frame and the units that it was made in, which `origin` relates to its own.
  [[nodiscard]] const Cam* true_cam() const { return cam_ ? &*cam_ : nullptr; }

  // In the shape's own frame, and empty for any other solid. A clump's mesh is only its picture.
  [[nodiscard]] const std::vector<ClumpSphere>& spheres() const { return spheres_; }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  [[nodiscard]] bool has_pieces() const { return !spheres_.empty() || !parts_.empty(); }
  // Whether it can meet its like only through a distance field.
  [[nodiscard]] bool needs_field() const { return kind_ == ShapeKind::solid && !polyhedron_ && !has_pieces(); }

  // Built on first use, since a solid that meets only spheres and planes never needs it.
  [[nodiscard]] const SmoothSurface& smooth() const {
    const SmoothSurface* ready = ready_.load(std::memory_order_acquire);
    return ready != nullptr ? *ready : *make_smooth();
  }
  // In the order of the corners. Built when the solid first meets a mesh that it treats as triangles.
  [[nodiscard]] const CornerRoots& corner_roots() const;
  // Null unless the mesh is fine. Built when the solid first meets a plane.
  [[nodiscard]] const ProminentView* prominent_corners() const;

 private:
  friend class ShapeStore;

  static std::shared_ptr<Shape> filled(TriangleMesh closed, const MassProperties& mass, double tolerance,
                                       std::string name);
  static std::shared_ptr<const Shape> turned(const Cylinder& round, const MassProperties& mass, double tolerance,
                                             std::string name);
  void take(TriangleMesh mesh);
  const SmoothSurface* make_smooth() const;

  ShapeKind kind_;
  double bounding_radius_ = 0.5;
  std::optional<Cylinder> round_;
  std::optional<Cam> cam_;
  std::optional<Polyhedron> polyhedron_;
  std::vector<ClumpSphere> spheres_;
  std::vector<Part> parts_;
  Vec3 inertia_{0.1, 0.1, 0.1};
  Origin origin_;
  double tolerance_ = 0;
  std::string name_;
  TriangleMesh mesh_;
  TriangleTree triangles_;
  std::vector<Vec3> corners_;
  std::vector<PointNode> corner_tree_;
  mutable std::once_flag smoothed_;
  mutable std::shared_ptr<const SmoothSurface> smooth_;
  mutable std::atomic<const SmoothSurface*> ready_ = nullptr;  // far quicker to ask than the flag
  mutable std::once_flag rooted_;
  mutable std::optional<CornerRoots> roots_;
  mutable std::once_flag thinned_;
  mutable std::shared_ptr<const ProminentView> prominent_;
};

using SharedShape = std::shared_ptr<const Shape>;

inline double volume_of_size(double size) { return pi / 6 * size * size * size; }

}  // namespace riprap
