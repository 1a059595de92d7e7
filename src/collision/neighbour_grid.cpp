#include "collision/neighbour_grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace riprap {
namespace {

std::uint64_t cells_in(double length, double per_cell) {
  return static_cast<std::uint64_t>(std::clamp(length * per_cell, 0.0, 0x1p62));
}

std::uint64_t spread_bits(std::uint64_t x) {
  x &= 0x1fffffU;
  x = (x | x << 32U) & 0x1f00000000ffffULL;
  x = (x | x << 16U) & 0x1f0000ff0000ffULL;
  x = (x | x << 8U) & 0x100f00f00f00f00fULL;
  x = (x | x << 4U) & 0x10c30c30c30c30c3ULL;
  return (x | x << 2U) & 0x1249249249249249ULL;
}

}  // namespace

std::uint64_t morton_key(const Vec3& p, const Vec3& low, double cell) {
  const Vec3 at = p - low;
  return spread_bits(cells_in(at.x, 1 / cell)) | spread_bits(cells_in(at.y, 1 / cell)) << 1U |
         spread_bits(cells_in(at.z, 1 / cell)) << 2U;
}

NeighbourGrid::NeighbourGrid(std::span<const Ball> balls) {
  if (balls.empty()) return;
  low_ = balls[0].centre;
  Vec3 high = low_;
  smallest_radius_ = balls[0].radius;
  for (const Ball& ball : balls) {
    low_ = lesser(low_, ball.centre);
    high = greater(high, ball.centre);
    smallest_radius_ = std::min(smallest_radius_, ball.radius);
  }
  for (const Ball& ball : balls) {
    const std::size_t index = level_of(ball.radius);
    if (index >= levels_.size()) levels_.resize(index + 1);
    levels_[index].balls.push_back(ball);
    levels_[index].largest_radius = std::max(levels_[index].largest_radius, ball.radius);
  }
  for (Level& level : levels_) {
    if (!level.balls.empty()) sort_into_cells(level, high - low_);
  }
}

std::size_t NeighbourGrid::level_of(double radius) const {
  return static_cast<std::size_t>(std::ilogb(radius / smallest_radius_));
}

std::uint64_t NeighbourGrid::cell_of(const Level& level, const Vec3& p) const {
  const Vec3 at = p - low_;
  return cells_in(at.x, level.per_cell) + level.row * cells_in(at.y, level.per_cell) +
         level.layer * cells_in(at.z, level.per_cell);
}

void NeighbourGrid::sort_into_cells(Level& level, const Vec3& extent) const {
  level.per_cell = 0.5 / level.largest_radius;
  // Odd strides do not fold whole rows onto each other when they wrap.
  level.row = (cells_in(extent.x, level.per_cell) + 3) | 1U;
  level.layer = level.row * ((cells_in(extent.y, level.per_cell) + 3) | 1U);
  level.mask = std::bit_ceil(2 * level.balls.size() + 4) - 1;
  level.starts.assign(level.mask + 2, 0);
  for (const Ball& ball : level.balls) ++level.starts[cell_of(level, ball.centre) & level.mask];
  std::partial_sum(level.starts.begin(), level.starts.end(), level.starts.begin());
  std::vector<Ball> sorted(level.balls.size());
  for (const Ball& ball : level.balls) sorted[--level.starts[cell_of(level, ball.centre) & level.mask]] = ball;
  level.balls = std::move(sorted);
}

void NeighbourGrid::later_neighbours(const Ball& ball, std::vector<std::uint32_t>& found) const {
  const std::size_t first = found.size();
  const std::size_t own = level_of(ball.radius);
  for (std::size_t index = own; index < levels_.size(); ++index) {
    const Level& level = levels_[index];
    if (level.balls.empty()) continue;
    const std::int64_t after = index == own ? std::int64_t{ball.index} : -1;
    const auto scan = [&](std::uint64_t from, std::uint64_t to) {
      for (std::uint32_t i = level.starts[from]; i < level.starts[to]; ++i) {
        const Ball& other = level.balls[i];
        const double reach = ball.radius + other.radius;
        if (norm2(other.centre - ball.centre) < reach * reach && other.index > after) found.push_back(other.index);
      }
    };
    const std::uint64_t corner = cell_of(level, ball.centre) - 1 - level.row - level.layer;
    for (std::uint64_t row = 0; row < 9; ++row) {
      const std::uint64_t start = (corner + row % 3 * level.row + row / 3 * level.layer) & level.mask;
      scan(start, std::min(start + 3, level.mask + 1));
      if (start + 2 > level.mask) scan(0, start + 2 - level.mask);
    }
  }
  // Two rows may wrap onto the same cells.
  const auto begin = found.begin() + static_cast<std::ptrdiff_t>(first);
  std::sort(begin, found.end());
  found.erase(std::unique(begin, found.end()), found.end());
}

}  // namespace riprap
