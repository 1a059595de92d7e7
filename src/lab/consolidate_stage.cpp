#include <fmt/core.h>

#include "lab/stage.hpp"

namespace riprap {
namespace {

// Brings the apparatus's stresses to one value and waits for the grains to come to rest. A drag hastens that.
class Consolidate final : public Stage {
 public:
  Consolidate(double stress, const RateSpec& rate, Laboratory& lab)
      : lab_(lab),
        stress_(stress),
        time_unit_(lab.specimen.inertial_time(stress)),
        last_size_(lab.apparatus->size(lab.world)),
        rate_(strain_rate_of(rate, lab.specimen, stress, last_size_.z)) {
    lab.confining = stress;
  }

  [[nodiscard]] std::string type() const override { return "consolidate"; }
  [[nodiscard]] ClockSettings clock(const ClockSettings& wanted) const override {
    return lab_.clock_for(stress_, rate_, wanted);
  }
  [[nodiscard]] double sample_interval() const override { return time_unit_ / 2; }
  [[nodiscard]] double progress() const override { return settled() || waited_ > patience ? 1 : nearness_; }
  [[nodiscard]] bool loads() const override { return false; }
  [[nodiscard]] Vec3 stress_error() const override { return lab_.apparatus->stress_error(lab_.world, stress_); }

  double steer(const StepLimits& limits, double step) override {
    lab_.apparatus->consolidate(lab_, stress_, rate_, limits, step);
    return step;
  }

  void review(const Survey& survey) override {
    const Vec3 size = lab_.apparatus->size(lab_.world);
    const Vec3 error = stress_error();
    double worst_error = 0;
    double rate = 0;
    for (int axis = 0; axis < 3; ++axis) {
      worst_error = std::max(worst_error, std::abs(error[axis]));
      rate = std::max(rate, std::abs(std::log(size[axis] / last_size_[axis])) / sample_interval());
    }
    last_size_ = size;
    unbalanced_ = survey.unbalanced_force;
    const bool quiet = worst_error < 2e-3 && unbalanced_ < 1e-3 && rate * time_unit_ < 1e-5;
    quiet_samples_ = quiet ? quiet_samples_ + 1 : 0;
    // Walls that are still closing in are not waiting.
    if (rate < rate_ / 2 || worst_error < 0.02) ++waited_;
    nearness_ = std::max(nearness_, 0.9 * (1 - std::min(1.0, worst_error)) / (1 + 100 * unbalanced_));
    if (progress() >= 1 && lab_.apparatus->make_ready(lab_)) quiet_samples_ = waited_ = 0;
  }

  [[nodiscard]] std::string complaint() const override {
    if (settled() || waited_ <= patience) return {};
    return fmt::format(
        "The specimen did not come to rest in consolidation: its unbalanced force is still {:.2g}. Lower run.step if "
        "it "
        "is given, or the material's restitution.",
        unbalanced_);
  }

 private:
  static constexpr int patience = 2000;  // samples

  [[nodiscard]] bool settled() const { return quiet_samples_ >= 3; }

  Laboratory& lab_;
  double stress_;
  double time_unit_;
  Vec3 last_size_;
  double rate_;
  int quiet_samples_ = 0;
  int waited_ = 0;
  double unbalanced_ = 0;
  double nearness_ = 0;
};

}  // namespace

std::unique_ptr<Stage> make_stage(const ConsolidateSpec& kind, const RateSpec& rate, Laboratory& lab) {
  return std::make_unique<Consolidate>(kind.stress, rate, lab);
}

}  // namespace riprap
