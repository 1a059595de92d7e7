#pragma once

#include "device/pairs.hpp"

// Hard contacts are swept colour by colour, and no two pairs of one colour write to the same row of motions. So all of
// a colour are relaxed at once, and it is still Gauss and Seidel's method.
//
// A free body with many pairs would need as many colours. It is split into copies, each with its share of the mass,
// which are averaged after every sweep. A wall has a copy for each of its pairs, which gathers the pushes on it.

namespace riprap::device {

inline constexpr Index pairs_a_copy = 24;
inline constexpr Index most_colours = 2 * pairs_a_copy;

struct CopiesView {
  PairsView pairs;
  Items<DeviceBody> records;
  Items<Index> numbers;     // by a side's row: how many copies begin before it
  Items<Index> first_rows;  // by copy

  [[nodiscard]] RIPRAP_KERNEL bool is_wall(Index body) const { return records[body].facts.inverse_mass == 0; }
  [[nodiscard]] RIPRAP_KERNEL bool has_copies(Index body) const {
    return is_wall(body) || pairs.rows_of(body).end - pairs.rows_of(body).begin > pairs_a_copy;
  }
  // The rows of the sides that share a body, or a copy of it, with this one.
  [[nodiscard]] RIPRAP_KERNEL Range company_of(Index side) const {
    const Index body = pairs.body_on(side);
    const Index row = pairs.rows[side];
    if (is_wall(body)) return {row, row + 1};
    const Range all = pairs.rows_of(body);
    const Index begin = row - (row - all.begin) % pairs_a_copy;
    return {begin, all.end - begin < pairs_a_copy ? all.end : begin + pairs_a_copy};
  }
  // Among the motions of a sweep, the copies follow the bodies.
  [[nodiscard]] RIPRAP_KERNEL Index row_of(Index copy) const { return static_cast<Index>(records.size) + copy; }
  [[nodiscard]] RIPRAP_KERNEL Index row_for(Index side) const {
    return has_copies(pairs.body_on(side)) ? row_of(numbers[company_of(side).begin]) : pairs.body_on(side);
  }
  [[nodiscard]] RIPRAP_KERNEL Range copies_of(Index body) const {
    return {numbers[pairs.rows_of(body).begin], numbers[pairs.rows_of(body).end]};
  }
  [[nodiscard]] RIPRAP_KERNEL Index side_of(Index copy) const { return pairs.sides[first_rows[copy]]; }
  [[nodiscard]] RIPRAP_KERNEL Index body_of(Index copy) const { return pairs.body_on(side_of(copy)); }
  // A wall that is a pair's first body is on no carriage, and its copy only holds its motion.
  [[nodiscard]] RIPRAP_KERNEL bool gathers(Index copy) const {
    return is_wall(body_of(copy)) && side_of(copy) % 2 == 1;
  }
};

class Colours {
 public:
  void relist(const Buffer<Index>& earlier);
  // Finds the copies, and returns a colour for each seat. Pairs keep theirs where they can.
  [[nodiscard]] Buffer<std::uint8_t> paint(const Pairs& all, const Bodies& bodies);

  [[nodiscard]] CopiesView copies(const Pairs& pairs, const Bodies& bodies) const {
    return {pairs.view(), bodies.view().records, numbers_.items(), first_rows_.items()};
  }
  [[nodiscard]] Index count() const { return first_rows_.size(); }  // of copies

  void keep(const Keeping& keeping) { keeping(colours_, numbers_, first_rows_); }

 private:
  Buffer<std::uint8_t> colours_;  // by pair
  Buffer<Index> numbers_;
  Buffer<Index> first_rows_;
};

}  // namespace riprap::device
