#pragma once

#include <vector>

#include "dynamics/colouring.hpp"
#include "dynamics/slots.hpp"
#include "dynamics/surroundings.hpp"

namespace riprap {

// Slots in packs, for soft contacts between spheres or for points of hard contact. A contact keeps its slot for as long
// as it lasts.
class ContactLanes {
 public:
  ContactLanes(bool hard, bool rolling, std::uint32_t idle_body)
      : has_hard_(hard), has_rolling_(rolling), idle_body_(idle_body) {}

  void reserve(std::size_t contacts);
  [[nodiscard]] std::uint32_t acquire(const Surroundings& around, const Territory& territory, std::uint32_t first,
                                      std::uint32_t second);
  void release(std::uint32_t slot);
  void redirect(std::uint32_t slot, std::uint32_t second_row) {
    contacts_[slot / pack_size].second_row[slot % pack_size] = second_row;
  }

  // Good until the next slot is acquired.
  [[nodiscard]] Slots view() const {
    return {contacts_.data(), has_rolling_ ? rolling_.data() : nullptr, has_hard_ ? hard_.data() : nullptr};
  }
  [[nodiscard]] Contact contact(const Surroundings& around, const Conversion& conversion, std::uint32_t slot) const;
  [[nodiscard]] ContactJob job(ContactJob common);
  [[nodiscard]] std::size_t slots() const { return count_; }
  [[nodiscard]] std::size_t used() const { return used_; }
  [[nodiscard]] std::size_t vacant() const { return most_used_ - used_; }  // that a new start would save

  void keep(State& state);

 private:
  void add_pack();
  [[nodiscard]] std::uint32_t any_slot();
  [[nodiscard]] std::uint32_t coloured_slot(std::uint32_t first, std::uint32_t second);
  void clear(std::uint32_t slot);

  mutable std::vector<ContactPack> contacts_;
  mutable std::vector<RollingPack> rolling_;
  mutable std::vector<HardPack> hard_;
  std::vector<std::uint32_t> vacant_;
  Colouring colouring_;  // in its place under hard contact
  std::uint32_t used_ = 0;
  std::uint32_t most_used_ = 0;
  std::uint32_t count_ = 0;
  bool has_hard_;
  bool has_rolling_;
  std::uint32_t idle_body_;  // what empty lanes point at
};

}  // namespace riprap
