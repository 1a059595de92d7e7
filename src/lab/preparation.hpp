#pragma once

#include <functional>

#include "lab/grains.hpp"
#include "lab/laboratory.hpp"

namespace riprap {

struct Preparation {
  GrainStock stock;
  std::optional<std::int64_t> count;  // or else the size
  std::optional<Vec3> size;
  SpecimenState state = SpecimenState::dense;
  double stress = 0;
  std::uint64_t seed = 1;
  int wall_material = 0;

  // The count, or a first guess at it from the size.
  [[nodiscard]] std::int64_t expected_count() const;
};

// Told at every step how far the work has come, from 0 to 1. It may throw, to stop it.
using PreparationWatcher = std::function<void(const Laboratory&, double)>;

// Compresses a random cloud of grains evenly until it bears the stress: without friction for a dense specimen, with all
// of it for a loose one. The box's lowest corner ends at the origin, and the clock at zero.
Laboratory prepare(const LawTable& laws, const Preparation& preparation, const PreparationWatcher& watch);

// Puts ready grains in a box, as they are.
Laboratory enclose(const LawTable& laws, std::span<const BodyDefinition> grains, const Vec3& low, const Vec3& size,
                   int wall_material);

}  // namespace riprap
