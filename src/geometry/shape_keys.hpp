#pragma once

#include <vector>

#include "core/keys.hpp"
#include "geometry/shape_spec.hpp"

namespace riprap {

// A specimen's grains. A size that the shape does not give is left at 0.
ShapeSpec read_grain_shape(const Entry& shape);

// A body's shape, which must be one definite thing with a size.
ShapeSpec read_body_shape(const Entry& shape);

std::vector<Section> shape_sections();

}  // namespace riprap
