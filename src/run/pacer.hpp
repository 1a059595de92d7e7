#pragma once

#include <chrono>
#include <string>

#include "lab/laboratory.hpp"
#include "run/run.hpp"

namespace riprap {

// Thrown when the user has asked the run to stop.
struct Interrupted : std::exception {};

// Times one part of a run, reports its progress, and listens for an interrupt.
class Pacer {
 public:
  Pacer(const RunHooks& hooks, std::string stage, double done_before = 0)
      : hooks_(hooks), stage_(std::move(stage)), done_before_(done_before) {}

  // Called at every step.
  [[nodiscard]] bool interrupted() {
    return consultation_.due() && any_rank(hooks_.interrupt != nullptr && *hooks_.interrupt);
  }

  // Called after every step. `lab` is null for a scene.
  void tick(const World& world, const Laboratory* lab, double fraction) {
    tick(world.roster().count(), world.time(), fraction, lab);
  }
  void tick(std::int64_t bodies, double time, double fraction, const Laboratory* lab = nullptr) {
    grain_steps_ += static_cast<double>(bodies);
    if (!hooks_.progress || grain_steps_ < next_look_) return;
    next_look_ = grain_steps_ + std::max(2e4, divided() ? Consultation::every * static_cast<double>(bodies) : 0);
    const double now = seconds();
    if (!any_rank(now >= last_report_ + 0.2)) return;
    last_report_ = now;
    Progress progress{
        .stage = stage_, .fraction = fraction, .time = time, .grain_steps_per_second = grain_steps_ / now};
    if (fraction > done_before_) progress.seconds_left = now * (1 - fraction) / (fraction - done_before_);
    if (lab != nullptr) {
      const Readout readout = lab->read();
      if (!readout.displacement) progress.strain = readout.strain;
      progress.displacement = readout.displacement;
      progress.stress = readout.stress;
    }
    hooks_.progress(progress);
  }

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  const RunHooks& hooks_;
  std::string stage_;
  double done_before_;  // where a stage is resumed
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Consultation consultation_;
  double grain_steps_ = 0;
  double next_look_ = 0;
  double last_report_ = 0;
};

}  // namespace riprap
