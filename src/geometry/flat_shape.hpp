#pragma once

#include "geometry/clump_sphere.hpp"
#include "geometry/corner_views.hpp"
#include "geometry/polyhedron_view.hpp"
#include "geometry/shape_kind.hpp"
#include "geometry/solid_view.hpp"
#include "geometry/triangle_view.hpp"

namespace riprap {

// What the narrow phase reads of a Shape, under the same names, as a plain record that a GPU can hold. It owns nothing,
// builds nothing on first use, and is never a compound.
class FlatShape {
 public:
  struct Smooth {
    SolidView view;
  };

  static RIPRAP_INLINE FlatShape sphere() {
    FlatShape shape;
    shape.kind_ = ShapeKind::sphere;
    return shape;
  }

  [[nodiscard]] RIPRAP_INLINE ShapeKind kind() const { return kind_; }
  [[nodiscard]] RIPRAP_INLINE double bounding_radius() const { return bounding_radius_; }
  [[nodiscard]] RIPRAP_INLINE double tolerance() const { return tolerance_; }
  [[nodiscard]] RIPRAP_INLINE const TriangleView& triangles() const { return triangles_; }
  [[nodiscard]] RIPRAP_INLINE Span<Vec3> corners() const { return corners_; }
  [[nodiscard]] RIPRAP_INLINE Span<PointNode> corner_tree() const { return corner_tree_; }
  [[nodiscard]] RIPRAP_INLINE const PolyhedronView* polyhedron() const {
    return polyhedron_.corners().empty() ? nullptr : &polyhedron_;
  }
  [[nodiscard]] RIPRAP_INLINE const Cylinder* round() const { return round_.radius > 0 ? &round_ : nullptr; }
  [[nodiscard]] RIPRAP_INLINE Span<ClumpSphere> spheres() const { return spheres_; }
  [[nodiscard]] RIPRAP_INLINE bool has_pieces() const { return !spheres_.empty(); }
  [[nodiscard]] RIPRAP_INLINE const Smooth& smooth() const { return smooth_; }
  [[nodiscard]] RIPRAP_INLINE const RootsView& corner_roots() const { return roots_; }
  [[nodiscard]] RIPRAP_INLINE const ProminentView* prominent_corners() const {
    return prominent_.corners.empty() ? nullptr : &prominent_;
  }

  // The same, with each array where `copy` puts it.
  template <class Copy>
  [[nodiscard]] FlatShape moved(const Copy& copy) const {
    FlatShape other = *this;
    other.triangles_ = triangles_.moved(copy);
    other.corners_ = copy(corners_);
    other.corner_tree_ = copy(corner_tree_);
    other.polyhedron_ = polyhedron_.moved(copy);
    other.spheres_ = copy(spheres_);
    other.roots_.roots = copy(roots_.roots);
    const ProminentView& few = prominent_;
    other.prominent_ = {copy(few.corners),  copy(few.tree),   copy(few.numbers),
                        copy(few.vertices), copy(few.starts), copy(few.neighbours)};
    auto& [field, rough, samples] = other.smooth_.view;
    if (field.layers == nullptr) return other;
    const auto clusters = static_cast<std::size_t>(samples.count);
    field.layers = copy(Span(field.layers, field_layers_)).data();
    rough.values = copy(Span(rough.values, rough.bytes())).data();
    samples.clusters = copy(Span(samples.clusters, clusters)).data();
    samples.spheres = copy(Span(samples.spheres, (clusters + SixteenPoints::size - 1) / SixteenPoints::size)).data();
    return other;
  }

 private:
  friend struct Flattening;

  ShapeKind kind_ = ShapeKind::point;
  double bounding_radius_ = 0.5;
  double tolerance_ = 0;
  Smooth smooth_;
  std::size_t field_layers_ = 0;
  TriangleView triangles_;
  Span<Vec3> corners_;
  Span<PointNode> corner_tree_;
  PolyhedronView polyhedron_;
  Cylinder round_;
  Span<ClumpSphere> spheres_;
  RootsView roots_;
  ProminentView prominent_;
};

}  // namespace riprap
