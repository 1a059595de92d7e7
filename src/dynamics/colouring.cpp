#include "dynamics/colouring.hpp"

#include <algorithm>
#include <bit>

namespace riprap {

std::uint32_t Colouring::take(std::uint32_t first, std::uint32_t second) {
  // A body with thousands of contacts would be in every group that was tried.
  const auto tried = open_.begin() + std::min<std::ptrdiff_t>(std::ssize(open_), 128);
  auto found = std::find_if(open_.begin(), tried,
                            [&](std::uint32_t group) { return !has(group, first) && !has(group, second); });
  if (found == tried) {
    open_.push_back(static_cast<std::uint32_t>(taken_.size()));
    taken_.push_back(0);
    members_.emplace_back();
    bodies_.resize(bodies_.size() + colour_size);
    found = open_.end() - 1;
  }
  const std::uint32_t group = *found;
  const std::uint32_t slot = group * colour_size + std::countr_one(taken_[group]);
  bodies_[slot] = {first, second};
  mark(slot, true);
  if (~taken_[group] == 0) {
    *found = open_.back();
    open_.pop_back();
  }
  return slot;
}

void Colouring::give_back(std::uint32_t slot) {
  if (~taken_[slot / colour_size] == 0) open_.push_back(slot / colour_size);
  mark(slot, false);
}

void Colouring::mark(std::uint32_t slot, bool present) {
  taken_[slot / colour_size] ^= std::uint64_t{1} << slot % colour_size;
  Members& members = members_[slot / colour_size];
  for (const std::uint32_t body : {bodies_[slot].first, bodies_[slot].second}) {
    if (body == anybody) continue;
    if (body >= members.size()) members.resize(body + 256);
    members[body] = present;
  }
}

}  // namespace riprap
