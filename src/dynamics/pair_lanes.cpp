#include "dynamics/pair_lanes.hpp"

#include <algorithm>

namespace riprap {
namespace {

// Packs are most of a large run's memory, so they grow by less than a vector would.
template <class Pack>
void grow(std::vector<Pack>& packs, std::size_t count) {
  if (count > packs.capacity()) packs.reserve(count + count / 8);
  packs.resize(count);
}

}  // namespace

void PairLanes::Bench::resize(std::size_t packs, bool rolls) {
  grow(pairs, packs);
  grow(points, packs * size);
  grow(links, packs * links_among(size));
  if (rolls) grow(rolling, packs * size);
}

void PairLanes::Bench::clear(std::uint32_t place, std::uint32_t idle_body) {
  seats().set_pair(place, {idle_body, idle_body}, idle_body, {});
  seats().write(place, {});
}

std::uint32_t PairLanes::acquire(const Surroundings& around, const Territory& territory, BodyPair pair, int points,
                                 std::uint32_t owner) {
  Bench& bench = benches_[bench_for(points)];
  const auto place = static_cast<std::uint32_t>(bench.tenants.size());
  bench.tenants.push_back({owner, points});
  if (place / pack_size == bench.pairs.size()) {
    bench.resize(bench.pairs.size() + 1, has_rolling_);
    for (std::uint32_t lane = 1; lane < pack_size; ++lane) bench.clear(place + lane, idle_body_);
  }
  bench.seats().set_pair(place, pair, territory.row_of(pair.second), around.law_between(pair));
  return place * benches + bench_for(points);
}

std::uint32_t PairLanes::release(std::uint32_t seat) {
  Bench& bench = benches_[seat % benches];
  const std::uint32_t place = seat / benches;
  const auto last = static_cast<std::uint32_t>(bench.tenants.size() - 1);
  if (place != last) {
    const PairPack& pack = bench.pairs[last / pack_size];
    const std::uint32_t lane = last % pack_size;
    Patch patch;
    bench.read(last, patch);
    bench.seats().write(place, patch);
    bench.seats().set_pair(place, {pack.first[lane], pack.second[lane]}, pack.second_row[lane],
                           bench.seats().law(last));
    bench.tenants[place] = bench.tenants[last];
  }
  bench.clear(last, idle_body_);
  bench.tenants.pop_back();
  return place != last ? bench.tenants[place].owner : Bodies::none;
}

void PairLanes::read(std::uint32_t seat, Patch& patch) const { benches_[seat % benches].read(seat / benches, patch); }

void PairLanes::write(std::uint32_t seat, const Patch& patch) {
  Bench& bench = benches_[seat % benches];
  bench.tenants[seat / benches].points = patch.count;
  bench.seats().write(seat / benches, patch);
}

float PairLanes::stiffness(std::uint32_t seat) const {
  return benches_[seat % benches].seats().stiffness(seat / benches);
}

Losses<double> PairLanes::load(const Kernels& kernels, const ContactJob& job) {
  Losses<double> all;
  for (Bench& bench : benches_) {
    if (bench.tenants.empty()) continue;
    const Losses<double> losses =
        kernels.load_pairs(job, {bench.pairs.data(), bench.points.data(), bench.links.data(),
                                 has_rolling_ ? bench.rolling.data() : nullptr, bench.tenants.size(), bench.size});
    all = {all.damping + losses.damping, all.friction + losses.friction};
  }
  return all;
}

void PairLanes::visit(const Surroundings& around, float widest, const ContactVisitor& visitor) const {
  const Conversion conversion = around.conversion();
  for (const Bench& bench : benches_) {
    for (std::uint32_t place = 0; place < bench.tenants.size(); ++place) {
      bench.seats().for_contacts(place, bench.tenants[place].points, conversion, widest,
                                 [&](const Contact& contact, std::size_t, std::uint32_t) { visitor(contact); });
    }
  }
}

void PairLanes::edit(const Surroundings& around, const ContactEditor& editor) {
  const Conversion conversion = around.conversion();
  for (const Bench& bench : benches_) {
    const auto change = [&](const Contact& contact, std::size_t row, std::uint32_t lane) {
      bench.seats().set_history(row, lane, conversion.inside(editor(contact)));
    };
    for (std::uint32_t place = 0; place < bench.tenants.size(); ++place)
      bench.seats().for_contacts(place, bench.tenants[place].points, conversion, HUGE_VALF, change);
  }
}

double PairLanes::energy(bool hertz) const {
  double sum = 0;
  Patch patch;
  for (const Bench& bench : benches_) {
    for (std::uint32_t place = 0; place < bench.tenants.size(); ++place) {
      bench.read(place, patch);
      sum += patch.energy(hertz, bench.seats().stiffness(place));
    }
  }
  return sum;
}

std::size_t PairLanes::used() const {
  std::size_t sum = 0;
  for (const Bench& bench : benches_) sum += bench.tenants.size();
  return sum;
}

}  // namespace riprap
