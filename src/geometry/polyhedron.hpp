#pragma once

#include <memory>
#include <optional>

#include "geometry/hull.hpp"
#include "geometry/polyhedron_view.hpp"

namespace riprap {

// The flatness of faces whose corners are computed, and not read from a file.
inline constexpr double exactly_flat = 1e-11;

// Its copies share their arrays.
class Polyhedron : public PolyhedronView {
 public:
  explicit Polyhedron(const Hull& hull);
  // Nothing if the mesh is not convex, to within a few times `rounding` of its extent, or has too many corners.
  static std::optional<Polyhedron> of(const TriangleMesh& closed, double volume, double rounding);

  [[nodiscard]] Hull hull() const;  // that it was made from

 private:
  struct Arrays;

  std::shared_ptr<const Arrays> arrays_;
};

// Inscribed, with an edge through the x axis.
Hull prism_in(const Cylinder& round);

}  // namespace riprap
