#include <fmt/core.h>

#include "lab/smoothing.hpp"
#include "lab/stage.hpp"
#include "lab/triaxial_cell.hpp"

namespace riprap {
namespace {

// The line through the origin that best fits the deviator's rise. Every step counts, because the specimen still rings
// from the start, and single samples would catch that.
class SmallStrainFit {
 public:
  void add(double strain, const Vec3& stress) {
    if (strain > range) return;
    const double deviator = stress.z - (stress.x + stress.y) / 2;
    if (strain == 0) first_deviator_ = deviator;
    moment_ += (deviator - first_deviator_) * strain * (strain - reached_);
    weight_ += strain * strain * (strain - reached_);
    reached_ = strain;
  }
  [[nodiscard]] bool complete() const { return reached_ > range / 4; }
  [[nodiscard]] double modulus() const { return moment_ / weight_; }

 private:
  static constexpr double range = 2e-3;

  double first_deviator_ = 0;
  double moment_ = 0;
  double weight_ = 0;
  double reached_ = 0;
};

StageResults triaxial_results(std::span<const Readout> readouts) {
  std::vector<double> strains;
  std::vector<double> angles;
  std::vector<double> swellings;
  for (const Readout& readout : readouts) {
    strains.push_back(readout.strain);
    angles.push_back(readout["friction_angle_deg"]);
    swellings.push_back(-readout["volumetric_strain"]);
  }
  const double half_width = smoothing_for(strains.back());
  angles = smoothed(strains, angles, half_width);
  const auto peak = std::ranges::max_element(angles);
  const double peak_strain = strains[peak - angles.begin()];
  // A slope is noisier than a value, so it is taken over twice the window.
  const double dilatancy = std::max(steepest_slope(strains, swellings, 2 * half_width), -1.0);
  const double dilation = degrees(std::asin(dilatancy / (dilatancy + 2)));
  StageResults results{{{"final_volumetric_strain", -swellings.back()},
                        {"peak_friction_angle_deg", *peak},
                        {"peak_axial_strain", peak_strain},
                        {"final_friction_angle_deg", angles.back()},
                        {"peak_dilation_angle_deg", dilation}},
                       {fmt::format("peak friction angle {:.1f}° at {:.1f}% strain, and {:.1f}° at the end", *peak,
                                    100 * peak_strain, angles.back()),
                        fmt::format("peak dilation angle {:.1f}°", dilation)}};
  return results;
}

// Drained compression along z, with the stresses along x and y held. Nothing damps the grains but their contacts.
class Triaxial final : public Stage {
 public:
  Triaxial(double strain, const RateSpec& rate, Laboratory& lab)
      : lab_(lab),
        box_(lab.apparatus.as<TriaxialCell>().box()),
        first_height_(height()),
        strain_(strain),
        speed_(rate.speed),
        rate_(strain_rate_of(rate, lab.specimen, lab.confining, first_height_)),
        bed_(lab.specimen.bed(lab.world.laws(), lab.confining)) {
    // Platens that set off alone would send a shock through the specimen.
    lab.world.stir({0, 0, box_.strain_rate().z - rate_}, box_.centre(lab.world));
  }

  [[nodiscard]] std::string type() const override { return "triaxial"; }
  [[nodiscard]] ClockSettings clock(const ClockSettings& wanted) const override {
    return lab_.clock_for(lab_.confining, rate_, wanted);
  }
  [[nodiscard]] double sample_interval() const override { return std::min(strain_ / 300, 5e-4) / rate_; }
  [[nodiscard]] double progress() const override {
    const double done = (1 - height() / first_height_) / strain_;
    return done > 1 - 1e-9 ? 1 : done;
  }
  [[nodiscard]] Vec3 stress_error() const override {
    const Vec3 stress = box_.stress(lab_.world);
    return {stress.x / lab_.confining - 1, stress.y / lab_.confining - 1, 0};
  }

  double steer(const StepLimits& limits, double step) override {
    fit_.add(1 - height() / first_height_, box_.stress(lab_.world));
    const double rate = speed_ ? *speed_ / height() : rate_;
    // The side walls must be free to follow an avalanche, which is as fast however slow the platens are.
    const AxisControl hold{lab_.confining, std::max(10 * rate, 0.03 / lab_.specimen.inertial_time(lab_.confining))};
    box_.steer(lab_.world, {hold, hold, AxisControl{.rate = rate}}, limits, bed_, step);
    return std::min(step, (1 - (1 - strain_) * first_height_ / height()) / rate);
  }

  [[nodiscard]] StageResults results(std::span<const Readout> readouts) const override {
    StageResults all = triaxial_results(readouts);
    // Rigid grains have no stiffness to measure.
    if (fit_.complete() && !lab_.world.laws().hard()) all.figures["small_strain_modulus"] = fit_.modulus();
    return all;
  }

 private:
  [[nodiscard]] double height() const { return box_.size(lab_.world).z; }

  Laboratory& lab_;
  Box& box_;
  double first_height_;
  double strain_;
  std::optional<double> speed_;
  double rate_;
  Support bed_;
  SmallStrainFit fit_;
};

}  // namespace

std::unique_ptr<Stage> make_stage(const TriaxialSpec& kind, const RateSpec& rate, Laboratory& lab) {
  return std::make_unique<Triaxial>(kind.strain, rate, lab);
}

}  // namespace riprap
