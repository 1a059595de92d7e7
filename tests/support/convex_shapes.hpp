#pragma once

#include "geometry/voronoi.hpp"
#include "support/mesh_shapes.hpp"

namespace riprap::testing {

inline SharedShape unit_box() {
  static const SharedShape shape = Shape::box({1, 1, 1});
  return shape;
}

// Of unit size, and the same in every test.
inline std::vector<SharedShape> cells(const VoronoiSpec& spec) {
  Random random(3);
  std::vector<SharedShape> shapes;
  for (const std::vector<Vec3>& corners : voronoi_cells(spec, random)) shapes.push_back(Shape::hull(corners));
  return shapes;
}

}  // namespace riprap::testing
