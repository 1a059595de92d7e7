#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string_view>

#include "lab/stage.hpp"
#include "run/misfit.hpp"
#include "run/quality.hpp"
#include "run/run.hpp"

namespace riprap {

std::string_view status_word(Status status);

struct StageRecord {
  std::string name;
  std::string type;
  double duration = 0;
  double seconds = 0;
  WorkCounts counts;
  std::map<std::string, double> results;

  void keep(State& state);
};

// What one rank has when a divided run ends.
struct ShareRecord {
  std::int64_t grains = 0;
  std::int64_t ghosts = 0;
  std::int64_t memory = 0;  // at its peak, in bytes
};

struct PreparationRecord {
  std::int64_t steps = 0;
  double seconds = 0;
  bool reused = false;

  void keep(State& state);
};

struct SpecimenRecord {
  double mean_diameter = 0;
  Vec3 size;
  double void_ratio = 0;
  double max_overlap = 0;

  void keep(State& state);
};

struct MechanismRecord {
  std::string integrator;
  int freedoms = 0;
  int redundant_constraints = 0;
  std::vector<std::string> undetermined_reactions;
  std::map<std::string, std::vector<double>> free_frequencies;  // of flexible parts, in Hz
  std::int64_t rejected_steps = 0;
};

struct SolidRecord {
  std::string name;
  std::int64_t spheres = 0;
  std::int64_t bonds = 0;
  int fragments = 0;
  double coverage = 0;
  std::int64_t broken_bonds = 0;
  std::int64_t pieces = 0;
};

struct GridRecord {
  std::string name;
  std::int64_t cells = 0;
  double resolution = 0;
  double mass = 0;
};

// What summary.json holds.
struct Summary {
  std::string title;
  Status status = Status::ok;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::optional<std::uint64_t> state_hash;
  std::int64_t grains = 0;
  const Device* device = nullptr;
  std::int64_t fetches = 0;  // of the grains from there
  std::optional<PreparationRecord> preparation;
  std::optional<SpecimenRecord> specimen;
  std::optional<MechanismRecord> mechanism;
  std::vector<SolidRecord> solids;
  std::vector<GridRecord> grids;
  std::vector<ShareRecord> shares;
  std::vector<StageRecord> stages;
  std::map<std::string, double> results;
  std::vector<std::string> findings;  // of the loading stages, in words
  std::map<std::string, double> quality;
  std::map<std::string, double> quality_bounds;
  const MeasuredCurve* measured = nullptr;  // the case's
  std::optional<Misfit> misfit;             // once its stage has been run

  // Takes in the observations of the loading stage that was listed last.
  void set_results(const Stage& stage, const std::vector<Observation>& seen);

  void take_verdict(const Quality& judged);

  [[nodiscard]] std::vector<std::string> headline() const;
  void write(const std::filesystem::path& file) const;
  void keep(State& state);
};

// Of the run whose summary this is, if it went to its end.
std::optional<Outcome> finished_outcome(const std::filesystem::path& file);

}  // namespace riprap
