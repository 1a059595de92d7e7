#pragma once

#include "lab/grains.hpp"
#include "lab/laboratory.hpp"

namespace riprap {

struct Preparation : Recipe {
  GrainStock stock;
  std::optional<std::int64_t> count;  // or else the volume
  std::optional<double> volume;
  double stress = 0;
  double gravity = 0;  // downwards
  std::uint64_t seed = 1;
  const Device* device = nullptr;

  // The count, or a first guess at it from the volume.
  [[nodiscard]] std::int64_t expected_count() const;
  [[nodiscard]] double usual_solid_fraction() const { return state == SpecimenState::dense ? 0.62 : 0.55; }
  // The inertial number at which walls close in.
  [[nodiscard]] double closing_rate() const { return state == SpecimenState::dense ? 0.05 : 0.02; }
};

// Packs new grains in an empty apparatus until they bear the stress: without friction for a dense specimen, with all of
// it for a loose one. Throws RunError if a void ratio that is asked for cannot be reached. The clock ends at zero.
Laboratory prepare(const LawTable& laws, const OwnedApparatus& empty, const Preparation& preparation,
                   const PreparationWatcher& watch);

// Puts ready grains in an empty apparatus, as they are. A saved specimen brings its size. A divided run needs
// the shapes of all its ranks' grains.
Laboratory enclose(const LawTable& laws, const OwnedApparatus& empty, std::span<const BodyDefinition> grains,
                   const std::optional<Vec3>& size = {}, std::span<const SharedShape> shapes = {},
                   const Device* device = nullptr);

}  // namespace riprap
