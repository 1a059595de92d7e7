#include "device/sweeps.hpp"

#include "dynamics/kernels/hard_kernel.hpp"

namespace riprap::device {
namespace {

CopiesView copies_in(const Sweeps::Parts& parts) {
  return parts.shapes.colours().copies(parts.shapes.pairs(), parts.bodies);
}

HardJob job_on(const Sweeps::Parts& parts, HardJob job, Row* motions) {
  const Slots slots = parts.shapes.view().slots;
  job.lanes = {.contacts = slots.contacts,
               .rolling = slots.rolling,
               .hard = slots.hard,
               .periodic = job.lanes.periodic,
               .strain = job.lanes.strain};
  job.motions = motions;
  job.mobilities = nullptr;
  job.loads = nullptr;
  return job;
}

// Gives each copy its body's row, unless it gathers pushes.
void spread_rows(const Sweeps::Parts& parts, const Items<Row>& rows) {
  const CopiesView copies = copies_in(parts);
  for_each(parts.shapes.colours().count(), [=] RIPRAP_KERNEL(Index copy) {
    rows[copies.row_of(copy)] = copies.gathers(copy) ? Row{} : rows[copies.body_of(copy)];
  });
}

template <bool Rolling>
struct Preparing {
  HardJob job;

  RIPRAP_KERNEL void operator()(Index slot) const {
    const HardKernel<Rolling> kernel(job);
    kernel.prepare(kernel.lane_at(slot));
  }
};

// A thread takes a pair's points one after another.
template <bool Rolling>
struct Relaxing {
  HardJob job;
  Items<Index> first_lanes;
  Index first_seat;

  RIPRAP_KERNEL SweepTally operator()(Index turn) const {
    const HardKernel<Rolling> kernel(job);
    typename HardKernel<Rolling>::Tally tally;
    const Range lanes{first_lanes[first_seat + turn], first_lanes[first_seat + turn + 1]};
    for (Index slot = lanes.begin; slot < lanes.end; ++slot)
      kernel.sweep(kernel.lane_at(job.backward ? lanes.end - 1 - (slot - lanes.begin) : slot), tally);
    return {tally.change2, tally.scale2};
  }
};

template <bool Rolling>
struct LoadingHard {
  HardJob job;
  Items<Index> first_lanes;
  PairsView pairs;

  RIPRAP_KERNEL StepSums operator()(Index seat) const {
    const HardKernel<Rolling> kernel(job);
    Components<float> virial;
    Opposed sum;
    for (Index slot = first_lanes[seat]; slot < first_lanes[seat + 1]; ++slot) {
      const Opposed one = kernel.loads_of(kernel.lane_at(slot), virial);
      sum = {sum.force + one.force, sum.first_torque + one.first_torque, sum.second_torque + one.second_torque};
    }
    pairs.load(pairs.seated[seat], sum.force, sum.first_torque, sum.second_torque);
    return {.virial = {cast<double>(virial.normal), virial.shear}};
  }
};

template <bool Rolling>
struct Advancing {
  HardJob job;

