#pragma once

#include "dynamics/conversion.hpp"
#include "dynamics/packs.hpp"

namespace riprap {

template <class Pack>
RIPRAP_INLINE void put_pair(Pack& pack, std::uint32_t lane, BodyPair pair, std::uint32_t second_row,
                            const PairLaw& law) {
  pack.first[lane] = pair.first;
  pack.second[lane] = pair.second;
  pack.second_row[lane] = second_row;
  pack.stiffness[lane] = static_cast<float>(law.contact.stiffness);
  pack.damping[lane] = static_cast<float>(law.contact.damping);
  pack.shear[lane] = static_cast<float>(law.contact.shear);
  pack.friction[lane] = static_cast<float>(law.contact.friction);
}

// Reads and writes single contacts in their packs, in internal units. It owns nothing.
struct Slots {
  ContactPack* contacts = nullptr;
  RollingPack* rolling = nullptr;  // these two are null unless the laws need them
  HardPack* hard = nullptr;

  // `round` is for a hard contact between two spheres.
  RIPRAP_PORTABLE void set_pair(std::uint32_t slot, BodyPair pair, std::uint32_t second_row, const PairLaw& law,
                                bool round) const {
    const std::uint32_t lane = slot % pack_size;
    put_pair(contacts[slot / pack_size], lane, pair, second_row, law);
    if (hard != nullptr) {
      hard[slot / pack_size].round[lane] = round ? 1 : 0;
      hard[slot / pack_size].restitution[lane] = static_cast<float>(law.restitution);
      hard[slot / pack_size].tangential_restitution[lane] = static_cast<float>(law.tangential_restitution);
    }
    if (rolling != nullptr) {
      rolling[slot / pack_size].friction[lane] = static_cast<float>(law.rolling_friction);
      rolling[slot / pack_size].radius[lane] = static_cast<float>(law.radius);
    }
  }
  // A wall keeps its motion, in the row `source`, through a sweep. One that is on a carriage feels the pushes.
  RIPRAP_INLINE void set_source(std::uint32_t slot, std::uint32_t source, bool wall, bool feels) const {
    hard[slot / pack_size].second_source[slot % pack_size] = source;
    hard[slot / pack_size].second_moves[slot % pack_size] = wall ? 0 : 1;
    hard[slot / pack_size].second_feels[slot % pack_size] = feels ? 1 : 0;
  }
  RIPRAP_INLINE void place(std::uint32_t slot, const Vec3f& direction, float width) const {
    contacts[slot / pack_size].normal.set(slot % pack_size, direction);
    contacts[slot / pack_size].gap[slot % pack_size] = width;
  }
  RIPRAP_INLINE void set_arms(std::uint32_t slot, const Vec3f& first, const Vec3f& second) const {
    hard[slot / pack_size].first_arm.set(slot % pack_size, first);
    hard[slot / pack_size].second_arm.set(slot % pack_size, second);
  }
  RIPRAP_INLINE void set_history(std::uint32_t slot, const History<float>& memory) const {
    contacts[slot / pack_size].spring.set(slot % pack_size, memory.sliding);
    if (hard != nullptr) hard[slot / pack_size].pressing[slot % pack_size] = memory.pressing;
    if (rolling != nullptr) rolling[slot / pack_size].spring.set(slot % pack_size, memory.rolling);
  }
  RIPRAP_PORTABLE void copy_state(std::uint32_t slot, const Slots& from, std::uint32_t source) const {
    place(slot, from.normal(source), from.gap(source));
    set_history(slot, from.history(source));
    if (hard == nullptr) return;
    const HardPack& other = from.hard[source / pack_size];
    set_arms(slot, other.first_arm.get(source % pack_size), other.second_arm.get(source % pack_size));
  }

  [[nodiscard]] RIPRAP_INLINE float gap(std::uint32_t slot) const {
    return contacts[slot / pack_size].gap[slot % pack_size];
  }
  [[nodiscard]] RIPRAP_INLINE float stiffness(std::uint32_t slot) const {
    return contacts[slot / pack_size].stiffness[slot % pack_size];
  }
  [[nodiscard]] RIPRAP_INLINE Vec3f normal(std::uint32_t slot) const {
    return contacts[slot / pack_size].normal.get(slot % pack_size);
  }
  [[nodiscard]] RIPRAP_INLINE History<float> history(std::uint32_t slot) const {
    return {contacts[slot / pack_size].spring.get(slot % pack_size),
            rolling != nullptr ? rolling[slot / pack_size].spring.get(slot % pack_size) : Vec3f{},
            hard != nullptr ? hard[slot / pack_size].pressing[slot % pack_size] : 0};
  }
  // Of a soft contact.
  [[nodiscard]] RIPRAP_INLINE float energy(std::uint32_t slot, bool hertz) const {
    return normal_energy(hertz, stiffness(slot), greater(-gap(slot), 0.0F)) + history(slot).energy();
  }

  // In SI. `size_of(body)` is asked only under soft contact.
  template <class SizeOf>
  [[nodiscard]] RIPRAP_PORTABLE Contact contact(std::uint32_t slot, const Conversion& conversion,
                                                const SizeOf& size_of) const {
    const ContactPack& pack = contacts[slot / pack_size];
    const std::uint32_t lane = slot % pack_size;
    const double length = conversion.units().length;
    const bool rolls = rolling != nullptr && rolling[slot / pack_size].friction[lane] > 0;
    Contact result{.first = pack.first[lane],
                   .second = pack.second[lane],
                   .normal = cast<double>(normal(slot)),
                   .gap = length * gap(slot),
                   .law = conversion.in_si(LawCoefficients<float>{pack.stiffness[lane], pack.damping[lane],
                                                                  pack.shear[lane], pack.friction[lane]}),
                   .rolling_radius = rolls ? length * rolling[slot / pack_size].radius[lane] : 0,
                   .history = conversion.in_si(history(slot)),
                   .hard = hard != nullptr};
    if (hard == nullptr) {
      result.first_arm = ((size_of(result.first) + result.gap) / 2) * result.normal;
      result.second_arm = (-(size_of(result.second) + result.gap) / 2) * result.normal;
    } else {
      result.first_arm = length * cast<double>(hard[slot / pack_size].first_arm.get(lane));
      result.second_arm = length * cast<double>(hard[slot / pack_size].second_arm.get(lane));
      result.mass = conversion.units().mass * hard[slot / pack_size].normal_mass[lane];
    }
    return result;
  }
};

}  // namespace riprap
