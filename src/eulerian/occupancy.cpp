#include "eulerian/occupancy.hpp"

#include <algorithm>

namespace riprap::eulerian {
namespace {

// A cell is taken in at this fraction and let go at none, so that one on the brink does not flicker.
constexpr double waking_fraction = 0.01;

template <int D>
double fraction_in(std::array<double, 8>& levels) {
  constexpr int corners = 1 << D;
  double lowest = levels[0];
  double highest = levels[0];
  for (int corner = 1; corner < corners; ++corner) {
    lowest = lesser(lowest, levels[corner]);
    highest = greater(highest, levels[corner]);
  }
  // To the middles of the half cells, each of which holds a ramp as wide as itself.
  double slope2 = 0;
  _Pragma("GCC unroll 3") for (int axis = 0; axis < D; ++axis) {
    double slope = 0;
    _Pragma("GCC unroll 8") for (int low = 0; low < corners; ++low) {
      if ((low >> axis & 1) != 0) continue;
      const double rise = levels[low | 1 << axis] - levels[low];
      levels[low] += rise / 4;
      levels[low | 1 << axis] -= rise / 4;
      slope += rise * (2.0 / corners);
    }
    slope2 += slope * slope;
  }
  const double per_slope = 1 / std::sqrt(slope2 + 1e-300);
  double sum = 0;
  for (int part = 0; part < corners; ++part) sum += lesser(greater(0.5 - 2 * per_slope * levels[part], 0.0), 1.0);
  const double at_least = 1 - greater(highest, 0.0) * per_slope;
  return lesser(greater(sum / corners, at_least), greater(-lowest, 0.0) * per_slope);
}

}  // namespace

double solid_fraction(std::array<double, 8> levels, int dimension) {
  if (dimension == 1) return fraction_in<1>(levels);
  return dimension == 2 ? fraction_in<2>(levels) : fraction_in<3>(levels);
}

Mask find_occupied(Grid& grid, const Outline& outline, const Mask& nodes) {
  const Lattice& lattice = grid.lattice;
  double* const level = grid[Field::level];
  // Round sizes put nodes on the surface, and round-off must not choose their side.
  const auto level_at = [&](Node node) {
    const double found = outline.level(grid.get(Field::map, node));
    return std::abs(found) < 1e-6 * grid.cell ? 0 : found;
  };
  grid.for_each_slab([&](std::size_t /*number*/, const Lattice::Slab& slab) {
    nodes.for_each(slab.begin, slab.end, [&](Node node) {
      level[node] = level_at(node);
      grid.inside.set(node, level[node] < 0);
    });
  });
  const Mask full = lattice.all(grid.inside, 0, 1);
  const Mask changed = grid.cut | (full ^ grid.occupied);
  grid.cut = (lattice.any(grid.inside, 0, 1) & lattice.all(grid.known, 0, 1)) - full;
  (lattice.any(grid.cut, -1, 0) - nodes).for_each([&](Node node) { level[node] = level_at(node); });

  double* const fraction = grid[Field::fraction];
  const Mask cells = changed | grid.cut;
  grid.for_each_slab([&](std::size_t /*number*/, const Lattice::Slab& slab) {
    cells.for_each(slab.begin, slab.end, [&](Node cell) {
      double part = full.has(cell) ? 1 : 0;
      if (grid.cut.has(cell)) {
        std::array<double, 8> levels{};
        for (int corner = 0; corner < lattice.corners(); ++corner) levels[corner] = level[lattice.corner(cell, corner)];
        part = solid_fraction(levels, grid.dimension());
      }
      fraction[cell] = part > (grid.occupied.has(cell) ? 1e-6 : waking_fraction) ? part : 0;
      grid.occupied.set(cell, fraction[cell] > 0);
    });
  });
  return lattice.any(grid.occupied, -1, 0);
}

}  // namespace riprap::eulerian
