#include "collision/neighbour_grid.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace riprap {

NeighbourGrid::NeighbourGrid(std::span<const Ball> balls, double smallest_radius) : smallest_radius_(smallest_radius) {
  if (balls.empty()) return;
  low_ = balls[0].centre;
  Vec3 high = low_;
  for (const Ball& ball : balls) {
    low_ = lesser(low_, ball.centre);
    high = greater(high, ball.centre);
    smallest_radius_ = std::min<double>(smallest_radius_, ball.bare_radius);
  }
  std::vector<std::size_t> counts;
  for (const Ball& ball : balls) {
    counts.resize(std::max(counts.size(), level_of(ball) + 1));
    ++counts[level_of(ball)];
  }
  for (const std::size_t count : counts) levels_.emplace_back().own.balls.reserve(count);
  for (const Ball& ball : balls) {
    const std::size_t index = level_of(ball);
    levels_[index].own.balls.push_back(ball);
    levels_[index].largest_radius = std::max(levels_[index].largest_radius, ball.radius);
  }
  for (std::size_t index = 0; index < levels_.size(); ++index) {
    if (levels_[index].own.balls.empty()) continue;
    sort_into_cells(levels_[index], high - low_);
    invite_guests(index, high - low_);
  }
}

void NeighbourGrid::Cells::lay_out(double cell, const Vec3& extent, std::size_t entries) {
  per_cell = 1 / cell;
  // Odd strides do not fold whole rows onto each other when they wrap.
  row = (cells_in(extent.x, per_cell) + 3) | 1U;
  layer = row * ((cells_in(extent.y, per_cell) + 3) | 1U);
  mask = std::bit_ceil(2 * entries + 4) - 1;
  starts.assign(mask + 2, 0);
}

std::uint64_t NeighbourGrid::Cells::at(const Vec3& offset) const {
  return cells_in(offset.x, per_cell) + row * cells_in(offset.y, per_cell) + layer * cells_in(offset.z, per_cell);
}

void NeighbourGrid::sort_into_cells(Level& level, const Vec3& extent) const {
  Cells& cells = level.own;
  cells.lay_out(2 * level.largest_radius, extent, cells.balls.size());
  for (const Ball& ball : cells.balls) ++cells.starts[cells.at(ball.centre - low_) & cells.mask];
  std::partial_sum(cells.starts.begin(), cells.starts.end(), cells.starts.begin());
  std::vector<Ball> sorted(cells.balls.size());
  for (const Ball& ball : cells.balls) sorted[--cells.starts[cells.at(ball.centre - low_) & cells.mask]] = ball;
  cells.balls = std::move(sorted);
}

void NeighbourGrid::invite_guests(std::size_t index, const Vec3& extent) {
  Level& level = levels_[index];
  const double cell = 3 * level.largest_radius;
  std::vector<Ball> guests;
  double entries = 0;
  for (std::size_t larger = index + 1; larger < levels_.size(); ++larger) {
    const std::vector<Ball>& balls = levels_[larger].own.balls;
    double covered = 0;
    for (const Ball& ball : balls) {
      const double across = 2 * (ball.radius + level.largest_radius) / cell + 1;
      covered += across * across * across;
    }
    // A search of the cells around costs as much as making this many entries.
    if (covered > 8 * static_cast<double>(level.own.balls.size())) {
      level.searched.push_back(larger);
    } else {
      guests.insert(guests.end(), balls.begin(), balls.end());
      entries += covered;
    }
  }
  if (guests.empty()) return;

  Cells& cells = level.guests;
  cells.lay_out(cell, extent, static_cast<std::size_t>(entries / 2));
  const auto for_entries = [&](const auto& visit) {
    for (const Ball& ball : guests) {
      const double reach = ball.radius + level.largest_radius;
      const Vec3 at = ball.centre - low_;
      const auto from = [&](double place) { return cells_in(place - reach, cells.per_cell); };
      const auto to = [&](double place) { return cells_in(place + reach, cells.per_cell); };
      const Vector3<std::uint64_t> first{from(at.x), from(at.y), from(at.z)};
      const Vector3<std::uint64_t> last{to(at.x), to(at.y), to(at.z)};
      for (std::uint64_t z = first.z; z <= last.z; ++z) {
        for (std::uint64_t y = first.y; y <= last.y; ++y) {
          for (std::uint64_t x = first.x; x <= last.x; ++x)
            visit(cells.starts[(x + cells.row * y + cells.layer * z) & cells.mask], ball);
        }
      }
    }
  };
  for_entries([](std::uint32_t& count, const Ball& /*ball*/) { ++count; });
  std::partial_sum(cells.starts.begin(), cells.starts.end(), cells.starts.begin());
  cells.balls.resize(cells.starts.back());
  for_entries([&](std::uint32_t& end, const Ball& ball) { cells.balls[--end] = ball; });
}

[[gnu::flatten]] void NeighbourGrid::later_neighbours(const Ball& ball, std::vector<std::uint32_t>& found) const {
  const std::size_t first = found.size();
  // No branch could foresee which balls overlap, so each is written down and only those are counted.
  std::array<std::uint32_t, 64> noted;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 0;
  const auto flush = [&] { found.insert(found.end(), noted.begin(), noted.begin() + std::exchange(count, 0)); };
  const auto scan = [&](const Cells& cells, std::uint64_t from, std::uint64_t to, std::int64_t after) {
    for (const Ball& other :
         std::span(cells.balls.data() + cells.starts[from], cells.balls.data() + cells.starts[to])) {
      const double reach = ball.radius + other.radius;
      noted[count] = other.index;
      count += static_cast<std::size_t>(norm2(other.centre - ball.centre) < reach * reach) &
               static_cast<std::size_t>(other.index > after);
      if (count == noted.size()) flush();
    }
  };
  const auto search = [&](const Cells& cells, std::int64_t after) {
    if (cells.balls.size() <= 16) {
      scan(cells, 0, cells.mask + 1, after);
      return;
    }
    const std::uint64_t corner = cells.at(ball.centre - low_) - 1 - cells.row - cells.layer;
    for (std::uint64_t row = 0; row < 9; ++row) {
      const std::uint64_t start = (corner + row % 3 * cells.row + row / 3 * cells.layer) & cells.mask;
      scan(cells, start, std::min(start + 3, cells.mask + 1), after);
      if (start + 2 > cells.mask) scan(cells, 0, start + 2 - cells.mask, after);
    }
  };
  const Level& level = levels_[level_of(ball)];
  search(level.own, ball.index);
  for (const std::size_t larger : level.searched) search(levels_[larger].own, -1);
  if (!level.guests.balls.empty()) {
    const std::uint64_t cell = level.guests.at(ball.centre - low_) & level.guests.mask;
    scan(level.guests, cell, cell + 1, -1);
  }
  flush();
  // Two rows may wrap onto the same cells.
  const auto begin = found.begin() + static_cast<std::ptrdiff_t>(first);
  std::sort(begin, found.end());
  found.erase(std::unique(begin, found.end()), found.end());
}

}  // namespace riprap
