#pragma once

#include "device/lanes.hpp"
#include "device/pairs.hpp"

namespace riprap::device {

struct SpheresView {
  PairsView pairs;
  Items<Index> seats;  // by pair
  Slots slots;

  // Calls visit(contact) if its gap is under `widest`. The pair must have a lane.
  template <class Visit>
  RIPRAP_KERNEL void for_contacts(Index pair, const BodiesView& bodies, float widest, const Visit& visit) const {
    if (slots.gap(seats[pair]) < widest)
      visit(slots.contact(seats[pair], bodies.conversion, [&](Index body) { return bodies.records[body].size; }));
  }
};

// The pairs of spheres under soft contact. Those that could touch before the next inspection have a lane.
class Spheres {
 public:
  // An inspection must follow.
  void relist(Buffer<std::uint64_t> keys, const Buffer<Index>& earlier);
  Findings inspect(const Bodies& all, const Margins& margins, bool every_lane);
  void hasten(float distance);
  void load(const ContactJob& common, Sum<StepSums>& sums) const;

  [[nodiscard]] const Pairs& pairs() const { return pairs_; }
  [[nodiscard]] SpheresView view() const { return {pairs_.view(), seats_.items(), lanes_.slots()}; }

  void keep(const Keeping& keeping);

 private:
  Pairs pairs_;
  Buffer<float> dues_;  // the sum of a pair's odometers at which to look again
  Buffer<Index> seats_;
  Lanes lanes_;
};

}  // namespace riprap::device
