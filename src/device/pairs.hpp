#pragma once

#include "device/neighbours.hpp"

namespace riprap::device {

// A pair has two sides, numbered twice its own number, and that and one. Each side that has lanes has a row for its
// load. A body's rows lie together, so that it adds them up in one order, and no two threads ever add to one place.
struct PairsView {
  Items<std::uint64_t> keys;
  Items<Index> seated;      // the pairs that have lanes, in the order of those
  Items<Index> row_starts;  // by body
  Items<Index> sides;       // by row
  Items<Index> rows;        // by side
  Items<Row> loads;

  [[nodiscard]] RIPRAP_KERNEL BodyPair bodies(Index pair) const { return pair_of(keys[pair]); }
  [[nodiscard]] RIPRAP_KERNEL Index body_on(Index side) const {
    return side % 2 == 0 ? bodies(side / 2).first : bodies(side / 2).second;
  }
  [[nodiscard]] RIPRAP_KERNEL Range rows_of(Index body) const { return {row_starts[body], row_starts[body + 1]}; }

  RIPRAP_KERNEL void load(Index pair, const Vec3f& force, const Vec3f& first_torque, const Vec3f& second_torque) const {
    loads[rows[2 * pair]] = {.linear = force, .angular = first_torque};
    loads[rows[2 * pair + 1]] = {.linear = -force, .angular = -second_torque};
  }
};

// The listed pairs of one kind, and which of them have lanes.
class Pairs {
 public:
  // `earlier` has each body's index as of the last list. Returns each pair's number in that list, or `no_index`.
  [[nodiscard]] Buffer<Index> relist(Buffer<std::uint64_t> keys, const Buffer<Index>& earlier);
  // Of the pairs, those with a run of length one have lanes. They are seated in the order of their numbers.
  void enliven(const Runs& lanes);
  // Seats them again, in the order of a key for each seat. Returns where each of so many keys begins, and their end.
  [[nodiscard]] std::vector<Index> reseat(Buffer<std::uint8_t> keys, Index kinds);

  [[nodiscard]] Index count() const { return keys_.size(); }
  [[nodiscard]] Index seats() const { return seated_.size(); }
  [[nodiscard]] PairsView view() const {
    return {keys_.items(), seated_.items(), row_starts_.items(), live_sides_.items(), rows_.items(), loads_.items()};
  }

  void keep(const Keeping& keeping);

 private:
  Buffer<std::uint64_t> keys_;
  Buffer<Index> sides_;        // all, by their bodies
  Buffer<Index> side_starts_;  // of each body among those
  Buffer<Index> seated_;
  Buffer<Index> row_starts_;
  Buffer<Index> live_sides_;
  Buffer<Index> rows_;
  Buffer<Row> loads_;
};

// Adds up each body's rows.
void gather_loads(const Pairs& spheres, const Pairs& shapes, Bodies& bodies);

// What was known of each pair that was listed before, and `fresh` for the others.
template <class T>
struct Recalling {
  Items<T> known;
  Items<Index> earlier;
  T fresh;

  RIPRAP_KERNEL T operator()(Index pair) const { return earlier[pair] != no_index ? known[earlier[pair]] : fresh; }
};
template <class T>
void carry_over(Buffer<T>& known, const Buffer<Index>& earlier, const T& fresh) {
  known = tabulate<T>(earlier.size(), Recalling<T>{known.items(), earlier.items(), fresh});
}

}  // namespace riprap::device