  RIPRAP_KERNEL StepSums operator()(Index slot) const {
    const HardKernel<Rolling> kernel(job);
    Losses<float> losses;
    kernel.advance(kernel.lane_at(slot), losses);
    return {.losses = {losses.damping, losses.friction}};
  }
};

template <bool Rolling>
void relax_colours(const Shapes& shapes, const HardJob& job, Sum<SweepTally>& tally) {
  for (Index turn = 0; turn < most_colours; ++turn) {
    const Index colour = job.backward ? most_colours - 1 - turn : turn;
    const Relaxing<Rolling> relaxing{job, shapes.lanes_by_seat().starts.items(), shapes.kind_starts()[colour]};
    const Index count = shapes.kind_starts()[colour + 1] - relaxing.first_seat;
    if (job.judged) {
      tally.add(count, relaxing);
    } else {
      for_each(count, relaxing);
    }
  }
}

}  // namespace

void Sweeps::set_carriages(Span<CarriageAnswer> carriages, Span<DeviceMount> mounts) {
  carriages_.resize(carriages.size());
  carriages_.write(carriages.data(), carriages.size());
  mounts_.resize(mounts.size());
  mounts_.write(mounts.data(), mounts.size());
}

void Sweeps::predict(const Parts& parts, const BodyJob& job) {
  const Bodies& bodies = parts.bodies;
  trial_.resize(bodies.slots() + parts.shapes.colours().count());
  bodies.rehearse(job, trial_);
  spread_rows(parts, trial_.items());
  wall_loads_.resize(bodies.named());
  duplicate(wall_loads_.data(), bodies.loads.data(), bodies.named() * sizeof(Row));
  if (job.kick > 0) move_walls(bodies, job.step);
}

void Sweeps::prepare(const Parts& parts, const HardJob& common, Span<Row> wall_mobilities) {
  const BodiesView bodies = parts.bodies.view();
  const CopiesView copies = copies_in(parts);
  const Buffer<Row> given(wall_mobilities);
  const Items<Row> walls = given.items();
  const auto of_one = [=] RIPRAP_KERNEL(Index body) {
    if (copies.is_wall(body)) return body < walls.size ? walls[body] : Row{};
    const Range own = copies.copies_of(body);
    return bodies.lane(body).mobility(bodies.facts(body), own.end > own.begin ? own.end - own.begin : 1,
                                      bodies.conversion.units());
  };
  const Buffer<Row> mobilities = tabulate<Row>(parts.bodies.slots(), of_one, parts.shapes.colours().count());
  spread_rows(parts, mobilities.items());
  HardJob job = job_on(parts, common, trial_.data());
  job.mobilities = mobilities.data();
  const Index count = parts.shapes.lanes_by_seat().total;
  job.lanes.rolling != nullptr ? for_each(count, Preparing<true>{job}) : for_each(count, Preparing<false>{job});
}

SweepTally Sweeps::sweep(const Parts& parts, const HardJob& common, double step) {
  const HardJob job = job_on(parts, common, trial_.data());
  Sum<SweepTally> tally;
  job.lanes.rolling != nullptr ? relax_colours<true>(parts.shapes, job, tally)
                               : relax_colours<false>(parts.shapes, job, tally);

  const CopiesView copies = copies_in(parts);
  const Items<Row> trial = trial_.items();
  for_each(parts.shapes.colours().count(), [=] RIPRAP_KERNEL(Index first) {
    const Index body = copies.body_of(first);
    const Range own = copies.copies_of(body);
    if (copies.is_wall(body) || first != own.begin) return;
    Row sum;
    for (Index copy = own.begin; copy < own.end; ++copy) sum += trial[copies.row_of(copy)];
    trial[body] = divided_by(sum, static_cast<float>(own.end - own.begin));
    for (Index copy = own.begin; copy < own.end; ++copy) trial[copies.row_of(copy)] = trial[body];
  });
  if (mounts_.size() == 0) return tally.total();

  const Items<Row> wall_loads = wall_loads_.items();
  const float push = job.push;
  fold<Row>(
      parts.bodies.named(), [=] RIPRAP_KERNEL(Index body) { return copies.copies_of(body); },
      [=] RIPRAP_KERNEL(Index /*body*/, Index copy) {
        if (!copies.gathers(copy)) return Row{};
        const Row pushes = trial[copies.row_of(copy)];
        trial[copies.row_of(copy)] = {};
        return pushes;
      },
      [=] RIPRAP_KERNEL(Index body, const Row& pushes) { wall_loads[body] += divided_by(pushes, push); });
  move_walls(parts.bodies, step);
  return tally.total();
}

void Sweeps::move_walls(const Bodies& bodies, double step) {
  const Items<CarriageAnswer> carriages = carriages_.items();
  const Items<DeviceMount> mounts = mounts_.items();
  const Items<Row> wall_loads = wall_loads_.items();
  const Items<Row> trial = trial_.items();
  const Units units = bodies.units();
  for_each(mounts.size > 0 ? bodies.named() : 0, [=] RIPRAP_KERNEL(Index body) {
    Row motion;
    bool mounted = false;
    for (Index number = 0; number < carriages.size; ++number) {
      const CarriageAnswer& carriage = carriages[number];
      double force = 0;
      Vec3 linear;
      Vec3 angular;
      for (Index place = carriage.first_mount; place < carriage.end_mount; ++place) {
        const DeviceMount& mount = mounts[place];
        const Row& row = wall_loads[mount.body];
        force +=
            dot(cast<double>(row.linear), mount.linear) + units.length * dot(cast<double>(row.angular), mount.angular);
        if (mount.body != body) continue;
        mounted = true;
        linear += mount.linear;
        angular += mount.angular;
      }
      const double travel =
          step * clamped(carriage.free_speed + carriage.gain * units.force * force, -carriage.limit, carriage.limit);
      motion += {.linear = cast<float>((travel / units.length) * linear), .angular = cast<float>(travel * angular)};
    }
    if (mounted) trial[body] = motion;
  });
}

void Sweeps::advance(const Parts& parts, const HardJob& common, Sum<StepSums>& sums) {
  if (!common.rehearse) {
    duplicate(trial_.data(), parts.bodies.motions.data(), parts.bodies.slots() * sizeof(Row));
    spread_rows(parts, trial_.items());
  }
  const HardJob job = job_on(parts, common, trial_.data());
  const Index count = parts.shapes.lanes_by_seat().total;
  job.lanes.rolling != nullptr ? sums.add(count, Advancing<true>{job}) : sums.add(count, Advancing<false>{job});
}

void Sweeps::load(const Parts& parts, const HardJob& common, Sum<StepSums>& sums) {
  const HardJob job = job_on(parts, common, nullptr);
  const Items<Index> first_lanes = parts.shapes.lanes_by_seat().starts.items();
  const Pairs& pairs = parts.shapes.pairs();
  if (job.lanes.rolling != nullptr) {
    sums.add(pairs.seats(), LoadingHard<true>{job, first_lanes, pairs.view()});
  } else {
    sums.add(pairs.seats(), LoadingHard<false>{job, first_lanes, pairs.view()});
  }
}

std::vector<double> Sweeps::points_on_named(const Parts& parts) {
  const PairsView pairs = parts.shapes.pairs().view();
  const Items<Holding> holdings = parts.shapes.view().holdings;
  const Buffer<double> counts(parts.bodies.named());
  fold<double>(
      counts.size(), [=] RIPRAP_KERNEL(Index body) { return pairs.rows_of(body); },
      [=] RIPRAP_KERNEL(Index /*body*/, Index row) {
        const Holding& holding = holdings[pairs.sides[row] / 2];
        return static_cast<double>(holding.bearing);
      },
      Writing<double>{counts.items(), 0});
  return counts.all();
}

}  // namespace riprap::device
