#pragma once

#include <memory>

#include "geometry/mesh.hpp"
#include "geometry/triangle_view.hpp"

namespace riprap {

// Builds a mesh's tree of boxes. Its copies share their arrays.
class TriangleTree : public TriangleView {
 public:
  TriangleTree() = default;
  explicit TriangleTree(const TriangleMesh& mesh);

 private:
  struct Arrays;

  std::shared_ptr<const Arrays> arrays_;
};

}  // namespace riprap
