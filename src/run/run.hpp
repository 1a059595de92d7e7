#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "run/case.hpp"

namespace riprap {

class Device;
class Pilot;

struct Progress {
  std::string stage;
  double fraction = 0;           // of the stage, roughly
  double time = 0;               // simulated
  std::optional<double> strain;  // laboratory tests have this or the displacement
  std::optional<double> displacement;
  std::optional<double> stress;  // the driven one
  double grain_steps_per_second = 0;
  std::optional<double> seconds_left;  // in this stage
};

struct RunHooks {
  std::function<void(const Progress&)> progress;    // called some times a second; may be empty
  std::function<void(const std::string&)> message;  // a note or a warning, as it arises; may be empty
  const std::atomic<bool>* interrupt = nullptr;     // set it to stop the run
  Pilot* pilot = nullptr;
};

enum class Status : std::uint8_t { ok, suspect, failed, interrupted };

struct Outcome {
  Status status = Status::ok;
  std::vector<std::string> warnings;  // the first is the cause of a failure
  std::vector<std::string> headline;  // the main results, a line each
  std::map<std::string, double> results;
};

// What a run would take. Steps and memory are estimates.
struct Estimate {
  std::int64_t grains = 0;
  std::int64_t bodies = 0;
  std::int64_t cells = 0;
  double step = 0;
  double steps = 0;
  double duration = 0;
  double bytes = 0;
  double disk_bytes = 0;    // the least that its results will take
  double device_bytes = 0;  // if it runs on one
  std::vector<std::string> warnings;
};

// Runs cases, and keeps the shapes and the prepared specimen that a later one can use. Once all have been checked,
// several threads may each run one.
class Runner {
 public:
  explicit Runner(const Device* device = nullptr);
  ~Runner();
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  // Reads every file that the case names. Throws InputError for whatever `run` would refuse; writes nothing.
  Estimate check(const Case& spec);
  [[nodiscard]] double disk_bytes() const;  // of all that have been checked

  // Writes the results into an existing folder. A failure is an outcome. With `resume` it goes on from the folder's
  // checkpoint, if there is one, and leaves a finished run alone.
  Outcome run(const Case& spec, const std::filesystem::path& folder, const RunHooks& hooks, bool resume = false);

 private:
  struct Kept;
  std::unique_ptr<Kept> kept_;
};

}  // namespace riprap
