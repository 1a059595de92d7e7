#pragma once

#include "dynamics/patch.hpp"
#include "dynamics/slots.hpp"

namespace riprap {

// The points of a pair that may bear before its next refresh, in internal units.
struct Patch {
  struct Point {
    Vec3f normal;
    Vec3f arm;
    float gap;
    float root_share;
    History<float> history;
  };

  RIPRAP_INLINE Patch() {
  }  // NOLINT(modernize-use-equals-default): clearing the points would cost more than filling them

  int count = 0;
  Vec3f offset;
  union {
    Point points[most_points];
  };
  float ridges[links_among(most_points)];
  float fadings[links_among(most_points)];

  [[nodiscard]] RIPRAP_PORTABLE double energy(bool hertz, float stiffness) const {
    Landscape<float> landscape;
    int members[most_points] = {};
    landscape.count = 0;
    float springs = 0;
    for (int i = 0; i < count; ++i) {
      members[landscape.count] = i;
      landscape.overlap[landscape.count] = -points[i].gap;
      landscape.count += points[i].gap < 0 ? 1 : 0;
      springs += if_positive(-points[i].gap, points[i].history.energy());
    }
    if (landscape.count == 1) return springs + normal_energy(hertz, stiffness, landscape.overlap[0]);
    landscape.connect([&](int i, int j) { return ridges[link_of(members[i], members[j])]; });
    return springs + landscape.energy(hertz, stiffness);
  }
};

// Pairs with about as many points share a bench.
inline constexpr std::uint32_t benches = 6;
RIPRAP_INLINE constexpr std::uint32_t bench_for(int points) { return points <= 4 ? points - 1 : (points + 1) / 2 + 1; }
RIPRAP_INLINE constexpr int bench_size(std::uint32_t bench) {
  return static_cast<int>(bench < 4 ? bench + 1 : 2 * bench - 2);
}
static_assert(bench_size(benches - 1) == most_points);

// Reads and writes the soft contacts of single pairs in the packs of a bench. It owns nothing.
struct Seats {
  PairPack* pairs = nullptr;
  PointPack* points = nullptr;
  LinkPack* links = nullptr;
  RollingPack* rolling = nullptr;  // null unless some material resists rolling
  int size = 0;

  RIPRAP_PORTABLE void set_pair(std::uint32_t place, BodyPair pair, std::uint32_t second_row,
                                const PairLaw& law) const {
    const std::uint32_t lane = place % pack_size;
    put_pair(pairs[place / pack_size], lane, pair, second_row, law);
    for (int i = 0; i < size && rolling != nullptr; ++i) {
      RollingPack& one = rolling[place / pack_size * size + i];
      one.friction[lane] = static_cast<float>(law.rolling_friction);
      one.radius[lane] = static_cast<float>(law.radius);
    }
  }

  [[nodiscard]] RIPRAP_PORTABLE PairLaw law(std::uint32_t place) const {
    const PairPack& pack = pairs[place / pack_size];
    const std::uint32_t lane = place % pack_size;
    PairLaw result{{pack.stiffness[lane], pack.damping[lane], pack.shear[lane], pack.friction[lane]}};
    if (rolling == nullptr) return result;
    const RollingPack& first = rolling[std::size_t{place} / pack_size * size];
    result.rolling_friction = first.friction[lane];
    result.radius = first.radius[lane];
    return result;
  }

  [[nodiscard]] RIPRAP_PORTABLE History<float> history(std::size_t row, std::uint32_t lane) const {
    return {points[row].spring.get(lane), rolling == nullptr ? Vec3f{} : rolling[row].spring.get(lane)};
  }

  RIPRAP_PORTABLE void set_history(std::size_t row, std::uint32_t lane, const History<float>& history) const {
    points[row].spring.set(lane, history.sliding);
    if (rolling != nullptr) rolling[row].spring.set(lane, history.rolling);
  }

  RIPRAP_PORTABLE void read(std::uint32_t place, int count, Patch& patch) const {
    const std::size_t pack = place / pack_size;
    const std::uint32_t lane = place % pack_size;
    patch.count = count;
    patch.offset = pairs[pack].offset.get(lane);
    for (int i = 0; i < patch.count; ++i) {
      const PointPack& point = points[pack * size + i];
      patch.points[i] = {point.normal.get(lane), point.arm.get(lane), point.gap[lane], point.root_share[lane],
                         history(pack * size + i, lane)};
    }
    for (int i = 0; i < links_among(patch.count); ++i) {
      patch.ridges[i] = links[pack * links_among(size) + i].ridge[lane];
      patch.fadings[i] = links[pack * links_among(size) + i].fading[lane];
    }
  }

  // A place without a point lies behind ridges that nothing crosses.
  RIPRAP_PORTABLE void write(std::uint32_t place, const Patch& patch) const {
    const Patch::Point absent{.gap = 1};
    const std::size_t pack = place / pack_size;
    const std::uint32_t lane = place % pack_size;
    pairs[pack].offset.set(lane, patch.offset);
    for (int i = 0; i < size; ++i) {
      const Patch::Point& from = i < patch.count ? patch.points[i] : absent;
      PointPack& point = points[pack * size + i];
      point.normal.set(lane, from.normal);
      point.arm.set(lane, from.arm);
      point.gap[lane] = from.gap;
      point.root_share[lane] = from.root_share;
      set_history(pack * size + i, lane, from.history);
    }
    for (int i = 0; i < links_among(size); ++i) {
      LinkPack& link = links[pack * links_among(size) + i];
      link.ridge[lane] = i < links_among(patch.count) ? patch.ridges[i] : HUGE_VALF;
      link.fading[lane] = i < links_among(patch.count) ? patch.fadings[i] : 0;
    }
  }

  [[nodiscard]] RIPRAP_INLINE float stiffness(std::uint32_t place) const {
    return pairs[place / pack_size].stiffness[place % pack_size];
  }

  // Calls visit(contact, row, lane) for those of a pair's points whose gap is under `widest`.
  template <class Visit>
  RIPRAP_PORTABLE void for_contacts(std::uint32_t place, int count, const Conversion& conversion, float widest,
                                    const Visit& visit) const {
    const double length = conversion.units().length;
    const PairPack& pack = pairs[place / pack_size];
    const std::uint32_t lane = place % pack_size;
    const std::size_t first_row = std::size_t{place} / pack_size * size;
    Contact contact{.first = pack.first[lane],
                    .second = pack.second[lane],
                    .law = conversion.in_si(LawCoefficients<float>{pack.stiffness[lane], pack.damping[lane],
                                                                   pack.shear[lane], pack.friction[lane]})};
    if (rolling != nullptr && rolling[first_row].friction[lane] > 0)
      contact.rolling_radius = length * rolling[first_row].radius[lane];
    for (std::size_t row = first_row; row < first_row + count; ++row) {
      const PointPack& point = points[row];
      if (point.gap[lane] >= widest) continue;
      contact.first_arm = length * cast<double>(point.arm.get(lane));
      contact.second_arm = contact.first_arm - length * cast<double>(pack.offset.get(lane));
      contact.normal = cast<double>(point.normal.get(lane));
      contact.gap = length * point.gap[lane];
      contact.share = static_cast<double>(point.root_share[lane]) * point.root_share[lane];
      contact.history = conversion.in_si(history(row, lane));
      visit(contact, row, lane);
      contact.opens_pair = contact.opens_pair && !contact.touches();
    }
  }
};

}  // namespace riprap
