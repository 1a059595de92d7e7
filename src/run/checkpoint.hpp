#pragma once

#include <chrono>
#include <filesystem>

#include "lab/laboratory.hpp"
#include "run/recorder.hpp"
#include "run/summary.hpp"

namespace riprap {

// All that a run works on. `lab` holds `world`, or is null for a scene.
struct Bench {
  World& world;
  Laboratory* lab;
  Recorder& recorder;
  Summary& summary;
};

// Writes a run's checkpoint, and knows when the next one is due.
class Checkpointer {
 public:
  Checkpointer(std::filesystem::path file, const Case& spec, const std::vector<SharedShape>& gallery);

  // Asked at every step, with its work in steps of a grain. A stage's start is a good moment, and takes only a short
  // wait.
  [[nodiscard]] bool due(std::int64_t work, bool stage_begins);
  [[nodiscard]] bool periodic() const { return interval_ > 0; }
  // `keep_progress` saves where the run stands among its stages.
  void write(const Bench& bench, const std::function<void(State&)>& keep_progress);
  void write(const std::function<void(State&)>& keep_all);

 private:
  using Time = std::chrono::steady_clock;

  std::filesystem::path file_;
  std::string case_;
  double interval_;
  std::vector<SharedShape> gallery_;
  Time::time_point last_ = Time::now();
  double cost_ = 0;  // of the last one, in seconds
  std::int64_t work_ = 0;
  Consultation consultation_;
};

// A checkpoint that is being loaded.
struct Resumption {
  // Replaces the shapes of the run's frames with those that it had. Throws InputError.
  Resumption(const std::filesystem::path& file, std::vector<SharedShape>& gallery);

  // Into an empty world.
  void load(const Bench& bench);

  State state;
  ShapeStore shapes;
  bool exact = false;  // the engine that wrote it was this one
};

}  // namespace riprap
