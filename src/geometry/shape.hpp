#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/rotation.hpp"
#include "geometry/corner_roots.hpp"
#include "geometry/distance_field.hpp"
#include "geometry/point_tree.hpp"
#include "geometry/solid_view.hpp"
#include "geometry/triangle_tree.hpp"

namespace riprap {

enum class ShapeKind : std::uint8_t { point, sphere, solid, surface, plane };

// How far apart the points lie that look for contact between two solids, over the size.
inline constexpr double sample_spacing = 0.06;

// What a solid needs to touch another solid.
struct SmoothSurface {
  SmoothSurface(const TriangleMesh& mesh, double tolerance);

  DistanceField field;
  RoughField rough;
  SampleTree samples;
  SolidView view;
};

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

  static std::shared_ptr<const Shape> point();  // touches nothing
  static std::shared_ptr<const Shape> sphere();
  static std::shared_ptr<const Shape> plane();
  static std::shared_ptr<const Shape> solid(TriangleMesh closed, double tolerance, std::string name = "a mesh");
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

  // Built on first use, since a solid that meets only spheres and planes never needs it.
  [[nodiscard]] const SmoothSurface& smooth() const;
  // In the order of the corners. Built when the solid first meets a mesh that it treats as triangles.
  [[nodiscard]] const CornerRoots& corner_roots() const;

 private:
  void take(TriangleMesh mesh);

  ShapeKind kind_;
  double bounding_radius_ = 0.5;
  Vec3 inertia_{0.1, 0.1, 0.1};
  Origin origin_;
  double tolerance_ = 0;
  std::string name_;
  TriangleMesh mesh_;
  TriangleTree triangles_;
  std::vector<Vec3> corners_;
  std::vector<PointNode> corner_tree_;
  mutable std::once_flag smoothed_;
  mutable std::optional<SmoothSurface> smooth_;
  mutable std::once_flag rooted_;
  mutable std::optional<CornerRoots> roots_;
};

using SharedShape = std::shared_ptr<const Shape>;

inline double volume_of_size(double size) { return pi / 6 * size * size * size; }

}  // namespace riprap
