#include "dynamics/sphere_contacts.hpp"

#include <algorithm>
#include <utility>

namespace riprap {

Findings SphereContacts::fill(const Surroundings& around, const Territory& territory, std::span<const BodyPair> pairs,
                              const Recall& recall) {
  const auto is_near = [&](const BodyPair& pair) {
    const Placed& a = around.bodies.marked(pair.first);
    const Placed& b = around.bodies.marked(pair.second);
    const double reach = (a.size + b.size) / 2 + 2 * around.margins.allowance;
    return norm2(around.bodies.offset(pair.first, pair.second)) < reach * reach;
  };
  lanes_.reserve(static_cast<std::size_t>(1.02 * static_cast<double>(std::ranges::count_if(pairs, is_near))));
  watches_.reserve(pairs.size());
  Findings findings;
  for (const BodyPair& pair : pairs) {
    Watch& watch = watches_.emplace_back(pair);
    look_at(around, territory, watch, findings);
    if (watch.slot != Bodies::none && lanes_.view().gap(watch.slot) < 0)
      lanes_.view().set_history(watch.slot, recall(pair));
  }
  return findings;
}

Findings SphereContacts::relist(const Surroundings& around, const Territory& territory,
                                std::span<const BodyPair> pairs) {
  const std::vector<Watch> earlier = std::exchange(watches_, {});
  watches_.reserve(pairs.size());
  auto old = earlier.begin();
  const auto drop = [&] {
    if (old->slot != Bodies::none) lanes_.release(old->slot);
  };
  Findings findings;
  for (const BodyPair& pair : pairs) {
    for (; old != earlier.end() && old->pair < pair; ++old) drop();
    Watch& watch = watches_.emplace_back(pair);
    if (old != earlier.end() && old->pair == pair) watch.slot = (old++)->slot;
    if (watch.slot != Bodies::none && !territory.owns(pair.second))
      lanes_.redirect(watch.slot, territory.row_of(pair.second));
    look_at(around, territory, watch, findings);
  }
  for (; old != earlier.end(); ++old) drop();
  return findings;
}

Findings SphereContacts::inspect(const Surroundings& around, const Territory& territory, bool every_lane) {
  Findings findings;
  for (Watch& watch : watches_) {
    const double travelled = around.bodies.odometer(watch.pair.first) + around.bodies.odometer(watch.pair.second);
    if (travelled >= watch.due || (every_lane && watch.slot != Bodies::none))
      look_at(around, territory, watch, findings);
  }
  return findings;
}

void SphereContacts::look_at(const Surroundings& around, const Territory& territory, Watch& watch, Findings& findings) {
  const auto [first, second] = watch.pair;
  const Placed& a = around.bodies.marked(first);
  const Placed& b = around.bodies.marked(second);
  const SphereSighting seen(around.bodies.offset(first, second), a.size + b.size, around.margins);
  watch.due = seen.due(around.bodies.odometer(first) + around.bodies.odometer(second));
  if (!seen.near()) {
    if (watch.slot != Bodies::none) lanes_.release(watch.slot);
    watch.slot = Bodies::none;
    return;
  }
  // Taking gap and normal from the positions again keeps round-off from building up.
  if (watch.slot == Bodies::none) watch.slot = lanes_.acquire(around, territory, first, second);
  lanes_.view().place(watch.slot, seen.normal(), static_cast<float>(seen.gap / around.units.length));
  around.note_overlap(findings, watch.pair, -seen.gap / std::min(a.size, b.size));
}

void SphereContacts::hasten(float distance) {
  for (Watch& watch : watches_) watch.due -= distance;
}

void SphereContacts::retire() {
  const auto remembers = [&](const Watch& watch) {
    return watch.slot != Bodies::none && lanes_.view().gap(watch.slot) < 0;
  };
  retired_.reserve(std::ranges::count_if(watches_, remembers));
  for (const Watch& watch : watches_) {
    if (remembers(watch)) retired_.emplace_back(watch.pair, lanes_.view().history(watch.slot));
  }
  watches_ = std::vector<Watch>();
  lanes_ = ContactLanes(false, false, 0);
}

const History<float>* SphereContacts::remembered(BodyPair pair) const {
  const auto found = std::ranges::lower_bound(retired_, pair, {}, [](const auto& entry) { return entry.first; });
  return found != retired_.end() && found->first == pair ? &found->second : nullptr;
}

Losses<double> SphereContacts::load(const Kernels& kernels, const ContactJob& common) {
  return lanes_.used() > 0 ? kernels.load_spheres(lanes_.job(common)) : Losses<double>{};
}

void SphereContacts::visit(const Surroundings& around, float widest, const ContactVisitor& visitor) const {
  const Conversion conversion = around.conversion();
  for (std::uint32_t slot = 0; slot < lanes_.slots(); ++slot) {
    if (lanes_.view().gap(slot) < widest && lanes_.view().stiffness(slot) > 0)
      visitor(lanes_.contact(around, conversion, slot));
  }
}

void SphereContacts::edit(const Surroundings& around, const ContactEditor& editor) {
  const Conversion conversion = around.conversion();
  for (std::uint32_t slot = 0; slot < lanes_.slots(); ++slot) {
    if (lanes_.view().stiffness(slot) > 0)
      lanes_.view().set_history(slot, conversion.inside(editor(lanes_.contact(around, conversion, slot))));
  }
}

double SphereContacts::energy(bool hertz) const {
  double sum = 0;
  for (std::uint32_t slot = 0; slot < lanes_.slots(); ++slot) sum += lanes_.view().energy(slot, hertz);
  return sum;
}

}  // namespace riprap
