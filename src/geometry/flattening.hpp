#pragma once

#include "geometry/flat_shape.hpp"
#include "geometry/shape.hpp"

namespace riprap {

// Which of the parts that a shape builds on first use its flat record is to have.
struct Flattening {
  bool field = false;
  bool roots = false;
  bool prominent = false;

  // It points into the shape.
  [[nodiscard]] FlatShape of(const Shape& shape) const;
};

}  // namespace riprap
