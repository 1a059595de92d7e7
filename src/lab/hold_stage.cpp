#include "lab/shear_box.hpp"
#include "lab/stage.hpp"

namespace riprap {
namespace {

// Keeps the stresses as they are for a time, while driven bodies move. Nothing damps the grains but their contacts.
class HoldStage final : public Stage {
 public:
  HoldStage(double duration, Laboratory& lab)
      : lab_(lab),
        duration_(duration),
        shear_(lab.apparatus->stress_xz(lab.world)),
        first_size_(lab.apparatus->size(lab.world)) {
    const Bodies& bodies = lab.world.roster();
    for (std::uint32_t index = 0; index < bodies.named(); ++index) {
      if (bodies.facts(index).motion != Motion::prescribed || bodies.facts(index).confines) continue;
      rate_ = std::max(rate_, norm(bodies.velocity(index)) / shear_band(lab.specimen));
    }
  }

  void keep(State& state) override {
    state("shear", shear_);
    state("first_size", first_size_);
    state("rate", rate_);
    state("elapsed", elapsed_);
    state("summed_error", summed_error_);
    state("summed_for", summed_for_);
    state("error", error_);
  }

  [[nodiscard]] std::string type() const override { return "hold"; }
  [[nodiscard]] ClockSettings clock(const ClockSettings& wanted) const override {
    return lab_.clock_for(lab_.confining(), rate_, wanted);
  }
  [[nodiscard]] double sample_interval() const override { return duration_ / 400; }
  [[nodiscard]] double progress() const override {
    return elapsed_ > duration_ * (1 - 1e-9) ? 1 : elapsed_ / duration_;
  }
  [[nodiscard]] Vec3 stress_error() const override { return error_; }
  // A body's speed counts as a shear box's does, and a specimen that flows under its stresses adds its own rate.
  void annotate(Readout& readout) const override {
    const auto shear = std::ranges::find(readout.columns, "shear_strain", &Readout::Column::name);
    readout.true_strain =
        std::hypot(rate_ * elapsed_, readout.true_strain, shear != readout.columns.end() ? shear->value : 0);
    readout.strain = std::max(rate_, 1e-3 / lab_.specimen.inertial_time(lab_.confining())) * elapsed_;
  }

  double steer(const StepLimits& limits, double step) override {
    step = std::min(step, duration_ - elapsed_);
    summed_error_ += step * lab_.apparatus->stress_error(lab_.world, lab_.applied);
    summed_for_ += step;
    lab_.apparatus->hold(lab_, {lab_.applied, lab_.avalanche_rate(rate_), 0, shear_}, limits, step);
    elapsed_ += step;
    return step;
  }

  // Walls with a mass ring on the grains, so their stress is judged by its mean between samples.
  void review(const Survey& /*survey*/) override {
    if (std::abs(std::log(lab_.apparatus->size(lab_.world).z / first_size_.z)) > 0.2)
      throw RunError("The specimen cannot bear the stresses that the hold keeps, and flows. Hold it before its peak.");
    error_ = summed_for_ > 0 ? summed_error_ / summed_for_ : Vec3{};
    summed_error_ = {};
    summed_for_ = 0;
  }

 private:
  Laboratory& lab_;
  double duration_;
  double shear_;
  Vec3 first_size_;
  double rate_ = 0;
  double elapsed_ = 0;
  Vec3 summed_error_;
  double summed_for_ = 0;
  Vec3 error_;
};

}  // namespace

std::unique_ptr<Stage> make_stage(const HoldSpec& kind, const RateSpec& /*rate*/, Laboratory& lab) {
  return std::make_unique<HoldStage>(kind.duration, lab);
}

}  // namespace riprap
