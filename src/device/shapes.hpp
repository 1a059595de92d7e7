#pragma once

#include <array>

#include "device/colours.hpp"
#include "device/lanes.hpp"
#include "dynamics/heirs.hpp"

namespace riprap::device {

// Where a pair's points are.
struct Holding {
  Index first_point = 0;
  Index seat = no_index;  // on its bench, or under hard contact its first lane
  std::uint8_t points = 0;
  std::uint8_t bearing = 0;  // of those, with lanes
};

struct ShapesView {
  PairsView pairs;
  Items<Holding> holdings;
  Items<KeptPoint> points;
  Seats seats[benches];  // under soft contact
  Slots slots;           // and under hard

  [[nodiscard]] RIPRAP_KERNEL const Seats& bench_of(const Holding& holding) const {
    return seats[bench_for(holding.bearing)];
  }
  [[nodiscard]] RIPRAP_KERNEL Span<KeptPoint> points_of(const Holding& holding) const {
    if (holding.points > 0) check_index(holding.first_point + holding.points - 1, points.size);
    return {points.data + holding.first_point, holding.points};
  }

  RIPRAP_KERNEL void read(const Holding& holding, Patch& patch) const {
    patch.count = holding.bearing;
    if (patch.count == 0) return;
    if (slots.hard == nullptr) {
      bench_of(holding).read(holding.seat, patch.count, patch);
      return;
    }
    for (int point = 0; point < patch.count; ++point) {
      const Index slot = holding.seat + point;
      const HardPack& hard = slots.hard[slot / pack_size];
      patch.points[point] = {slots.normal(slot), hard.first_arm.get(slot % pack_size), slots.gap(slot), 1,
                             slots.history(slot)};
      patch.offset = patch.points[point].arm - hard.second_arm.get(slot % pack_size);
    }
  }

  // Calls visit(contact) for a pair's points that have lanes: under soft contact, those whose gap is under `widest`.
  template <class Visit>
  RIPRAP_KERNEL void for_contacts(Index pair, const BodiesView& bodies, float widest, const Visit& visit) const {
    const Holding holding = holdings[pair];
    if (slots.hard == nullptr) {
      bench_of(holding).for_contacts(
          holding.seat, holding.bearing, bodies.conversion, widest,
          [&](const Contact& contact, std::size_t /*row*/, Index /*lane*/) { visit(contact); });
      return;
    }
    bool opened = false;
    for (Index slot = holding.seat; slot < holding.seat + holding.bearing; ++slot) {
      Contact contact = slots.contact(slot, bodies.conversion, [](Index /*body*/) { return 0.0; });
      // Their lanes name the rows of the sweeps.
      contact.first = pairs.bodies(pair).first;
      contact.second = pairs.bodies(pair).second;
      contact.opens_pair = !opened;
      opened = opened || contact.touches();
      visit(contact);
    }
  }

  RIPRAP_KERNEL void set_history(Index pair, int point, const History<float>& history) const {
    const Holding holding = holdings[pair];
    if (slots.hard != nullptr) {
      slots.set_history(holding.seat + point, history);
      return;
    }
    const Seats& bench = bench_of(holding);
    bench.set_history(holding.seat / pack_size * bench.size + point, holding.seat % pack_size, history);
  }
};

struct Refreshed;

// The pairs that are not two spheres under soft contact. After each inspection that has refreshed any, all their lanes
// are laid out again without holes: by benches under soft contact, and by colours under hard.
class Shapes {
 public:
  // An inspection must follow.
  void relist(Buffer<std::uint64_t> keys, const Buffer<Index>& earlier);
  Findings inspect(const Bodies& bodies, const Margins& margins);
  void hasten(float distance);
  // Makes every pair that has points due for a refresh.
  void expire();
  void load_softly(const ContactJob& job, Sum<StepSums>& sums) const;

  [[nodiscard]] const Pairs& pairs() const { return pairs_; }
  [[nodiscard]] ShapesView view() const;
  // The first seat of each bench or colour, and the end of the last.
  [[nodiscard]] const std::array<Index, most_colours + 1>& kind_starts() const { return kind_starts_; }
  // These are for hard contact.
  [[nodiscard]] const Colours& colours() const { return colours_; }
  [[nodiscard]] const Runs& lanes_by_seat() const { return lanes_by_seat_; }

  void keep(const Keeping& keeping);

  // The second half of an inspection.
  void seat(const Bodies& all, const Refreshed& refreshed);

 private:
  Pairs pairs_;
  Buffer<float> dues_;  // the sum of a pair's odometers at which it may have moved too far
  Buffer<PairMemory> memories_;
  Buffer<Holding> holdings_;
  Buffer<KeptPoint> points_;
  std::array<Bench, benches> benches_;
  std::array<Index, most_colours + 1> kind_starts_{};
  Lanes lanes_;
  Runs lanes_by_seat_;
  Colours colours_;
  bool relisted_ = false;
  // The room that refreshes have needed. No result depends on it.
  std::size_t arena_bytes_ = 3072;
  std::size_t words_a_refresh_ = 16;
};

}  // namespace riprap::device
