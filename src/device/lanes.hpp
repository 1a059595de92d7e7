#pragma once

#include "device/buffer.hpp"
#include "dynamics/seats.hpp"
#include "dynamics/slots.hpp"

// The packs of contacts are the CPU's. A thread takes one lane, so neighbouring threads read neighbouring numbers.

namespace riprap::device {

inline std::size_t packs_for(Index lanes) { return (lanes + pack_size - 1) / pack_size; }

// For pairs of spheres, or for points of hard contact.
struct Lanes {
  Buffer<ContactPack> contacts;
  Buffer<RollingPack> rolling;
  Buffer<HardPack> hard;

  static Lanes of(Index count, const LawView& laws) {
    return {Buffer<ContactPack>(packs_for(count)), Buffer<RollingPack>(laws.rolls ? packs_for(count) : 0),
            Buffer<HardPack>(laws.hard ? packs_for(count) : 0)};
  }
  [[nodiscard]] Slots slots() const { return {contacts.data(), rolling.data(), hard.data()}; }
  void keep(const Keeping& keeping) { keeping(contacts, rolling, hard); }
};

// For pairs of other shapes under soft contact, with up to `size` points each.
struct Bench {
  Buffer<PairPack> pairs;
  Buffer<PointPack> points;
  Buffer<LinkPack> links;
  Buffer<RollingPack> rolling;
  int size = 0;

  static Bench of(Index count, int size, const LawView& laws) {
    const std::size_t packs = packs_for(count);
    return {Buffer<PairPack>(packs), Buffer<PointPack>(packs * size), Buffer<LinkPack>(packs * links_among(size)),
            Buffer<RollingPack>(laws.rolls ? packs * size : 0), size};
  }
  [[nodiscard]] Seats seats() const { return {pairs.data(), points.data(), links.data(), rolling.data(), size}; }
  void keep(const Keeping& keeping) { keeping(pairs, points, links, rolling, size); }
};

}  // namespace riprap::device
