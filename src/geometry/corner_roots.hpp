#pragma once

#include <vector>

#include "geometry/corner_views.hpp"
#include "geometry/triangle_tree.hpp"

namespace riprap {

class CornerRoots : public RootsView {
 public:
  // Of a closed mesh about its centre of mass, for some of its vertices.
  CornerRoots(const TriangleTree& triangles, const std::vector<Vec3>& corners);
  CornerRoots(const CornerRoots&) = delete;
  CornerRoots& operator=(const CornerRoots&) = delete;

 private:
  std::vector<CornerRoot> roots_;
};

}  // namespace riprap
