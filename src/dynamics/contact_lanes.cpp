#include "dynamics/contact_lanes.hpp"

#include <algorithm>

namespace riprap {

void ContactLanes::reserve(std::size_t contacts) {
  const std::size_t packs = (contacts + pack_size - 1) / pack_size;
  contacts_.reserve(packs);
  if (has_hard_) hard_.reserve(packs);
  if (has_rolling_) rolling_.reserve(packs);
}

void ContactLanes::add_pack() {
  const auto slot = static_cast<std::uint32_t>(contacts_.size() * pack_size);
  // Packs are most of a large run's memory, so they grow by less than a vector would.
  if (contacts_.size() == contacts_.capacity()) reserve(slot + slot / 8 + pack_size);
  contacts_.emplace_back();
  if (has_hard_) hard_.emplace_back();
  if (has_rolling_) rolling_.emplace_back();
  for (std::uint32_t lane = 0; lane < pack_size; ++lane) clear(slot + lane);
}

std::uint32_t ContactLanes::any_slot() {
  if (vacant_.empty()) {
    if (count_ % pack_size == 0) add_pack();
    return count_++;
  }
  const std::uint32_t slot = vacant_.back();
  vacant_.pop_back();
  return slot;
}

std::uint32_t ContactLanes::coloured_slot(std::uint32_t first, std::uint32_t second) {
  const std::uint32_t slot = colouring_.take(first, second);
  while (contacts_.size() * pack_size <= slot) add_pack();
  count_ = std::max(count_, slot + 1);
  return slot;
}

std::uint32_t ContactLanes::acquire(const Surroundings& around, const Territory& territory, std::uint32_t first,
                                    std::uint32_t second) {
  const auto number = [&](std::uint32_t body) {
    return around.bodies.facts(body).inverse_mass > 0 ? territory.number_of(body) : Colouring::anybody;
  };
  const std::uint32_t slot = has_hard_ ? coloured_slot(number(first), number(second)) : any_slot();
  most_used_ = std::max(most_used_, ++used_);
  view().set_pair(slot, {first, second}, territory.row_of(second), around.law_between({first, second}),
                  around.bodies.marked(second).shape->kind() == ShapeKind::sphere);
  return slot;
}

void ContactLanes::release(std::uint32_t slot) {
  clear(slot);
  --used_;
  if (has_hard_) {
    colouring_.give_back(slot);
  } else {
    vacant_.push_back(slot);
  }
}

void ContactLanes::clear(std::uint32_t slot) {
  ContactPack& pack = contacts_[slot / pack_size];
  const std::uint32_t lane = slot % pack_size;
  pack.first[lane] = pack.second[lane] = pack.second_row[lane] = idle_body_;
  pack.stiffness[lane] = 0;
  view().place(slot, {1, 0, 0}, 1);
  view().set_history(slot, {});
  if (!has_hard_) return;
  hard_[slot / pack_size].round[lane] = 0;
  view().set_arms(slot, {}, {});
}

Contact ContactLanes::contact(const Surroundings& around, const Conversion& conversion, std::uint32_t slot) const {
  return view().contact(slot, conversion, [&](std::uint32_t body) { return around.bodies.marked(body).size; });
}

ContactJob ContactLanes::job(ContactJob common) {
  common.contacts = contacts_.data();
  common.rolling = has_rolling_ ? rolling_.data() : nullptr;
  common.hard = hard_.data();
  common.taken = colouring_.taken().data();
  common.count = count_;
  return common;
}

}  // namespace riprap
