// When a world looks at its pairs again, lists its neighbours, and arranges its bodies.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "dynamics/device.hpp"
#include "dynamics/tiles.hpp"
#include "dynamics/world.hpp"

namespace riprap {
namespace {

// Past this overlap, over the pair's size, a centre has gone through a surface and forces point the wrong way.
constexpr double fatal_overlap = 0.5;
// Single-precision gaps are taken from the positions again at least this often.
constexpr std::int64_t steps_between_corrections = 1024;

}  // namespace

void World::set_refresh_bound(double bound) {
  margins_.refresh = bound;
  loosest_refresh_ = std::max(loosest_refresh_, bound);
  if (bound > loosest_refresh_ / 2) return;
  for (Tile& tile : tiles_) tile.shapes.expire();
  if (device_) device_->expire();
  loosest_refresh_ = bound;
  moved_ = HUGE_VAL;
}

// A small allowance keeps idle lanes few, and a large one keeps inspections rare.
double World::allowance_for(double stride) const {
  const double usual = margins_.refresh * smallest_size_ / (has_meshes_ ? 5 : 2);
  // An idle lane between spheres is cheap enough for a fast flow to go twice as long unseen.
  const double least =
      has_meshes_ || laws_.hard() ? 3 * stride : std::clamp(0.06 * smallest_size_, 3 * stride, 6 * stride);
  return std::max(least, std::clamp(48 * stride, usual / 8, usual));
}

// Inspects the pairs if some body could use up its allowance in the coming step.
void World::look_ahead(double duration) {
  if (!std::isfinite(smallest_size_)) return;
  const double stride =
      1.25 * (speed_ + norm(gravity_) * duration + magnitude(strain_rate_) * longest_leverage_) * duration;
  if (!(stride < smallest_size_)) blame_fastest(duration);
  const bool correct = counts_.steps % steps_between_corrections == steps_between_corrections - 1;
  const double wanted = allowance_for(stride);
  // A solver that converges would show each stale step as a flicker of the forces.
  const bool exacting = near_contacts_ > 0 && solver_.settings.tolerance > 0;
  if (moved_ + stride <= margins_.allowance && margins_.allowance < 5 * wanted && !correct && !exacting) return;

  if (wanted > 1.5 * margins_.allowance) {
    const auto growth = static_cast<float>(2 * (wanted - margins_.allowance));
    for_each_tile(tiles_, [&](Tile& tile) {
      tile.spheres.hasten(growth);
      tile.shapes.hasten(growth);
    });
    if (device_) device_->hasten(growth);
    margins_.allowance = wanted;
  } else if (wanted < margins_.allowance / 1.5) {
    margins_.allowance = wanted;
  }
  if (const Mending mending = inspect(correct); mending != Mending::none) rebuild(mending);
}

Travel World::mark() {
  for_each_tile(tiles_, [&](Tile& tile) { tile.travel = bodies_.mark(tile.territory.begin, tile.territory.end); });
  bodies_.mark_ghosts();
  bodies_.end_marking();
  Travel most;
  for (const Tile& tile : tiles_) {
    // A plane that turns sweeps like a body that moves.
    most += {&tile == &tiles_.front() ? tile.travel.odometer : tile.travel.drift, tile.travel.odometer};
  }
  return most;
}

World::Mending World::inspect(bool every_lane) {
  const Stopwatch watch = time_in_step(Work::refreshes);
  auto [drift, odometer] = device_ ? mark_on_device() : mark();
  double vacant = 0;
  for (const Tile& tile : tiles_)
    vacant += static_cast<double>(tile.spheres.lanes().vacant() + tile.shapes.points().vacant());
  combine([](double& most, double other) { most = std::max(most, other); }, drift, odometer, vacant);
  ++counts_.inspections;
  const std::size_t most_vacant = 64 + near_contacts_ / 8 / rank_count();
  if (vacant > static_cast<double>(most_vacant) || (every_lane && unbalanced())) return Mending::order;
  // Odometers are cleared before floats blur them.
  if (drift + margins_.allowance > skin_ / 2 || odometer > 16 * smallest_size_) {
    disorder_ += drift;
    return disorder_ > 4 * smallest_size_ ? Mending::order : Mending::lists;
  }
  const Surroundings around = surroundings();
  for_each_tile(tiles_, [&](Tile& tile) {
    tile.findings = tile.spheres.inspect(around, tile.territory, every_lane);
    tile.findings += tile.shapes.inspect(around, tile.territory);
    tile.follows += tile.findings.follows;
    tile.searches += tile.findings.searches;
  });
  if (device_) tiles_.front().findings = device_->inspect(margins_, every_lane);
  gather_findings();
  return Mending::none;
}

void World::rebuild(Mending mending) {
  const Stopwatch watch = time_spent_on(Work::neighbours);
  for (std::size_t index = 1; index < tiles_.size(); ++index) {
    tiles_[index].collect(bodies_.loads.data(), &bodies_.loads[tiles_[index].territory.begin]);
  }
  // Lists that go stale within some tens of steps cost more than longer ones would.
  const double usual = (has_meshes_ ? 0.4 : 0.25) * smallest_size_;
  const auto lasted = static_cast<double>(counts_.steps - std::exchange(listed_at_, counts_.steps));
  const double wanted =
      lasted > 0 && !period() ? std::clamp(skin_ * std::cbrt(50 / lasted), usual, 0.6 * smallest_size_) : usual;
  skin_ = std::isfinite(smallest_size_) ? std::max(wanted, 8 * margins_.allowance) : 0;
  if (device_) {
    list_on_device();
  } else if (mending == Mending::order) {
    const std::vector<int> ranks = choose_ranks();
    counts_.migrations += total_over_ranks(retile(tiles_, bodies_, surroundings(), skin_, ranks));
    disorder_ = 0;
    arranged_at_ = counts_.steps;
  } else {
    relist(tiles_, bodies_, surroundings(), skin_);
  }
  ++counts_.rebuilds;
  gather_findings();
}

void World::gather_findings() {
  Findings all;
  near_contacts_ = device_ ? device_->near_pairs() : 0;
  for (const Tile& tile : tiles_) {
    all += tile.findings;
    near_contacts_ += tile.spheres.lanes().used() + tile.shapes.points().used();
  }
  const Findings own = all;
  sum_over_ranks(all, near_contacts_);
  moved_ = 0;
  solver_.forget();
  ledger_.refresh_energy += all.injected;
  counts_.follows += all.follows;
  counts_.searches += all.searches;
  deepest_overlap_ = std::max(deepest_overlap_, all.deepest);
  if (all.deepest <= fatal_overlap) return;
  throw BlowUp(agreed_text(own.deepest < all.deepest
                               ? ""
                               : fmt::format("{} overlaps {} by {:.0f}% of its size", describe(own.pair.first),
                                             describe(own.pair.second), 100 * own.deepest)));
}

}  // namespace riprap
