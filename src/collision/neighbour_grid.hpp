#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collision/cells.hpp"

namespace riprap {

struct Ball {
  Vec3 centre;
  double radius = 0;
  std::uint32_t index = 0;
  // Sets its size class. If it leaves out a skin, a pair keeps its order when that changes.
  float bare_radius = static_cast<float>(radius);
};

// Finds the balls that overlap. Each size class has a grid of its own, so a few large balls do not slow the small ones.
class NeighbourGrid {
 public:
  // Size classes count from the smallest bare radius, or from this one if that is smaller.
  explicit NeighbourGrid(std::span<const Ball> balls, double smallest_radius = HUGE_VAL);

  // Appends the index of each ball that overlaps this one and comes after it: in a larger size class, or in the same
  // one with a higher index. Asked for every ball, it gives each pair once. The radii must be those of one of
  // the grid's balls.
  void later_neighbours(const Ball& ball, std::vector<std::uint32_t>& found) const;

 private:
  struct Cells {
    double per_cell = 0;
    std::uint64_t row = 0;    // cells along x
    std::uint64_t layer = 0;  // in a plane
    std::uint64_t mask = 0;   // cells wrap around a table of bounded size, so empty space costs nothing
    std::vector<std::uint32_t> starts;
    std::vector<Ball> balls;

    void lay_out(double cell, const Vec3& extent, std::size_t entries);
    [[nodiscard]] std::uint64_t at(const Vec3& offset) const;
  };
  struct Level {
    double largest_radius = 0;
    Cells own;
    // Larger balls, each in every cell from which it can be reached. Many small balls then look in one cell each.
    Cells guests;
    std::vector<std::size_t> searched;  // the larger levels that would fill too many cells for that
  };

  [[nodiscard]] std::size_t level_of(const Ball& ball) const { return size_class(ball.bare_radius, smallest_radius_); }
  void sort_into_cells(Level& level, const Vec3& extent) const;
  void invite_guests(std::size_t index, const Vec3& extent);

  Vec3 low_;
  double smallest_radius_ = 0;
  std::vector<Level> levels_;
};

}  // namespace riprap
