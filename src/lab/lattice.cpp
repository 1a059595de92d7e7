#include "lab/lattice.hpp"

namespace riprap {

std::vector<Vec3> lattice_centres(const LatticeSpec& lattice) {
  const double diameter = lattice.diameter;
  const double pitch = std::sqrt(3.0) / 2;
  // In diameters, between the first and the last centre. A size that is typed to seven digits still holds its last row.
  const double length = lattice.length / diameter * (1 + 1e-6) - 1;
  const double width = lattice.width / diameter * (1 + 1e-6) - 1;
  std::vector<Vec3> centres;
  for (int layer = 0; layer < lattice.layers; ++layer) {
    // Each kind of layer lies in the hollows of the one before, two thirds of a row along.
    const double shift = 2.0 / 3 * (layer % (lattice.stacking == Stacking::hexagonal ? 2 : 3));
    for (int row = shift > 1 ? -1 : 0; (row + shift) * pitch <= width; ++row) {
      const double indent = row % 2 == 0 ? 0 : 0.5;
      for (int place = 0; place + indent <= length; ++place) {
        centres.push_back(diameter *
                          Vec3{0.5 + place + indent, 0.5 + (row + shift) * pitch, 0.5 + layer * std::sqrt(2.0 / 3)});
      }
    }
  }
  return centres;
}

}  // namespace riprap
