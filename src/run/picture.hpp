#pragma once

#include <vector>

#include "dynamics/world.hpp"
#include "io/frame.hpp"

namespace riprap {

// The shapes that frames refer to: all but planes, which are drawn as walls.
class Gallery {
 public:
  explicit Gallery(const std::vector<SharedShape>& shapes);

  [[nodiscard]] std::vector<TriangleMesh> meshes() const;
  [[nodiscard]] Frame frame(const World& world) const;

 private:
  std::vector<const Shape*> shapes_;
};

}  // namespace riprap
