#include "dynamics/hard_solver.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "dynamics/burdens.hpp"
#include "dynamics/device.hpp"
#include "dynamics/tiles.hpp"

namespace riprap {
namespace {

// How many times its expected sag an overlap may be before it is worked off.
constexpr double sag_allowed = 3;
constexpr int solves_between_judgements = 16;

// The motion that a unit of force gives a unit of mass in this step, in internal units.
double push_of(const HardSolver::Parts& parts) {
  const BodyJob& job = parts.job;
  return job.kick * job.step * job.force_unit / (job.length_unit * parts.mass_unit);
}

ContactJob lanes_of(const HardSolver::Parts& parts, Tile& tile) {
  return tile.shapes.job({.periodic = parts.job.periodic,
                          .virial = parts.job.periodic ? &tile.virial : nullptr,
                          .strain = parts.job.strain});
}

Units units_of(const HardSolver::Parts& parts) {
  return {parts.job.length_unit, parts.job.force_unit, parts.mass_unit};
}

Row mobility_row(const HardSolver::Parts& parts, std::uint32_t body, double copies) {
  return parts.bodies.lane(body).mobility(parts.bodies.facts(body), copies, units_of(parts));
}

}  // namespace

int HardSolver::solve(const Parts& parts) {
  if (parts.device != nullptr) brief_device(parts);
  if (prepared_for_ != parts.job.step) prepare(parts);
  if (settings.tolerance == 0) {
    predict(parts, parts.job.kick);
    const bool judged = solves_++ % solves_between_judgements == 0;
    for (int round = 1; round <= settings.sweeps; ++round) {
      sweep(parts, judged && round == settings.sweeps, settings.to_and_fro && round % 2 == 0);
    }
    load(parts);
    return settings.sweeps;
  }

  // With friction, Newton's rebound of an eccentric impact can make energy. It is then cut back until it makes none.
  const auto gains = [&] {
    Losses<double> losses = advance(parts, trial_.data(), true);
    sum_over_ranks(losses.damping, losses.friction);
    return push_of(parts) * std::max(losses.friction, losses.damping + losses.friction) < -1e-5 * scale2_;
  };
  int sweeps = converge(parts);
  if (!gains()) return sweeps;
  const auto try_bounce = [&](double bounce) {
    bounce_ = bounce;
    prepare(parts);
    sweeps += converge(parts);
  };
  double low = 0;
  double high = 1;
  for (int round = 0; round < 8; ++round) {
    try_bounce((low + high) / 2);
    (gains() ? high : low) = bounce_;
  }
  try_bounce(low);
  bounce_ = 1;
  return sweeps;
}

// The motions drift from the forces by round-off, so it ends only on a sweep that has begun from the forces.
int HardSolver::converge(const Parts& parts) {
  int sweeps = 0;
  for (int since_prediction = 0; since_prediction != 1 && sweeps < settings.sweeps;) {
    predict(parts, parts.job.kick);
    since_prediction = 0;
    do {
      sweep(parts, true, false);
      ++since_prediction;
    } while (++sweeps < settings.sweeps && residual_ > settings.tolerance);
    load(parts);
  }
  return sweeps;
}

void HardSolver::prepare(const Parts& parts) {
  if (parts.device != nullptr) {
    mobilities_.assign(parts.bodies.named(), {});
    weigh_walls(parts, parts.device->points_on_named());
  } else {
    trial_.resize(parts.bodies.loads.size());
    mobilities_.resize(parts.bodies.slots());
    list_copies(parts);
    weigh_walls(parts);
  }
  load(parts);
  predict(parts, 0);
  for_each_tile(parts.tiles, [&](Tile& tile) { parts.kernels.prepare_hard(job_for(parts, tile)); });
  if (parts.device != nullptr) parts.device->prepare(job_for(parts, parts.tiles.front()), mobilities_);
  prepared_for_ = parts.job.step;
}

void HardSolver::brief_device(const Parts& parts) {
  std::vector<CarriageAnswer> answers;
  std::vector<DeviceMount> mounts;
  for (Carriage carriage : parts.carriages) {
    const auto first = static_cast<std::uint32_t>(mounts.size());
    for (const Carriage::Mount& mount : carriage.mounts)
      mounts.push_back({parts.bodies.index_of(mount.body), mount.linear, mount.angular});
    const double limit = std::exchange(carriage.speed_limit, HUGE_VAL);
    answers.push_back({first, static_cast<std::uint32_t>(mounts.size()),
                       carriage.speed_under(0, parts.job.kick, parts.job.step),
                       parts.job.kick * carriage.mobility(parts.job.kick, parts.job.step),
                       carriage.inverse_mass > 0 ? limit : HUGE_VAL});
  }
  parts.device->put_named(parts.bodies.packs_from(0));
  parts.device->set_carriages(answers, mounts);
}

void HardSolver::list_copies(const Parts& parts) {
  const Bodies& bodies = parts.bodies;
  std::vector<char> mounted(bodies.named());
  for (const Carriage& carriage : parts.carriages) {
    for (const Carriage::Mount& mount : carriage.mounts) mounted[bodies.index_of(mount.body)] = 1;
  }
  users_.assign(bodies.loads.size(), 0);
  named_in_use_.assign(bodies.named(), first_rank() ? 1 : 0);
  for_each_tile(parts.tiles, [&](Tile& tile) {
    const ContactJob lanes = tile.shapes.job({});
    for (std::uint32_t slot = 0; slot < lanes.count; ++slot) {
      const ContactPack& pack = lanes.contacts[slot / pack_size];
      const std::uint32_t lane = slot % pack_size;
      const std::uint32_t second = pack.second[lane];
      const bool wall = second < bodies.named() && bodies.facts(second).inverse_mass == 0;
      Slots{.hard = lanes.hard}.set_source(slot, wall ? second : pack.second_row[lane], wall,
                                           wall && mounted[second] != 0 && pack.second_row[lane] != second);
      ++users_[pack.second_row[lane]];
      if (pack.first[lane] < bodies.named()) named_in_use_[pack.first[lane]] = 1;
    }
  });

  // A row that stands for another rank gets the number of copies there in place of its users.
  const Halo& halo = bodies.halo;
  copies_.resize(parts.tiles.size() + 1);
  copies_.back() = copies_among(halo.deliveries, 0, halo.first_row);
  for (const Shared& ghost : copies_.back().bodies) users_[ghost.body] = ghost.end - ghost.begin;
  halo.begin_returning(users_);
  halo.end_returning(users_);
  for_each_tile(parts.tiles, [&](Tile& tile) {
    Copies& copies = copies_[&tile - parts.tiles.data()];
    copies = copies_among(tile.deliveries, tile.territory.begin, halo.first_row);
    auto shared = copies.bodies.begin();
    for (std::uint32_t body = std::max(tile.territory.begin, bodies.named()); body < tile.territory.end; ++body) {
      const bool split = shared != copies.bodies.end() && shared->body == body;
      mobilities_[body] = mobility_row(parts, body, split ? (shared++)->copies : 1);
    }
  });
  count_named_copies(parts);
  halo.spread(mobilities_);
}

HardSolver::Copies HardSolver::copies_among(std::span<const Delivery> deliveries, std::uint32_t first_body,
                                            std::uint32_t first_remote) const {
  Copies copies;
  copies.rows.reserve(deliveries.size());
  for (const Delivery& delivery : deliveries) {
    if (users_[delivery.row] == 0) continue;
    const std::uint32_t body = first_body + delivery.body;
    const auto place = static_cast<std::uint32_t>(copies.rows.size());
    if (copies.bodies.empty() || copies.bodies.back().body != body) copies.bodies.push_back({body, place, place, 1});
    copies.rows.push_back(delivery.row);
    ++copies.bodies.back().end;
    copies.bodies.back().copies += delivery.row < first_remote ? 1 : static_cast<float>(users_[delivery.row]);
  }
  return copies;
}

void HardSolver::count_named_copies(const Parts& parts) {
  named_copies_.assign(named_in_use_.begin(), named_in_use_.end());
  for (const Shared& shared : copies_.front().bodies) named_copies_[shared.body] += shared.copies - 1;
  sum_over_ranks(named_copies_);
  for (std::uint32_t body = 0; body < named_copies_.size(); ++body)
    mobilities_[body] = mobility_row(parts, body, named_copies_[body]);
}

void HardSolver::weigh_walls(const Parts& parts) {
  const Bodies& bodies = parts.bodies;
  std::vector<double> contacts(users_.begin(), users_.begin() + bodies.named());
  for (const Shared& shared : copies_.front().bodies) {
    for (std::uint32_t i = shared.begin; i < shared.end; ++i) contacts[shared.body] += users_[copies_.front().rows[i]];
  }
  sum_over_ranks(contacts);
  weigh_walls(parts, contacts);
}

// All of a carriage's contacts push it at once, so each takes it for that many times lighter than it is.
void HardSolver::weigh_walls(const Parts& parts, const std::vector<double>& contacts) {
  const Bodies& bodies = parts.bodies;
  const double length = parts.job.length_unit;
  for (const Carriage& carriage : parts.carriages) {
    double all = 0;
    for (const Carriage::Mount& mount : carriage.mounts) all += contacts[bodies.index_of(mount.body)];
    const double mobility = all * parts.mass_unit * carriage.mobility(parts.job.kick, parts.job.step);
    for (const Carriage::Mount& mount : carriage.mounts) {
      Row& row = mobilities_[bodies.index_of(mount.body)];
      row.radius = std::max(row.radius, static_cast<float>(mobility * norm2(mount.linear)));
      const auto turning = static_cast<float>(mobility * length * length * norm2(mount.angular));
      row.linear = greater(row.linear, Vec3f{turning, turning, turning});
    }
  }
}

// Sets the trial motions to what the present loads would make of the bodies' own.
void HardSolver::predict(const Parts& parts, double kick) {
  if (parts.device != nullptr) {
    BodyJob job = parts.job;
    job.kick = kick;
    parts.device->predict(job);
    return;
  }
  for_each_tile(parts.tiles, [&](Tile& tile) {
    BodyJob job = tile.body_job(parts.bodies, parts.job);
    job.kick = kick;
    job.motions = trial_.data() + tile.territory.begin;
    job.rehearse = true;
    parts.kernels.move_bodies(job);
    const Copies& copies = copies_[&tile - parts.tiles.data()];
    for (const Shared& shared : copies.bodies) {
      set_copies(copies, shared, parts.bodies.facts(shared.body).inverse_mass > 0 ? trial_[shared.body] : Row{});
    }
  });
  renew_ghosts(parts);
  wall_loads_.assign(parts.bodies.loads.begin(), parts.bodies.loads.begin() + parts.bodies.named());
  if (kick > 0) move_walls(parts);
  if (kick > 0 && parts.linkage != nullptr) move_linkage(parts, false);
}

void HardSolver::sweep(const Parts& parts, bool judged, bool backward) {
  SweepTally all;
  if (parts.device != nullptr) {
    HardJob job = job_for(parts, parts.tiles.front());
    job.judged = judged;
    job.backward = backward;
    all = parts.device->sweep(job, parts.job.step);
  } else {
    all = sweep_tiles(parts, judged, backward);
  }
  if (!judged) return;
  sum_over_ranks(all.change2, all.scale2);
  scale2_ = all.scale2;
  residual_ = all.change2 > 0 ? std::sqrt(all.change2 / std::max(all.scale2, all.change2)) : 0;
}

SweepTally HardSolver::sweep_tiles(const Parts& parts, bool judged, bool backward) {
  tallies_.resize(parts.tiles.size());
  for_each_tile(parts.tiles, [&](Tile& tile) {
    HardJob job = job_for(parts, tile);
    job.judged = judged;
    job.backward = backward;
    tallies_[&tile - parts.tiles.data()] = parts.kernels.sweep_hard(job);
  });
  merge(parts);
  move_walls(parts);
  if (parts.linkage != nullptr) move_linkage(parts, true);
  SweepTally all;
  for (const SweepTally& one : tallies_) all += one;
  return all;
}

Row HardSolver::sum_of(const Copies& copies, const Shared& shared, Row sum) const {
  for (std::uint32_t i = shared.begin; i < shared.end; ++i) sum += trial_[copies.rows[i]];
  return sum;
}

void HardSolver::set_copies(const Copies& copies, const Shared& shared, const Row& row) {
  for (std::uint32_t i = shared.begin; i < shared.end; ++i) trial_[copies.rows[i]] = row;
}

void HardSolver::merge(const Parts& parts) {
  const Bodies& bodies = parts.bodies;
  std::fill(trial_.begin() + bodies.first_ghost(), trial_.begin() + bodies.slots(), Row{});
  for (const Shared& ghost : copies_.back().bodies) trial_[ghost.body] = sum_of(copies_.back(), ghost, {});
  bodies.halo.begin_returning(trial_);
  merge_named(parts);
  bodies.halo.end_returning(trial_);
  parallel_for_pinned(parts.tiles.size() - 1, [&](std::size_t tile) {
    const Copies& copies = copies_[tile + 1];
    for (const Shared& shared : copies.bodies) {
      trial_[shared.body] = divided_by(sum_of(copies, shared, trial_[shared.body]), shared.copies);
      set_copies(copies, shared, trial_[shared.body]);
    }
  });
  renew_ghosts(parts);
}

// A wall's copies have gathered the pushes on it.
void HardSolver::merge_named(const Parts& parts) {
  const auto is_wall = [&](std::uint32_t body) { return parts.bodies.facts(body).inverse_mass == 0; };
  const Copies& copies = copies_.front();
  named_sums_.resize(parts.bodies.named());
  for (std::uint32_t body = 0; body < named_sums_.size(); ++body)
    named_sums_[body] = is_wall(body) || named_in_use_[body] == 0 ? Row{} : trial_[body];
  for (const Shared& shared : copies.bodies)
    named_sums_[shared.body] = sum_of(copies, shared, named_sums_[shared.body]);
  if (!named_sums_.empty()) sum_over_ranks(named_sums_);
  const auto push = static_cast<float>(push_of(parts));
  for (std::uint32_t body = 0; body < named_sums_.size(); ++body) {
    if (is_wall(body)) {
      wall_loads_[body] += divided_by(named_sums_[body], push);
    } else {
      trial_[body] = divided_by(named_sums_[body], named_copies_[body]);
    }
  }
  for (const Shared& shared : copies.bodies)
    set_copies(copies, shared, is_wall(shared.body) ? Row{} : trial_[shared.body]);
}

void HardSolver::renew_ghosts(const Parts& parts) {
  parts.bodies.halo.spread(trial_);
  for (const Shared& ghost : copies_.back().bodies) set_copies(copies_.back(), ghost, trial_[ghost.body]);
}

void HardSolver::move_walls(const Parts& parts) {
  const BodyJob& job = parts.job;
  const Units units = units_of(parts);
  for (const Carriage& carriage : parts.carriages) {
    for (const Carriage::Mount& mount : carriage.mounts) trial_[parts.bodies.index_of(mount.body)] = {};
  }
  for (const Carriage& carriage : parts.carriages) {
    const double force = carriage.force_of(wall_loads_.data(), parts.bodies, units);
    const double travel = job.step * carriage.speed_under(force, job.kick, job.step);
    for (const Carriage::Mount& mount : carriage.mounts) {
      Row& row = trial_[parts.bodies.index_of(mount.body)];
      row.linear += cast<float>((travel / units.length) * mount.linear);
      row.angular += cast<float>(travel * mount.angular);
    }
  }
}

// How far a sweep has moved a jointed body from the last answer tells how its load has changed.
void HardSolver::move_linkage(const Parts& parts, bool swept) {
  const BodyJob& job = parts.job;
  const Bodies& bodies = parts.bodies;
  const auto row_of = [&](const Linkage::Member& member) {
    return std::pair(cast<float>((job.step / job.length_unit) * member.velocity), cast<float>(job.step * member.spin));
  };
  if (!swept) read_loads(*parts.linkage, bodies, units_of(parts));
  for (Linkage::Member& member : parts.linkage->members) {
    if (!swept) break;
    const std::uint32_t index = bodies.index_of(member.id);
    const auto [linear, angular] = row_of(member);
    const double per_push = 1 / (job.kick * job.step);
    member.force +=
        (per_push * job.length_unit / bodies.facts(index).inverse_mass) * cast<double>(trial_[index].linear - linear);
    member.torque += per_push * bodies.momentum_under(index, cast<double>(trial_[index].angular - angular));
  }
  parts.linkage->answer();
  for (const Linkage::Member& member : parts.linkage->members) {
    Row& row = trial_[bodies.index_of(member.id)];
    std::tie(row.linear, row.angular) = row_of(member);
  }
  const Copies& copies = copies_.front();
  for (const Shared& shared : copies.bodies) {
    if (bodies.facts(shared.body).jointed) set_copies(copies, shared, trial_[shared.body]);
  }
}

void HardSolver::load(const Parts& parts) {
  Row* loads = parts.bodies.loads.data();
  if (parts.device != nullptr) {
    parts.device->load_hard({.lanes = lanes_of(parts, parts.tiles.front())});
    const StepSums sums = parts.device->sums(loads);
    parts.tiles.front().virial = sums.virial;
    parts.tiles.front().moved = {};
    return;
  }
  for_each_tile(parts.tiles, [&](Tile& tile) {
    const Territory& own = tile.territory;
    std::fill(loads + own.begin, loads + own.end, Row{});
    tile.virial = {};
    parts.kernels.load_hard({.lanes = lanes_of(parts, tile), .loads = loads});
  });
  parts.bodies.halo.begin_returning_loads(parts.bodies.loads);
  parts.bodies.halo.end_returning(parts.bodies.loads);
  for_each_tile(parts.tiles, [&](Tile& tile) {
    tile.collect(loads, loads + tile.territory.begin);
    for (const Delivery& delivery : tile.deliveries) loads[delivery.row] = {};
  });
  if (std::span<Row> named(loads, parts.bodies.named()); !named.empty()) sum_over_ranks(named);
  if (parts.job.step > 0) load_burdens(parts.bodies, units_of(parts));
}

Losses<double> HardSolver::advance(const Parts& parts, Row* motions, bool rehearse) {
  if (parts.device != nullptr) {
    HardJob job = job_for(parts, parts.tiles.front());
    job.rehearse = rehearse;
    parts.device->advance_hard(job);
    const StepSums sums = parts.device->sums(nullptr);
    parts.tiles.front().moved = sums.grains;
    return sums.losses;
  }
  for_each_tile(parts.tiles, [&](Tile& tile) {
    HardJob job = job_for(parts, tile);
    job.motions = motions;
    job.rehearse = rehearse;
    tile.losses = parts.kernels.advance_hard(job);
  });
  Losses<double> all;
  for (const Tile& tile : parts.tiles) all = {all.damping + tile.losses.damping, all.friction + tile.losses.friction};
  return all;
}

HardJob HardSolver::job_for(const Parts& parts, Tile& tile) {
  const double push = push_of(parts);
  return {.lanes = lanes_of(parts, tile),
          .motions = trial_.data(),
          .mobilities = mobilities_.data(),
          .push = static_cast<float>(push),
          .give = static_cast<float>(settings.tolerance > 0 ? 0 : sag_allowed * push / settings.sweeps),
          .push_out = settings.pushes_out ? 0.02F : 0,
          .bounce = static_cast<float>(bounce_)};
}

}  // namespace riprap
