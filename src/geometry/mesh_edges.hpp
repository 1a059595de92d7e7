#pragma once

#include <algorithm>
#include <span>

#include "geometry/mesh.hpp"

namespace riprap {

// The triangles on each edge of a mesh.
class MeshEdges {
 public:
  struct Side {
    std::int32_t low, high;  // the edge's vertices
    std::int32_t triangle;
    bool ascending;  // whether the triangle runs from `low` to `high`
    auto operator<=>(const Side&) const = default;
  };

  explicit MeshEdges(const TriangleMesh& mesh) {
    sides_.reserve(3 * mesh.triangles.size());
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
      for (int corner = 0; corner < 3; ++corner) {
        const std::int32_t from = mesh.triangles[index][corner];
        const std::int32_t to = mesh.triangles[index][(corner + 1) % 3];
        sides_.push_back({std::min(from, to), std::max(from, to), static_cast<std::int32_t>(index), from < to});
      }
    }
    std::ranges::sort(sides_);
  }

  [[nodiscard]] std::span<const Side> between(std::int32_t a, std::int32_t b) const {
    return std::ranges::equal_range(sides_, std::pair{std::min(a, b), std::max(a, b)}, {},
                                    [](const Side& side) { return std::pair{side.low, side.high}; });
  }

  // Calls visit(sides) once an edge.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (auto first = sides_.begin(); first != sides_.end();) {
      const auto last = std::find_if(
          first, sides_.end(), [&](const Side& side) { return side.low != first->low || side.high != first->high; });
      visit(std::span<const Side>(first, last));
      first = last;
    }
  }

 private:
  std::vector<Side> sides_;
};

}  // namespace riprap
