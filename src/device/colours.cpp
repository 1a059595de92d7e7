// After Jones and Plassmann (1993): in each round, a pair takes the lowest free colour if it outranks all its
// neighbours that have none. A round reads only the one before, so the colours do not depend on the threads.

#include "device/colours.hpp"

namespace riprap::device {
namespace {

constexpr std::uint8_t unpainted = 0xff;

// Scrambles the numbers one to one, since ranks in the order of the pairs would make long chains of waiting.
RIPRAP_INLINE Index rank_of(Index pair) {
  pair = (pair ^ pair >> 16U) * 0x45d9f3bU;
  pair = (pair ^ pair >> 16U) * 0x45d9f3bU;
  return pair ^ pair >> 16U;
}

RIPRAP_KERNEL std::uint8_t try_colour(const CopiesView& copies, const Items<std::uint8_t>& colours, Index pair) {
  std::uint64_t taken = 0;
  for (Index side = 2 * pair; side < 2 * pair + 2; ++side) {
    for (Range rows = copies.company_of(side); rows.begin < rows.end; ++rows.begin) {
      const Index other = copies.pairs.sides[rows.begin] / 2;
      if (colours[other] != unpainted) taken |= std::uint64_t{1} << colours[other];
      if (colours[other] == unpainted && rank_of(other) > rank_of(pair)) return unpainted;
    }
  }
  std::uint8_t colour = 0;
  while ((taken >> colour & 1U) != 0) ++colour;
  return colour;
}

RIPRAP_KERNEL bool is_split(const CopiesView& copies, Index body) {
  return !copies.is_wall(body) && copies.has_copies(body);
}

}  // namespace

void Colours::relist(const Buffer<Index>& earlier) {
  if (colours_.size() > 0) carry_over(colours_, earlier, unpainted);
}

Buffer<std::uint8_t> Colours::paint(const Pairs& all, const Bodies& bodies) {
  const CopiesView view = copies(all, bodies);
  const PairsView pairs = view.pairs;
  Runs runs = lay_out(2 * all.seats(), [=] RIPRAP_KERNEL(Index row) {
    return view.has_copies(pairs.body_on(pairs.sides[row])) && view.company_of(pairs.sides[row]).begin == row;
  });
  first_rows_ = chosen(runs);
  numbers_ = std::move(runs.starts);

  // The pairs of a split body change company, so they neither bring a colour nor take one away.
  const auto blank = [] RIPRAP_KERNEL(Index /*pair*/) { return unpainted; };
  const Buffer<std::uint8_t> working = tabulate<std::uint8_t>(all.count(), blank);
  const Items<std::uint8_t> colours = working.items();
  const Items<std::uint8_t> old = colours_.items();
  Buffer<Index> waiting = chosen(lay_out(all.seats(), [=] RIPRAP_KERNEL(Index seat) {
    const Index pair = pairs.seated[seat];
    if (old.size > 0 && !is_split(view, pairs.bodies(pair).first) && !is_split(view, pairs.bodies(pair).second))
      colours[pair] = old[pair];
    return colours[pair] == unpainted;
  }));
  const Items<Index> seats = waiting.items();
  const Buffer<std::uint8_t> offered(waiting.size());
  const Items<std::uint8_t> offers = offered.items();
  for (Index left = waiting.size(); left > 0;) {
    for_each(waiting.size(), [=] RIPRAP_KERNEL(Index turn) {
      const Index pair = pairs.seated[seats[turn]];
      offers[turn] = colours[pair] != unpainted ? colours[pair] : try_colour(view, colours, pair);
    });
    const auto accept = [=] RIPRAP_KERNEL(Index turn) {
      colours[pairs.seated[seats[turn]]] = offers[turn];
      return offers[turn] == unpainted ? 1U : 0U;
    };
    left = Sum<Index>().add(waiting.size(), accept).total();
  }

  colours_ = tabulate<std::uint8_t>(all.count(), blank);
  const Items<std::uint8_t> kept = colours_.items();
  return tabulate<std::uint8_t>(all.seats(), [=] RIPRAP_KERNEL(Index seat) {
    const Index pair = pairs.seated[seat];
    if (!is_split(view, pairs.bodies(pair).first) && !is_split(view, pairs.bodies(pair).second))
      kept[pair] = colours[pair];
    return colours[pair];
  });
}

}  // namespace riprap::device
