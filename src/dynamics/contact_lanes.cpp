#include "dynamics/contact_lanes.hpp"

#include <algorithm>
#include <bit>

namespace riprap {
namespace {

// What a law's stiffness and damping are multiplied by in internal units.
double stiffness_scale(const Surroundings& around) {
  if (around.laws.hard()) return 1;
  return around.units.length / around.units.force * (around.laws.hertz() ? std::sqrt(around.units.length) : 1.0);
}
double damping_scale(const Units& units) { return std::sqrt(units.length / units.force); }

}  // namespace

std::uint32_t Territory::row_of(std::uint32_t body) const {
  if (owns(body)) return body;
  return first_stand_in + static_cast<std::uint32_t>(std::ranges::lower_bound(outsiders, body) - outsiders.begin());
}

void Findings::note_overlap(const Bodies& bodies, std::uint32_t a, std::uint32_t b, double overlap) {
  // Two driven bodies go where they are told to.
  if (overlap <= deepest || bodies.facts(a).inverse_mass + bodies.facts(b).inverse_mass == 0) return;
  deepest = overlap;
  first = a;
  second = b;
}

void Findings::operator+=(const Findings& other) {
  if (other.deepest > deepest) {
    deepest = other.deepest;
    first = other.first;
    second = other.second;
  }
  injected += other.injected;
  follows += other.follows;
  searches += other.searches;
}

void ContactLanes::reserve(std::size_t contacts) {
  const std::size_t packs = (contacts + pack_size - 1) / pack_size;
  contacts_.reserve(packs);
  if (has_points_) points_.reserve(packs);
  if (has_hard_) hard_.reserve(packs);
  if (has_rolling_) rolling_.reserve(packs);
}

void ContactLanes::add_pack() {
  const auto slot = static_cast<std::uint32_t>(contacts_.size() * pack_size);
  // Packs are most of a large run's memory, so they grow by less than a vector would.
  if (contacts_.size() == contacts_.capacity()) reserve(slot + slot / 8 + pack_size);
  contacts_.emplace_back();
  if (has_points_) points_.emplace_back();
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

// Colours the contacts as they come: each goes into a pack that has neither of these bodies yet.
std::uint32_t ContactLanes::slot_apart_from(std::uint32_t first, std::uint32_t second) {
  const auto is_free_of_both = [&](std::uint32_t number) {
    const ContactPack& pack = contacts_[number];
    unsigned clashes = 0;
    for (int lane = 0; lane < pack_size; ++lane) {
      const unsigned same =
          static_cast<unsigned>(pack.first[lane] == first) | static_cast<unsigned>(pack.first[lane] == second) |
          static_cast<unsigned>(pack.second[lane] == first) | static_cast<unsigned>(pack.second[lane] == second);
      clashes |= same & static_cast<unsigned>(pack.stiffness[lane] > 0);
    }
    return clashes == 0;
  };
  // A body with thousands of contacts would be in every pack that was tried.
  const auto tried = vacant_.begin() + std::min<std::ptrdiff_t>(std::ssize(vacant_), 64);
  auto found = std::find_if(vacant_.begin(), tried, is_free_of_both);
  if (found == tried) {
    vacant_.push_back(static_cast<std::uint32_t>(contacts_.size()));
    taken_.push_back(0);
    add_pack();
    found = vacant_.end() - 1;
  }
  const std::uint32_t pack = *found;
  const auto lane = static_cast<std::uint32_t>(std::countr_one(taken_[pack]));
  taken_[pack] |= 1U << lane;
  if (std::popcount(taken_[pack]) == pack_size) {
    *found = vacant_.back();
    vacant_.pop_back();
  }
  count_ = std::max(count_, pack * pack_size + lane + 1);
  return pack * pack_size + lane;
}

std::uint32_t ContactLanes::acquire(const Surroundings& around, const Territory& territory, std::uint32_t first,
                                    std::uint32_t second) {
  const Bodies::Facts& a = around.bodies.facts(first);
  const Bodies::Facts& b = around.bodies.facts(second);
  const std::uint32_t slot =
      has_hard_ ? slot_apart_from(a.inverse_mass > 0 ? first : Bodies::none, b.inverse_mass > 0 ? second : Bodies::none)
                : any_slot();
  most_used_ = std::max(most_used_, ++used_);
  const PairLaw law = around.laws.law(a.material, b.material,
                                      effective_radius(around.bodies.marked(first), around.bodies.marked(second)),
                                      effective_mass(a.inverse_mass, b.inverse_mass));
  ContactPack& pack = contacts_[slot / pack_size];
  const std::uint32_t lane = slot % pack_size;
  pack.first[lane] = first;
  pack.second[lane] = second;
  pack.second_row[lane] = territory.row_of(second);
  pack.stiffness[lane] = static_cast<float>(law.contact.stiffness * stiffness_scale(around));
  pack.damping[lane] = static_cast<float>(law.contact.damping * damping_scale(around.units));
  pack.shear[lane] = static_cast<float>(law.contact.shear);
  pack.friction[lane] = static_cast<float>(law.contact.friction);
  if (has_hard_) {
    hard_[slot / pack_size].restitution[lane] = static_cast<float>(law.restitution);
    hard_[slot / pack_size].tangential_restitution[lane] = static_cast<float>(law.tangential_restitution);
  }
  if (has_rolling_) {
    rolling_[slot / pack_size].friction[lane] = static_cast<float>(law.rolling_friction);
    rolling_[slot / pack_size].radius[lane] = static_cast<float>(law.radius / around.units.length);
  }
  return slot;
}

void ContactLanes::release(std::uint32_t slot) {
  clear(slot);
  --used_;
  if (!has_hard_) {
    vacant_.push_back(slot);
    return;
  }
  std::uint16_t& taken = taken_[slot / pack_size];
  if (std::popcount(taken) == pack_size) vacant_.push_back(slot / pack_size);
  taken ^= 1U << slot % pack_size;
}

void ContactLanes::clear(std::uint32_t slot) {
  ContactPack& pack = contacts_[slot / pack_size];
  const std::uint32_t lane = slot % pack_size;
  pack.first[lane] = pack.second[lane] = pack.second_row[lane] = idle_body_;
  pack.stiffness[lane] = 0;
  place(slot, {1, 0, 0}, 1);
  set_history(slot, {});
  if (has_points_) {
    set_arms(slot, {}, {});
    set_root_share(slot, 1);
  }
}

void ContactLanes::place(std::uint32_t slot, const Vec3f& normal, float gap) {
  contacts_[slot / pack_size].normal.set(slot % pack_size, normal);
  contacts_[slot / pack_size].gap[slot % pack_size] = gap;
}

void ContactLanes::set_arms(std::uint32_t slot, const Vec3f& first, const Vec3f& second) {
  points_[slot / pack_size].first_arm.set(slot % pack_size, first);
  points_[slot / pack_size].second_arm.set(slot % pack_size, second);
}

void ContactLanes::set_history(std::uint32_t slot, const History<float>& history) {
  contacts_[slot / pack_size].spring.set(slot % pack_size, history.sliding);
  if (has_hard_) hard_[slot / pack_size].pressing[slot % pack_size] = history.pressing;
  if (has_rolling_) rolling_[slot / pack_size].spring.set(slot % pack_size, history.rolling);
}

History<float> ContactLanes::history(std::uint32_t slot) const {
  return {contacts_[slot / pack_size].spring.get(slot % pack_size),
          has_rolling_ ? rolling_[slot / pack_size].spring.get(slot % pack_size) : Vec3f{},
          has_hard_ ? hard_[slot / pack_size].pressing[slot % pack_size] : 0};
}

void ContactLanes::copy_state(std::uint32_t slot, const ContactLanes& from, std::uint32_t source) {
  const PointPack& points = from.points_[source / pack_size];
  place(slot, from.normal(source), from.gap(source));
  set_history(slot, from.history(source));
  set_arms(slot, points.first_arm.get(source % pack_size), points.second_arm.get(source % pack_size));
  set_root_share(slot, points.root_share[source % pack_size]);
}

Contact ContactLanes::contact(const Surroundings& around, std::uint32_t slot) const {
  const ContactPack& pack = contacts_[slot / pack_size];
  const std::uint32_t lane = slot % pack_size;
  const double length = around.units.length;
  const double root_energy = std::sqrt(around.units.energy());
  const History<float> springs = history(slot);
  Contact result{.first = pack.first[lane],
                 .second = pack.second[lane],
                 .normal = cast<double>(pack.normal.get(lane)),
                 .gap = length * pack.gap[lane],
                 .law = {pack.stiffness[lane] / stiffness_scale(around),
                         pack.damping[lane] / damping_scale(around.units), pack.shear[lane], pack.friction[lane]},
                 .history = {root_energy * cast<double>(springs.sliding), root_energy * cast<double>(springs.rolling)}};
  if (has_points_) {
    const PointPack& points = points_[slot / pack_size];
    result.first_arm = length * cast<double>(points.first_arm.get(lane));
    result.second_arm = length * cast<double>(points.second_arm.get(lane));
    result.share = static_cast<double>(points.root_share[lane]) * points.root_share[lane];
  } else {
    result.first_arm = ((around.bodies.marked(result.first).size + result.gap) / 2) * result.normal;
    result.second_arm = (-(around.bodies.marked(result.second).size + result.gap) / 2) * result.normal;
  }
  if (has_hard_) {
    const Units& units = around.units;
    result.hard = true;
    result.mass = units.mass * hard_[slot / pack_size].normal_mass[lane];
    result.history = {units.force * cast<double>(springs.sliding), units.energy() * cast<double>(springs.rolling),
                      units.force * springs.pressing};
  }
  if (has_rolling_ && rolling_[slot / pack_size].friction[lane] > 0) {
    result.rolling_radius = length * rolling_[slot / pack_size].radius[lane];
  }
  return result;
}

ContactJob ContactLanes::job(ContactJob common) {
  common.contacts = contacts_.data();
  common.points = points_.data();
  common.rolling = has_rolling_ ? rolling_.data() : nullptr;
  common.hard = hard_.data();
  common.count = count_;
  return common;
}

}  // namespace riprap
