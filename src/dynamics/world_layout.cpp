// How a world is laid out, as plain bytes. Only the engine that wrote them reads them, so these names may change.
// Whatever a step reads that the physical state does not hold must be here, or a restart is not exact.

#include "dynamics/clock.hpp"
#include "dynamics/tiles.hpp"
#include "dynamics/world.hpp"

namespace riprap {

void Bodies::keep(State& state) {
  const std::unordered_map<const Shape*, std::uint32_t> numbers = shape_numbers();
  std::vector<std::uint32_t> shapes(slots(), none);
  for (std::uint32_t index = 0; index < slots(); ++index) {
    if (facts_[index].id >= 0) shapes[index] = numbers.at(marks_[index].shape);
  }
  state.raw("shapes", shapes);
  state.raw("packs", packs_);
  state.raw("facts", facts_);
  state.raw("marks", marks_);
  state.raw("odometers", odometers_);
  state.raw("drifts", drifts_);
  state.raw("first_ghost", first_ghost_);
  state("halo", halo);
  state.raw("motions", motions);
  state.raw("loads", loads);
  state.raw("named", named_);
  state.raw("marked_period", marked_period_);
  state.raw("arranged_period", arranged_period_);
  for (std::uint32_t index = 0; index < slots(); ++index) {
    marks_[index].shape = (shapes[index] == none ? Shape::point() : shapes_[shapes[index]]).get();
    register_id(index);
  }
}

void Colouring::keep(State& state) {
  std::vector<std::uint64_t> taken = taken_;
  state.raw("taken", taken);
  state.raw("open", open_);
  state("bodies", bodies_);
  if (!state.loading()) return;
  taken_.assign(taken.size(), 0);
  members_.assign(taken.size(), {});
  for (std::uint32_t slot = 0; slot < bodies_.size(); ++slot) {
    if ((taken[slot / colour_size] >> slot % colour_size & 1U) != 0) mark(slot, true);
  }
}

void ContactLanes::keep(State& state) {
  state.raw("contacts", contacts_);
  state.raw("rolling", rolling_);
  state.raw("hard", hard_);
  state.raw("vacant", vacant_);
  state.raw("used", used_);
  state.raw("most_used", most_used_);
  state.raw("count", count_);
  state("colouring", colouring_);
}

void SphereContacts::keep(State& state) {
  state.raw("watches", watches_);
  state("lanes", lanes_);
}

void PairLanes::keep(State& state) {
  for (Bench& bench : benches_) {
    state.raw("tenants", bench.tenants);
    state.raw("pairs", bench.pairs);
    state.raw("points", bench.points);
    state.raw("links", bench.links);
    state.raw("rolling", bench.rolling);
  }
}

void ShapePoints::keep(State& state) {
  state("points", points_);
  state("soft", soft_);
  state("hard", hard_);
}

void ShapeContacts::keep(State& state) {
  state.raw("watches", watches_);
  state.raw("memories", memories_);
  state.raw("holdings", holdings_);
  state("points", points_);
}

void Tile::keep(State& state) {
  state.raw("first_stand_in", territory.first_stand_in);
  state.raw("outsiders", territory.outsiders);
  state.raw("deliveries", deliveries);
  state.raw("round", round);
  state.raw("virial", virial);
  state.raw("follows", follows);
  state.raw("searches", searches);
  state("spheres", spheres);
  state("shapes", shapes);
}

void HardSolver::keep(State& state) {
  state.raw("settings", settings);
  state.raw("trial", trial_);
  state.raw("mobilities", mobilities_);
  state.raw("users", users_);
  state.raw("named_copies", named_copies_);
  state.raw("named_in_use", named_in_use_);
  state.raw("wall_loads", wall_loads_);
  state.raw("prepared_for", prepared_for_);
  state.raw("bounce", bounce_);
  state.raw("residual", residual_);
  state.raw("scale2", scale2_);
  state.raw("solves", solves_);
  copies_.resize(state.count("copies", copies_.size()));
  for (Copies& copies : copies_) {
    state.raw("shared_bodies", copies.bodies);
    state.raw("shared_rows", copies.rows);
  }
}

void World::keep_layout(State& state) {
  state("bodies", bodies_);
  state("solver", solver_);
  state("partition", partition_);
  state.raw("virial", virial_);
  state.raw("arranged_at", arranged_at_);
  state.raw("units", units_);
  state.raw("margins", margins_);
  state.raw("loosest_refresh", loosest_refresh_);
  state.raw("skin", skin_);
  state.raw("disorder", disorder_);
  state.raw("listed_at", listed_at_);
  // Bodies that have been replaced or have shrunk still count in these.
  state.raw("smallest_size", smallest_size_);
  state.raw("longest_leverage", longest_leverage_);
  state.raw("has_meshes", has_meshes_);
  state.raw("speed", speed_);
  state.raw("moved", moved_);
  state.raw("near_contacts", near_contacts_);
  state.raw("deepest_overlap", deepest_overlap_);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ranges;
  ranges.reserve(tiles_.size());
  for (const Tile& tile : tiles_) ranges.emplace_back(tile.territory.begin, tile.territory.end);
  state("ranges", ranges);
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    if (state.loading()) tiles_.emplace_back(ranges[index].first, ranges[index].second, laws_);
    state("tiles", tiles_[index]);
  }
  if (device_) keep_device(state);
}

void Clock::keep(State& state) {
  state.raw("supports", limits_.supports);
  state.raw("cell_stiffness", limits_.cell_stiffness);
  state.raw("cell_viscosity", limits_.cell_viscosity);
  state.raw("step", step_);
  state.raw("flight_step", flight_step_);
  state.raw("stride", stride_);
  state.raw("step_ratio", step_ratio_);
  state.raw("reviewed_speed", reviewed_speed_);
  state.raw("since_review", since_review_);
  state.raw("review_every", review_every_);
  state.raw("apart", apart_);
}

}  // namespace riprap
