#include "geometry/shape_spec.hpp"

#include "geometry/hull.hpp"

namespace riprap {

double own_size(const ShapeSpec& shape) {
  if (const auto* sphere = std::get_if<SphereSpec>(&shape)) return 2 * sphere->radius;
  if (const auto* irregular = std::get_if<IrregularSpec>(&shape)) return irregular->size;
  if (const auto* cell = std::get_if<VoronoiSpec>(&shape)) return cell->size;
  double volume = 0;
  if (const auto* box = std::get_if<CuboidSpec>(&shape)) volume = box->size.x * box->size.y * box->size.z;
  if (const auto* round = std::get_if<CylinderSpec>(&shape))
    volume = pi * round->radius * round->radius * round->height;
  if (const auto* hull = std::get_if<HullSpec>(&shape)) volume = convex_hull(hull->points).volume;
  return std::cbrt(6 / pi * volume);
}

}  // namespace riprap
