#include "lab/stage.hpp"

namespace riprap {

std::unique_ptr<Stage> begin_stage(const StageSpec& spec, Laboratory& lab) {
  lab.reference_size = lab.box.size(lab.world);
  lab.world.set_drag({});
  return std::visit([&](const auto& kind) { return make_stage(kind, spec.rate, lab); }, spec.kind);
}

double strain_rate_of(const RateSpec& rate, const Specimen& specimen, double stress, double height) {
  if (rate.inertial_number) return *rate.inertial_number / specimen.inertial_time(stress);
  return rate.speed ? *rate.speed / height : rate.strain_rate.value_or(0);
}

}  // namespace riprap
