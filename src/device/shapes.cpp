#include "device/shapes.hpp"

#include <algorithm>

#include "device/refreshing.hpp"
#include "dynamics/kernels/pair_kernel.hpp"

namespace riprap::device {
namespace {

template <bool Hertz, bool Rolling, int Size>
struct LoadingPairs {
  ContactJob job;
  Seats bench;
  PairsView pairs;
  Index first_seat;

  RIPRAP_KERNEL StepSums operator()(Index place) const {
    PairKernel<Hertz, Rolling> kernel(job, {bench.pairs, bench.points, bench.links, bench.rolling, 0, Size});
    const Opposed loads = kernel.template one<Size>(place);
    pairs.load(pairs.seated[first_seat + place], loads.force, loads.first_torque, loads.second_torque);
    StepSums sums;
    sums.losses = kernel.conclude(&sums.virial);
    return sums;
  }
};

template <bool Hertz, bool Rolling, Index Number = 0>
void load_benches(const ContactJob& job, const Shapes& shapes, const ShapesView& view, Sum<StepSums>& sums) {
  const Index first = shapes.kind_starts()[Number];
  sums.add(shapes.kind_starts()[Number + 1] - first,
           LoadingPairs<Hertz, Rolling, bench_size(Number)>{job, view.seats[Number], view.pairs, first});
  if constexpr (Number + 1 < benches) load_benches<Hertz, Rolling, Number + 1>(job, shapes, view, sums);
}

// A pair's points: those that have just been found, or else those that it had.
struct Sources {
  ShapesView old;
  Items<Index> turns;  // by pair, among the reports
  Items<Report> reports;
  Items<float> stage;

