#include "geometry/flattening.hpp"

#include "geometry/smooth_surface.hpp"

namespace riprap {

FlatShape Flattening::of(const Shape& shape) const {
  FlatShape flat;
  flat.kind_ = shape.kind();
  flat.bounding_radius_ = shape.bounding_radius();
  flat.tolerance_ = shape.tolerance();
  flat.triangles_ = shape.triangles();
  flat.corners_ = shape.corners();
  flat.corner_tree_ = shape.corner_tree();
  flat.spheres_ = shape.spheres();
  if (shape.polyhedron() != nullptr) flat.polyhedron_ = *shape.polyhedron();
  if (shape.round() != nullptr) flat.round_ = *shape.round();
  if (roots) flat.roots_ = shape.corner_roots();
  if (prominent && shape.prominent_corners() != nullptr) flat.prominent_ = *shape.prominent_corners();
  if (field) {
    flat.smooth_.view = shape.smooth().view;
    flat.field_layers_ = shape.smooth().field.bytes() / sizeof(FieldView::Layer);
  }
  return flat;
}

}  // namespace riprap
