#pragma once

#include <compare>
#include <cstdint>

#include "core/vector.hpp"
#include "dynamics/material.hpp"

// The small records that all parts of the engine share.

namespace riprap {

// Permanent, and counted from zero in the order in which bodies are added.
using BodyId = std::int64_t;

inline constexpr std::uint32_t no_index = ~0U;

// Floats are kept in these units, which are powers of two near the smallest body's size and a contact's force.
struct Units {
  double length = 1;
  double force = 1;
  double mass = 1;

  [[nodiscard]] RIPRAP_INLINE double energy() const { return length * force; }
};

struct BodyFacts {
  BodyId id = -1;  // of a blank
  double inverse_mass = 0;
  std::int32_t material = 0;
  Motion motion = Motion::fixed;
  bool grain : 1 = false;
  bool confines : 1 = false;
  bool collides : 1 = true;
  bool jointed : 1 = false;
  bool bonded : 1 = false;
  bool ghost : 1 = false;
};

struct BodyPair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;

  auto operator<=>(const BodyPair&) const = default;
};

// How far things may move unseen.
struct Margins {
  double allowance = 0;  // any one body, between inspections
  double refresh = 0;    // a pair between looks at its shapes, over its size
};

// How far some bodies have gone since they were listed.
struct Travel {
  double drift = 0;     // as the crow flies
  double odometer = 0;  // by their outlines

  RIPRAP_INLINE void operator+=(const Travel& other) {
    drift = greater(other.drift, drift);
    odometer = greater(other.odometer, odometer);
  }
};

// What an inspection of pairs has seen.
struct Findings {
  double deepest = 0;  // overlap, over the pair's size
  BodyPair pair;
  double injected = 0;  // the elastic energy that refreshes have added
  std::int64_t follows = 0;
  std::int64_t searches = 0;

  RIPRAP_INLINE void note_overlap(BodyPair where, const BodyFacts& a, const BodyFacts& b, double overlap) {
    // Two driven bodies go where they are told to.
    if (overlap <= deepest || a.inverse_mass + b.inverse_mass == 0) return;
    deepest = overlap;
    pair = where;
  }
  RIPRAP_INLINE void operator+=(const Findings& other) {
    if (other.deepest > deepest) {
      deepest = other.deepest;
      pair = other.pair;
    }
    injected += other.injected;
    follows += other.follows;
    searches += other.searches;
  }
};

}  // namespace riprap
