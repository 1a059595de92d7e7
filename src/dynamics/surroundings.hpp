#pragma once

#include <vector>

#include "dynamics/bodies.hpp"
#include "dynamics/conversion.hpp"

namespace riprap {

// The bodies that a tile owns, and the rows that stand in for the others that its contacts load.
struct Territory {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t first_stand_in = 0;
  std::vector<std::uint32_t> outsiders;  // sorted

  [[nodiscard]] bool owns(std::uint32_t body) const { return body >= begin && body < end; }
  [[nodiscard]] std::uint32_t row_of(std::uint32_t body) const;
  // Counts the tile's own bodies, and then the outsiders.
  [[nodiscard]] std::uint32_t number_of(std::uint32_t body) const {
    return owns(body) ? body - begin : end - begin + row_of(body) - first_stand_in;
  }
};

// What a tile's contacts need to know of the world.
struct Surroundings {
  const Bodies& bodies;
  const LawTable& laws;
  Units units;
  Margins margins;
  const Kernels& kernels;

  [[nodiscard]] Conversion conversion() const { return {laws.view(), units}; }
  // In internal units.
  [[nodiscard]] PairLaw law_between(BodyPair pair) const;
  void note_overlap(Findings& findings, BodyPair pair, double overlap) const {
    findings.note_overlap(pair, bodies.facts(pair.first), bodies.facts(pair.second), overlap);
  }
};

}  // namespace riprap
