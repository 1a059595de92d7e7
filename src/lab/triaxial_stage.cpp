#include "lab/stage.hpp"

namespace riprap {
namespace {

// Drained compression along z, with the stresses along x and y held. Nothing damps the grains but their contacts.
class Triaxial final : public Stage {
 public:
  Triaxial(double strain, const RateSpec& rate, Laboratory& lab)
      : lab_(lab),
        strain_(strain),
        speed_(rate.speed),
        rate_(strain_rate_of(rate, lab.specimen, lab.confining, lab.reference_size.z)),
        bed_(lab.specimen.bed(lab.world.laws(), lab.confining)) {
    // Platens that set off alone would send a shock through the specimen.
    lab.world.stir({0, 0, lab.box.strain_rate().z - rate_}, lab.box.centre(lab.world));
  }

  [[nodiscard]] std::string type() const override { return "triaxial"; }
  [[nodiscard]] ClockSettings clock(const ClockSettings& wanted) const override {
    return lab_.clock_for(lab_.confining, rate_, wanted);
  }
  [[nodiscard]] double sample_interval() const override { return std::min(strain_ / 300, 5e-4) / rate_; }
  [[nodiscard]] double progress() const override {
    const double done = (1 - height() / lab_.reference_size.z) / strain_;
    return done > 1 - 1e-9 ? 1 : done;
  }
  [[nodiscard]] Vec3 stress_error() const override {
    const Vec3 stress = lab_.box.stress(lab_.world);
    return {stress.x / lab_.confining - 1, stress.y / lab_.confining - 1, 0};
  }

  double steer(const StepLimits& limits, double step) override {
    const double rate = speed_ ? *speed_ / height() : rate_;
    // The side walls must be free to follow an avalanche, which is as fast however slow the platens are.
    const AxisControl hold{lab_.confining, std::max(10 * rate, 0.01 / lab_.specimen.inertial_time(lab_.confining))};
    lab_.box.steer(lab_.world, {hold, hold, AxisControl{.rate = rate}}, limits, bed_, step);
    return std::min(step, (1 - (1 - strain_) * lab_.reference_size.z / height()) / rate);
  }

 private:
  [[nodiscard]] double height() const { return lab_.box.size(lab_.world).z; }

  Laboratory& lab_;
  double strain_;
  std::optional<double> speed_;
  double rate_;
  Support bed_;
};

}  // namespace

std::unique_ptr<Stage> make_stage(const TriaxialSpec& kind, const RateSpec& rate, Laboratory& lab) {
  return std::make_unique<Triaxial>(kind.strain, rate, lab);
}

}  // namespace riprap