  [[nodiscard]] RIPRAP_KERNEL Index points(Index pair) const {
    return turns[pair] != no_index ? reports[turns[pair]].points : old.holdings[pair].points;
  }
  [[nodiscard]] RIPRAP_KERNEL int bearing(Index pair) const {
    return turns[pair] != no_index ? reports[turns[pair]].bearing : old.holdings[pair].bearing;
  }
  [[nodiscard]] RIPRAP_KERNEL const KeptPoint* kept(Index pair) const {
    return turns[pair] != no_index ? Staged(stage, reports[turns[pair]]).kept
                                   : old.points_of(old.holdings[pair]).data();
  }
  RIPRAP_KERNEL void read(Index pair, bool links, Patch& patch) const {
    if (turns[pair] == no_index) {
      old.read(old.holdings[pair], patch);
      return;
    }
    const Staged staged(stage, reports[turns[pair]]);
    patch.count = bearing(pair);
    patch.offset = *staged.offset;
    for (int i = 0; i < patch.count; ++i) patch.points[i] = staged.points[i];
    for (int i = 0; i < links_among(patch.count) && links; ++i) {
      patch.ridges[i] = staged.ridges[i];
      patch.fadings[i] = staged.fadings[i];
    }
  }
};

void fill_bench(const Sources& sources, const BodiesView& bodies, const ShapesView& shapes, Index number, Range seats) {
  const Seats bench = shapes.seats[number];
  for_each(seats.end - seats.begin, [=] RIPRAP_KERNEL(Index place) {
    const Index pair = shapes.pairs.seated[seats.begin + place];
    const BodyPair two = shapes.pairs.bodies(pair);
    Patch patch;
    sources.read(pair, true, patch);
    bench.set_pair(place, two, two.second, bodies.law_between(two));
    bench.write(place, patch);
    shapes.holdings[pair].seat = place;
  });
}

void fill_lanes(const Sources& sources, const BodiesView& bodies, const ShapesView& shapes, const CopiesView& copies,
                const Items<Index>& first_lanes) {
  for_each(static_cast<Index>(shapes.pairs.seated.size), [=] RIPRAP_KERNEL(Index seat) {
    const Index pair = shapes.pairs.seated[seat];
    const BodyPair two = shapes.pairs.bodies(pair);
    const PairLaw law = bodies.law_between(two);
    const bool wall = bodies.facts(two.second).inverse_mass == 0;
    const Index second_row = copies.row_for(2 * pair + 1);
    const BodyPair rows{copies.row_for(2 * pair), wall ? two.second : second_row};
    Patch patch;
    sources.read(pair, false, patch);
    for (int i = 0; i < patch.count; ++i) {
      const Patch::Point& point = patch.points[i];
      const Index slot = first_lanes[seat] + i;
      shapes.slots.set_pair(slot, rows, second_row, law, bodies.marked(two.second).shape->kind() == ShapeKind::sphere);
      shapes.slots.set_source(slot, rows.second, wall, wall);
      shapes.slots.place(slot, point.normal, point.gap);
      shapes.slots.set_arms(slot, point.arm, point.arm - patch.offset);
      shapes.slots.set_history(slot, point.history);
      shapes.slots.hard[slot / pack_size].normal_mass[slot % pack_size] = 0;  // until the solver prepares
    }
    shapes.holdings[pair].seat = first_lanes[seat];
  });
}

}  // namespace

ShapesView Shapes::view() const {
  ShapesView all{pairs_.view(), holdings_.items(), points_.items(), {}, lanes_.slots()};
  for (Index number = 0; number < benches; ++number) all.seats[number] = benches_[number].seats();
  return all;
}

void Shapes::relist(Buffer<std::uint64_t> keys, const Buffer<Index>& earlier) {
  const Buffer<Index> numbers = pairs_.relist(std::move(keys), earlier);
  carry_over(memories_, numbers, {});
  carry_over(holdings_, numbers, {});
  colours_.relist(numbers);
  dues_ = tabulate<float>(pairs_.count(), [] RIPRAP_KERNEL(Index /*pair*/) { return 0.0F; });
  relisted_ = true;
}

Findings Shapes::inspect(const Bodies& bodies, const Margins& margins) {
  const RefreshJob job{bodies.view(), view(), memories_.items(), dues_.items(), margins};
  const Refreshed refreshed = refresh_due(job, arena_bytes_, words_a_refresh_);
  const Items<Index> due = refreshed.due.items();
  const Items<Report> reports = refreshed.reports.items();
  Sum<Findings> findings;
  findings.add(refreshed.due.size(), [=] RIPRAP_KERNEL(Index turn) {
    const Report& report = reports[turn];
    Findings found{
        .injected = report.injected, .follows = report.searched ? 0 : 1, .searches = report.searched ? 1 : 0};
    job.bodies.note_overlap(found, job.shapes.pairs.bodies(due[turn]), report.overlap);
    return found;
  });
  if (std::exchange(relisted_, false) || refreshed.due.size() > 0) seat(bodies, refreshed);
  return findings.total();
}

void Shapes::seat(const Bodies& all, const Refreshed& refreshed) {
  const Buffer<Index> turns = tabulate<Index>(pairs_.count(), [] RIPRAP_KERNEL(Index /*pair*/) { return no_index; });
  const Sources sources{view(), turns.items(), refreshed.reports.items(), refreshed.stage.items()};
  const Items<Index> due = refreshed.due.items();
  for_each(refreshed.due.size(), [=] RIPRAP_KERNEL(Index turn) { sources.turns[due[turn]] = turn; });

  // The old arrays stay for as long as they are read.
  const Runs runs = lay_out(pairs_.count(), [=] RIPRAP_KERNEL(Index pair) { return sources.points(pair); });
  const Buffer<KeptPoint> old_points = std::exchange(points_, Buffer<KeptPoint>(runs.total));
  const Items<KeptPoint> points = points_.items();
  const Items<Index> firsts = runs.starts.items();
  const Buffer<Holding> old_holdings =
      std::exchange(holdings_, tabulate<Holding>(pairs_.count(), [=] RIPRAP_KERNEL(Index pair) {
                      const Index count = sources.points(pair);
                      for (Index i = 0; i < count; ++i) points[firsts[pair] + i] = sources.kept(pair)[i];
                      return Holding{firsts[pair], no_index, static_cast<std::uint8_t>(count),
                                     static_cast<std::uint8_t>(sources.bearing(pair))};
                    }));
  const Items<Holding> holdings = holdings_.items();
  pairs_.enliven(lay_out(pairs_.count(), [=] RIPRAP_KERNEL(Index pair) { return holdings[pair].bearing > 0; }));

  const Items<Index> seated = pairs_.view().seated;
  const auto bench_of = [=] RIPRAP_KERNEL(Index place) { return bench_for(holdings[seated[place]].bearing); };
  const bool hard = all.laws().hard;
  const std::vector<Index> starts = pairs_.reseat(
      hard ? colours_.paint(pairs_, all) : tabulate<std::uint8_t>(pairs_.seats(), bench_of), most_colours);
  std::copy(starts.begin(), starts.end(), kind_starts_.begin());
  if (hard) {
    lanes_by_seat_ =
        lay_out(pairs_.seats(), [=] RIPRAP_KERNEL(Index place) { return holdings[seated[place]].bearing; });
    const Lanes old_lanes = std::exchange(lanes_, Lanes::of(lanes_by_seat_.total, all.laws()));
    fill_lanes(sources, all.view(), view(), colours_.copies(pairs_, all), lanes_by_seat_.starts.items());
    return;
  }
  const std::array<Bench, benches> old_benches = std::exchange(benches_, {});
  for (Index number = 0; number < benches; ++number) {
    benches_[number] = Bench::of(starts[number + 1] - starts[number], bench_size(number), all.laws());
    fill_bench(sources, all.view(), view(), number, {starts[number], starts[number + 1]});
  }
}

void Shapes::hasten(float distance) {
  const Items<float> dues = dues_.items();
  const Items<PairMemory> memories = memories_.items();
  for_each(pairs_.count(), [=] RIPRAP_KERNEL(Index pair) {
    dues[pair] -= distance;
    memories[pair].hasten(distance);
  });
}

void Shapes::expire() {
  const Items<float> dues = dues_.items();
  const Items<PairMemory> memories = memories_.items();
  const Items<Holding> holdings = holdings_.items();
  for_each(pairs_.count(), [=] RIPRAP_KERNEL(Index pair) {
    if (holdings[pair].points > 0) dues[pair] = memories[pair].slack = 0;
  });
}

void Shapes::load_softly(const ContactJob& job, Sum<StepSums>& sums) const {
  const ShapesView own = view();
  if (std::any_of(benches_.begin(), benches_.end(), [](const Bench& bench) { return bench.rolling.size() > 0; })) {
    job.hertz ? load_benches<true, true>(job, *this, own, sums) : load_benches<false, true>(job, *this, own, sums);
  } else {
    job.hertz ? load_benches<true, false>(job, *this, own, sums) : load_benches<false, false>(job, *this, own, sums);
  }
}

void Shapes::keep(const Keeping& keeping) {
  pairs_.keep(keeping);
  keeping(dues_, memories_, holdings_, points_, kind_starts_, lanes_by_seat_.starts, lanes_by_seat_.total);
  for (Bench& bench : benches_) bench.keep(keeping);
  lanes_.keep(keeping);
  colours_.keep(keeping);
}

}  // namespace riprap::device
