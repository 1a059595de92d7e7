#include "device/pairs.hpp"

namespace riprap::device {

Buffer<Index> Pairs::relist(Buffer<std::uint64_t> keys, const Buffer<Index>& earlier) {
  const Buffer<std::uint64_t> old_keys = std::exchange(keys_, std::move(keys));
  const PairsView pairs = view();
  Buffer<Index> owners = tabulate<Index>(2 * count(), [=] RIPRAP_KERNEL(Index side) { return pairs.body_on(side); });
  sides_ = tabulate<Index>(2 * count(), [] RIPRAP_KERNEL(Index side) { return side; });
  sort_by_key(owners, sides_);
  side_starts_ = starts_among(owners, earlier.size());

  const Items<std::uint64_t> old = old_keys.items();
  const Items<Index> was = earlier.items();
  return tabulate<Index>(count(), [=] RIPRAP_KERNEL(Index pair) {
    const BodyPair before{was[pairs.bodies(pair).first], was[pairs.bodies(pair).second]};
    if (before.first == no_index || before.second == no_index) return no_index;
    const Index place = first_from(old, key_of(before));
    return place < old.size && old[place] == key_of(before) ? place : no_index;
  });
}

void Pairs::enliven(const Runs& lanes) {
  seated_ = chosen(lanes);
  const Items<Index> seats = lanes.starts.items();
  const Items<Index> sides = sides_.items();
  const Runs live = lay_out(
      sides_.size(), [=] RIPRAP_KERNEL(Index place) { return seats[sides[place] / 2 + 1] - seats[sides[place] / 2]; });
  const Items<Index> row_at = live.starts.items();
  const Items<Index> side_starts = side_starts_.items();
  row_starts_ =
      tabulate<Index>(side_starts_.size(), [=] RIPRAP_KERNEL(Index body) { return row_at[side_starts[body]]; });
  live_sides_ = Buffer<Index>(live.total);
  rows_ = Buffer<Index>(sides_.size());
  loads_ = {};
  loads_.resize(live.total);
  const PairsView pairs = view();
  for_each(sides_.size(), [=] RIPRAP_KERNEL(Index place) {
    if (row_at[place + 1] == row_at[place]) return;
    pairs.rows[sides[place]] = row_at[place];
    pairs.sides[row_at[place]] = sides[place];
  });
}

std::vector<Index> Pairs::reseat(Buffer<std::uint8_t> keys, Index kinds) {
  sort_by_key(keys, seated_);
  return starts_among(keys, kinds).all();
}

// Between steps the rows' loads have been gathered.
void Pairs::keep(const Keeping& keeping) {
  keeping(keys_, sides_, side_starts_, seated_, row_starts_, live_sides_, rows_);
  loads_.resize(live_sides_.size());
}

void gather_loads(const Pairs& spheres, const Pairs& shapes, Bodies& bodies) {
  const PairsView round = spheres.view();
  const PairsView other = shapes.view();
  const Items<Row> loads = bodies.loads.items();
  const Index first = bodies.first_grain();
  for_each(bodies.grains(), [=] RIPRAP_KERNEL(Index grain) {
    const Index body = first + grain;
    Row sum;
    for (Range rows = round.rows_of(body); rows.begin < rows.end; ++rows.begin) sum += round.loads[rows.begin];
    for (Range rows = other.rows_of(body); rows.begin < rows.end; ++rows.begin) sum += other.loads[rows.begin];
    loads[body] = sum;
  });
  // A wall has thousands.
  fold<Row>(
      bodies.named(),
      [=] RIPRAP_KERNEL(Index body) {
        return Range{round.rows_of(body).begin,
                     round.rows_of(body).end + other.rows_of(body).end - other.rows_of(body).begin};
      },
      [=] RIPRAP_KERNEL(Index body, Index row) {
        const Index end = round.rows_of(body).end;
        return row < end ? round.loads[row] : other.loads[other.rows_of(body).begin + row - end];
      },
      Writing<Row>{loads, 0});
}

}  // namespace riprap::device
