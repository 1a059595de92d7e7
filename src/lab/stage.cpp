#include "lab/stage.hpp"

namespace riprap {

std::unique_ptr<Stage> begin_stage(const StageSpec& spec, Laboratory& lab) {
  lab.apparatus->zero(lab.world);
  lab.world.set_drag({});
  auto stage = std::visit([&](const auto& kind) { return make_stage(kind, spec.rate, lab); }, spec.kind);
  const Bodies& bodies = lab.world.bodies();
  lab.starts.clear();
  for (BodyId id = 0; stage->loads() && id < bodies.count(); ++id) {
    lab.starts.push_back({bodies.position(bodies.index_of(id)), bodies.orientation(bodies.index_of(id))});
  }
  return stage;
}

double strain_rate_of(const RateSpec& rate, const Specimen& specimen, double stress, double height) {
  if (rate.inertial_number) return *rate.inertial_number / specimen.inertial_time(stress);
  return rate.speed ? *rate.speed / height : rate.strain_rate.value_or(0);
}

}  // namespace riprap
