// What can be asked of a world without changing it.

#include <fmt/core.h>

#include "dynamics/device.hpp"
#include "dynamics/tiles.hpp"
#include "dynamics/world.hpp"

namespace riprap {

BodyState World::named_body(BodyId id) const {
  const std::uint32_t index = bodies_.index_of(id);
  return bodies_.state(index, bodies_.loads[index], present_job());
}

Vec3 World::force_on_named(BodyId id) const {
  return units_.force * cast<double>(bodies_.loads[bodies_.index_of(id)].linear);
}

void World::for_each_body(const std::function<void(const BodyState&)>& visit) const {
  fetch_grains();
  const BodyJob job = present_job();
  std::vector<Row> loads;
  for (const Tile& tile : tiles_) {
    const Territory& own = tile.territory;
    loads.assign(bodies_.loads.begin() + own.begin, bodies_.loads.begin() + own.end);
    if (&tile != &tiles_.front()) tile.collect(bodies_.loads.data(), loads.data());
    for (std::uint32_t index = own.begin; index < own.end; ++index) {
      if (bodies_.facts(index).id >= 0) visit(bodies_.state(index, loads[index - own.begin], job));
    }
  }
  if (device_)
    bodies_.for_own_grains([&](std::uint32_t index) { visit(bodies_.state(index, bodies_.loads[index], job)); });
}

void World::for_each_contact(const ContactVisitor& visit, double widest) const {
  const auto inside = static_cast<float>(widest / units_.length);
  fetch_grains();
  if (device_) device_->visit(inside, visit);
  for (const Tile& tile : tiles_) {
    tile.spheres.visit(surroundings(), inside, visit);
    tile.shapes.visit(surroundings(), inside, visit);
  }
}

Vec3 World::contact_velocity(const Contact& contact) const {
  if (last_step_ == 0) return {};
  const auto moved = [&](std::uint32_t index, const Vec3& arm) {
    const Row& motion = bodies_.motions[index];
    return units_.length * cast<double>(motion.linear) + cross(cast<double>(motion.angular), arm);
  };
  return (moved(contact.second, contact.second_arm) - moved(contact.first, contact.first_arm)) / last_step_ -
         strain_rate_.of(contact.first_arm - contact.second_arm);
}

double World::elastic_energy() const {
  if (laws_.hard()) return 0;
  double sum = device_ ? device_->elastic_energy() : 0;
  for (const Tile& tile : tiles_)
    sum += tile.spheres.energy(laws_.hertz()) + tile.shapes.points().energy(laws_.hertz());
  return total_over_ranks(sum) * units_.energy();
}

std::string World::describe(std::uint32_t index) const {
  const BodyId id = bodies_.facts(index).id;
  if (const auto named = names_.find(id); named != names_.end()) return fmt::format("'{}'", named->second);
  const Vec3 at = bodies().marked(index).position;
  return fmt::format("{} {} at ({:.4g}, {:.4g}, {:.4g}) m", bodies_.facts(index).bonded ? "bonded sphere" : "grain", id,
                     at.x, at.y, at.z);
}

}  // namespace riprap
