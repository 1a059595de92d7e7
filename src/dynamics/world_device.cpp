// What a world does because its grains and contacts are on a device. Its one tile then has the named bodies, and
// carries the device's sums.

#include "dynamics/device.hpp"
#include "dynamics/near_pairs.hpp"
#include "dynamics/tiles.hpp"
#include "dynamics/world.hpp"

namespace riprap {
namespace {

Space space_of(const Bodies& bodies) { return {bodies.period().has_value(), bodies.period().value_or(Period{})}; }

}  // namespace

void World::fetch_grains() const {
  if (device_.fetch(bodies_)) ++fetches_;
}

void World::put_grains() {
  if (device_ && !tiles_.empty()) device_->put_grains(bodies_.packs_from(0));
}

void World::put_ballast() {
  std::vector<float> lightness(bodies_.slots());
  for (std::uint32_t index = 0; index < bodies_.slots(); ++index)
    lightness[index] = bodies_.lane(index).pack.lightness[index % pack_size];
  device_->set_lightness(lightness);
  device_.note_motion();
}

void World::hand_over() {
  fetch_grains();
  bodies_.arrange(units_);
  tiles_ = {Tile(0, bodies_.named(), laws_)};
  device_.hand_over(bodies_, laws_, units_);
}

Travel World::mark_on_device() {
  device_->put_named(bodies_.packs_from(0));
  return device_->mark(space_of(bodies_));
}

void World::list_on_device() {
  const Space space = space_of(bodies_);
  device_->put_named(bodies_.packs_from(0));
  const Extent extent = device_->extent(space);
  if (space.periodic) check_period(space.period.size, extent.largest_radius + skin_ / 2, skin_);
  bodies_.bound_planes(extent.reach);
  device_->put_named(bodies_.packs_from(0));
  device_->list(extent, skin_);
  tiles_.front().findings = device_->inspect(margins_, false);
}

Losses<double> World::load_on_device(const ContactJob& job) {
  device_->load_softly(job);
  const StepSums sums = device_->sums(bodies_.loads.data());
  device_.note_motion();
  tiles_.front().virial = sums.virial;
  tiles_.front().moved = sums.grains;
  return sums.losses;
}

void World::keep_device(State& state) {
  if (state.loading()) device_.hand_over(bodies_, laws_, units_);
  device_->keep(state.loading(), [&](std::vector<std::uint8_t>& bytes) { state.raw("device", bytes); });
}

}  // namespace riprap
