#include "device/spheres.hpp"

#include "dynamics/kernels/sphere_kernel.hpp"

namespace riprap::device {
namespace {

template <bool Hertz, bool Rolling>
struct LoadingSpheres {
  ContactJob job;
  PairsView pairs;

  RIPRAP_KERNEL StepSums operator()(Index seat) const {
    SphereKernel<Hertz, Rolling> kernel(job);
    const Opposed loads = kernel.one(seat);
    pairs.load(pairs.seated[seat], loads.force, loads.first_torque, loads.second_torque);
    StepSums sums;
    sums.losses = kernel.conclude(&sums.virial);
    return sums;
  }
};

template <bool Hertz>
void load_with(const ContactJob& job, const Pairs& pairs, Sum<StepSums>& sums) {
  if (job.rolling != nullptr) {
    sums.add(pairs.seats(), LoadingSpheres<Hertz, true>{job, pairs.view()});
  } else {
    sums.add(pairs.seats(), LoadingSpheres<Hertz, false>{job, pairs.view()});
  }
}

RIPRAP_KERNEL SphereSighting sight(const BodiesView& bodies, BodyPair pair, const Margins& margins) {
  return {bodies.offset(pair), bodies.records[pair.first].size + bodies.records[pair.second].size, margins};
}

enum class Look : std::uint8_t { apart, as_before, near };

}  // namespace

void Spheres::relist(Buffer<std::uint64_t> keys, const Buffer<Index>& earlier) {
  carry_over(seats_, pairs_.relist(std::move(keys), earlier), no_index);
  dues_ = tabulate<float>(pairs_.count(), [] RIPRAP_KERNEL(Index /*pair*/) { return 0.0F; });
}

Findings Spheres::inspect(const Bodies& all, const Margins& margins, bool every_lane) {
  const BodiesView bodies = all.view();
  const SpheresView old = view();
  const Items<float> dues = dues_.items();
  const Buffer<Look> seen(pairs_.count());
  const Items<Look> looks = seen.items();
  Sum<Findings> findings;
  findings.add(pairs_.count(), [=] RIPRAP_KERNEL(Index pair) {
    const BodyPair two = old.pairs.bodies(pair);
    const bool seated = old.seats[pair] != no_index;
    Findings found;
    looks[pair] = seated ? Look::as_before : Look::apart;
    if (bodies.travelled(two) < dues[pair] && !(every_lane && seated)) return found;
    const SphereSighting sighting = sight(bodies, two, margins);
    dues[pair] = sighting.due(bodies.travelled(two));
    looks[pair] = sighting.near() ? Look::near : Look::apart;
    bodies.note_overlap(found, two, -sighting.gap / bodies.size_of(two));
    return found;
  });

  const Runs runs = lay_out(pairs_.count(), [=] RIPRAP_KERNEL(Index pair) { return looks[pair] != Look::apart; });
  pairs_.enliven(runs);
  const Lanes old_lanes = std::exchange(lanes_, Lanes::of(runs.total, all.laws()));
  const Slots slots = lanes_.slots();
  const Items<Index> new_seats = runs.starts.items();
  for_each(pairs_.count(), [=] RIPRAP_KERNEL(Index pair) {
    const Index was = old.seats[pair];
    const Index seat = old.seats[pair] = looks[pair] == Look::apart ? no_index : new_seats[pair];
    if (seat == no_index) return;
    const BodyPair two = old.pairs.bodies(pair);
    slots.set_pair(seat, two, two.second, bodies.law_between(two), true);
    if (was != no_index) {
      slots.copy_state(seat, old.slots, was);
    } else {
      slots.set_history(seat, {});
    }
    if (looks[pair] == Look::as_before) return;
    // Taking gap and normal from the positions again keeps round-off from building up.
    const SphereSighting sighting = sight(bodies, two, margins);
    slots.place(seat, sighting.normal(), static_cast<float>(sighting.gap / bodies.conversion.units().length));
  });
  return findings.total();
}

void Spheres::hasten(float distance) {
  const Items<float> dues = dues_.items();
  for_each(dues_.size(), [=] RIPRAP_KERNEL(Index pair) { dues[pair] -= distance; });
}

void Spheres::load(const ContactJob& common, Sum<StepSums>& sums) const {
  ContactJob job = common;
  job.contacts = lanes_.contacts.data();
  job.rolling = lanes_.rolling.data();
  job.hertz ? load_with<true>(job, pairs_, sums) : load_with<false>(job, pairs_, sums);
}

void Spheres::keep(const Keeping& keeping) {
  pairs_.keep(keeping);
  keeping(dues_, seats_);
  lanes_.keep(keeping);
}

}  // namespace riprap::device
