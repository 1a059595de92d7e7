#pragma once

#include <vector>

#include "geometry/corner_views.hpp"
#include "geometry/mesh.hpp"

namespace riprap {

class ProminentCorners : public ProminentView {
 public:
  // Only a mesh with more corners than this has any need.
  static constexpr std::size_t fine_from = 2000;

  // Seen along its own normals, no vertex stands out from them by more than `height`. The mesh must outlive this.
  ProminentCorners(const TriangleMesh& mesh, double height);
  ProminentCorners(const ProminentCorners&) = delete;
  ProminentCorners& operator=(const ProminentCorners&) = delete;

 private:
  std::vector<std::int32_t> vertices_;
  std::vector<Vec3> corners_;
  std::vector<PointNode> tree_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::int32_t> neighbours_;
};

}  // namespace riprap
