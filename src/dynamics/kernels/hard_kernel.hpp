#pragma once

#include "dynamics/hard_law.hpp"
#include "dynamics/kernels.hpp"
#include "dynamics/kernels/rows.hpp"

// No free body is in a group twice, so relaxing its contacts at once is still Gauss and Seidel's method. It is done in
// short passes, in which the processor overlaps one register of contacts with the next.

namespace riprap::RIPRAP_TARGET {

template <bool Rolling>
class HardKernel {
 public:
  struct Lane {
    ContactPack& contacts;
    HardPack& hard;
    RollingPack* rolling;
    int lane;
    int place;  // of the register in its group

    [[nodiscard]] RIPRAP_INLINE ContactFrame<Floats> frame() const {
      return {load(contacts.normal, lane), load(hard.first_arm, lane), load(hard.second_arm, lane)};
    }
  };

  struct Tally {
    Floats change2{0.0};
    Floats scale2{0.0};
  };

  RIPRAP_INLINE explicit HardKernel(const HardJob& job) : job_(job) {}

  [[gnu::flatten]] void prepare() const {
    for_lanes([&](const Lane& at) { prepare(at); });
  }

  [[gnu::flatten]] SweepTally sweep() const {
    Tally tally;
    Passing all[colour_size / float_width];
    const std::size_t groups = (job_.lanes.count + colour_size - 1) / colour_size;
    for (std::size_t turn = 0; turn < groups; ++turn) {
      const std::size_t group = job_.backward ? groups - 1 - turn : turn;
      for_group(group, [&](const Lane& at) { measure(at, all[at.place]); });
      for_group(group, [&](const Lane& at) { relax_force(at, all[at.place]); });
      if constexpr (Rolling) for_group(group, [&](const Lane& at) { relax_torque(at, all[at.place]); });
      if (job_.judged) for_group(group, [&](const Lane& at) { judge(at, all[at.place], tally); });
      for_group(group, [&](const Lane& at) { pass_on(at, all[at.place]); });
    }
    return {total(tally.change2), total(tally.scale2)};
  }

  [[gnu::flatten]] void load_bodies() const {
    Components<Floats> virial = in_every_lane<Floats>({});
    for_lanes([&](const Lane& at) {
      add_opposed(loads_of(at, virial), rows_at(job_.loads, at.contacts.first + at.lane),
                  rows_at(job_.loads, at.contacts.second_row + at.lane));
    });
    add_totals(virial, job_.lanes.virial);
  }

  [[gnu::flatten]] Losses<double> advance() const {
    Losses<Floats> losses{Floats(0.0), Floats(0.0)};
    for_lanes([&](const Lane& at) { advance(at, losses); });
    return {total(losses.damping), total(losses.friction)};
  }

  // The same four, for one register.

  [[nodiscard]] RIPRAP_INLINE Lane lane_at(std::size_t slot, int place = 0) const {
    const std::size_t pack = slot / pack_size;
    return {job_.lanes.contacts[pack], job_.lanes.hard[pack], Rolling ? job_.lanes.rolling + pack : nullptr,
            static_cast<int>(slot % pack_size), place};
  }

  // Finds each contact's masses, and its aim from the bodies' present motion.
  RIPRAP_INLINE void prepare(const Lane& at) const {
    const Mobility<Floats> a = mobility_of(at.contacts.first + at.lane);
    const Mobility<Floats> b = mobility_of(at.contacts.second + at.lane);
    const ContactFrame<Floats> frame = at.frame();
    const ContactMass<Floats> mass = contact_mass(frame, a, b);
    store(mass.normal, at.hard.normal_mass + at.lane);
    store(mass.shear, at.hard.shear_mass + at.lane);
    store(mass.rolling, at.hard.rolling_mass + at.lane);
    store(mass.coupling, at.hard.coupling, at.lane);
    store_mobility(a, at.hard.first, at.lane);
    // A wall keeps its motion through a sweep, and its stand-in gathers the pushes themselves.
    const Floats moves = load(at.hard.second_moves + at.lane);
    const Floats feels = load(at.hard.second_feels + at.lane);
    store_mobility({moves * b.linear + feels, moves * b.diagonal + Vector{feels, feels, feels}, moves * b.across},
                   at.hard.second, at.lane);
    take_aim(at, frame, motion_of(at.contacts.first + at.lane), second_motion(at, at.contacts.second));
  }

  RIPRAP_INLINE void sweep(const Lane& at, Tally& tally) const {
    Passing passing;
    measure(at, passing);
    relax_force(at, passing);
    if constexpr (Rolling) relax_torque(at, passing);
    if (job_.judged) judge(at, passing, tally);
    pass_on(at, passing);
  }

  RIPRAP_INLINE Opposed loads_of(const Lane& at, Components<Floats>& virial) const {
    const ContactFrame<Floats> frame = at.frame();
    const Vector force = load(at.contacts.spring, at.lane) - load(at.hard.pressing + at.lane) * frame.normal;
    Vector couple{Floats(0.0), Floats(0.0), Floats(0.0)};
    if constexpr (Rolling) couple = load(at.rolling->spring, at.lane);
    if (job_.lanes.periodic) virial.add_contact(force, frame.first_arm - frame.second_arm);
    return {force, cross(frame.first_arm, force) + couple, cross(frame.second_arm, force) + couple};
  }

  // Adds up what the forces take out of the motions. Unless it only rehearses, it advances the contacts by them.
  RIPRAP_INLINE void advance(const Lane& at, Losses<Floats>& losses) const {
    const Twist<Floats> a = motion_of(at.contacts.first + at.lane);
    const Twist<Floats> b = second_motion(at, at.contacts.second);
    ContactFrame<Floats> frame = at.frame();
    const Vector relative = frame.relative(a, b);
    const Vector mean = Floats(0.5) * (relative + load(at.hard.before, at.lane));
    losses.damping = losses.damping - load(at.hard.pressing + at.lane) * dot(mean, frame.normal);
    losses.friction = losses.friction + dot(load(at.contacts.spring, at.lane), mean);
    if constexpr (Rolling)
      losses.friction = losses.friction + dot(load(at.rolling->spring, at.lane), b.angular - a.angular);
    if (job_.rehearse) return;
    carry(at, frame, b.linear - a.linear, dot(relative, frame.normal));
    take_aim(at, frame, a, b);
  }

 private:
  // What one pass of a sweep leaves for the next, in its first lanes.
  struct alignas(64) Passing {
    VectorPack<float> miss;
    VectorPack<float> turn;
    VectorPack<float> change;  // of the force on the second body, times the push
    VectorPack<float> couple;
  };

  // The registers of a group that have any contact.
  template <class Body>
  RIPRAP_INLINE void for_group(std::size_t group, const Body& body) const {
    constexpr std::uint64_t register_bits = (std::uint64_t{1} << static_cast<unsigned>(float_width)) - 1;
    std::uint64_t left = job_.lanes.taken[group];
    for (int place = 0; left != 0; ++place, left >>= static_cast<unsigned>(float_width)) {
      if ((left & register_bits) == 0) continue;
      body(lane_at(group * colour_size + static_cast<std::size_t>(place) * float_width, place));
    }
  }

  template <class Body>
  RIPRAP_INLINE void for_lanes(const Body& body) const {
    for (std::size_t group = 0; group * colour_size < job_.lanes.count; ++group) for_group(group, body);
  }

  RIPRAP_INLINE Twist<Floats> motion_of(const std::uint32_t* rows) const {
    const Rows loaded = load_rows(rows_at(job_.motions, rows));
    return {loaded.linear, loaded.angular};
  }
  // With what the straining of periodic space adds to it, as seen from the first body.
  RIPRAP_INLINE Twist<Floats> second_motion(const Lane& at, const std::uint32_t* rows) const {
    Twist<Floats> motion = motion_of(rows + at.lane);
    if (job_.lanes.periodic) motion.linear += strain_.of(at.frame().first_arm - at.frame().second_arm);
    return motion;
  }
  RIPRAP_INLINE Mobility<Floats> mobility_of(const std::uint32_t* bodies) const {
    const Rows loaded = load_rows(rows_at(job_.mobilities, bodies));
    return {loaded.radius, loaded.linear, loaded.angular};
  }
  static RIPRAP_INLINE void store_mobility(const Mobility<Floats>& mobility, MobilityPack& pack, int lane) {
    store(mobility.linear, pack.linear + lane);
    store(mobility.diagonal, pack.diagonal, lane);
    store(mobility.across, pack.across, lane);
  }
  static RIPRAP_INLINE Mobility<Floats> load_mobility(const MobilityPack& pack, int lane) {
    return {load(pack.linear + lane), load(pack.diagonal, lane), load(pack.across, lane)};
  }

  // Both arms still end at one point. Spheres spin without ever being refreshed for it, so their point must also stay
  // on the line of their centres.
  static RIPRAP_INLINE void carry(const Lane& at, ContactFrame<Floats>& frame, const Vector& shift, Floats opening) {
    const Vector offset = frame.first_arm - frame.second_arm + shift;
    const Vector along = offset / greater(norm(offset), Floats(1e-10));
    const Vector tilt = load(at.hard.round + at.lane) * (along - frame.normal);
    frame.first_arm += dot(frame.first_arm, frame.normal) * tilt;
    frame.second_arm = frame.first_arm - offset;
    frame.normal += tilt;
    store(load(at.contacts.gap + at.lane) + opening + Floats(0.5) * dot(shift, tilt), at.contacts.gap + at.lane);
    store(frame.normal, at.contacts.normal, at.lane);
    store(frame.first_arm, at.hard.first_arm, at.lane);
    store(frame.second_arm, at.hard.second_arm, at.lane);
    store(frame.tangential(load(at.contacts.spring, at.lane)), at.contacts.spring, at.lane);
  }

  RIPRAP_INLINE void take_aim(const Lane& at, const ContactFrame<Floats>& frame, const Twist<Floats>& a,
                              const Twist<Floats>& b) const {
    const Vector before = frame.relative(a, b);
    const Floats gap = load(at.contacts.gap + at.lane);
    // Sweeps that stop short act as a spring. Its overlap is not to be worked off, nor its vibration taken for impacts.
    const Floats sag = Floats(job_.give) * load(at.hard.pressing + at.lane) /
                       greater(load(at.hard.normal_mass + at.lane), Floats(1e-20));
    const Floats bounce = Floats(job_.bounce) - if_positive(sag, Floats(job_.bounce));
    const Floats stir = root(norm2(frame.tangential(before)) + norm2(frame.first_arm) * norm2(b.angular - a.angular));
    const Rebound<Floats> rebound{bounce * load(at.hard.restitution + at.lane),
                                  bounce * load(at.hard.tangential_restitution + at.lane)};
    store(before, at.hard.before, at.lane);
    store(aim_of(frame.normal, gap, before, rebound, -gap - sag,
                 greater(stir, Floats(job_.push_out / climb_rate) * (-gap - sag))),
          at.hard.aim, at.lane);
  }

  RIPRAP_INLINE void measure(const Lane& at, Passing& passing) const {
    const Twist<Floats> a = motion_of(at.contacts.first + at.lane);
    const Twist<Floats> b = second_motion(at, at.hard.second_source);
    store(at.frame().relative(a, b) - load(at.hard.aim, at.lane), passing.miss, 0);
    if constexpr (Rolling) store(b.angular - a.angular, passing.turn, 0);
  }

  RIPRAP_INLINE void relax_force(const Lane& at, Passing& passing) const {
    const int lane = at.lane;
    const ContactMass<Floats> mass{load(at.hard.normal_mass + lane), load(at.hard.shear_mass + lane), Floats(0.0),
                                   load(at.hard.coupling, lane)};
    Floats pressing = load(at.hard.pressing + lane);
    Vector shear = load(at.contacts.spring, lane);
    store(Floats(job_.push) * relax(load(at.contacts.normal, lane), mass, load(at.contacts.friction + lane),
                                    Floats(per_push_), load(passing.miss, 0), pressing, shear),
          passing.change, 0);
    store(pressing, at.hard.pressing + lane);
    store(shear, at.contacts.spring, lane);
  }

  RIPRAP_INLINE void relax_torque(const Lane& at, Passing& passing) const {
    const int lane = at.lane;
    const ContactFrame<Floats> frame = at.frame();
    const Vector turn =
        load(passing.turn, 0) +
        load_mobility(at.hard.first, lane).under(load(passing.change, 0), frame.first_arm).angular +
        load(at.hard.second_moves + lane) *
            load_mobility(at.hard.second, lane).under(load(passing.change, 0), frame.second_arm).angular;
    const Floats limit =
        load(at.rolling->friction + lane) * load(at.rolling->radius + lane) * load(at.hard.pressing + lane);
    Vector torque = load(at.rolling->spring, lane);
    store(Floats(job_.push) *
              relax_rolling(frame.normal, load(at.hard.rolling_mass + lane), limit, Floats(per_push_), turn, torque),
          passing.couple, 0);
    store(torque, at.rolling->spring, lane);
  }

  RIPRAP_INLINE void judge(const Lane& at, const Passing& passing, Tally& tally) const {
    const auto inverse = [](Floats mass) { return if_positive(mass, Floats(1.0) / greater(mass, Floats(1e-20))); };
    const Floats mass = load(at.hard.normal_mass + at.lane);
    const Floats pushed = Floats(job_.push) * load(at.hard.pressing + at.lane);
    tally.change2 = tally.change2 + inverse(mass) * norm2(load(passing.change, 0));
    if constexpr (Rolling)
      tally.change2 = tally.change2 + inverse(load(at.hard.rolling_mass + at.lane)) * norm2(load(passing.couple, 0));
    // Round-off goes with the bodies' speed, so that is part of the scale.
    const Twist<Floats> a = motion_of(at.contacts.first + at.lane);
    const Floats speed2 = norm2(a.linear) + norm2(a.angular) * norm2(at.frame().first_arm) +
                          norm2(motion_of(at.hard.second_source + at.lane).linear);
    tally.scale2 = tally.scale2 + inverse(mass) * pushed * pushed + if_positive(pushed, mass * speed2);
  }

  RIPRAP_INLINE void pass_on(const Lane& at, const Passing& passing) const {
    const auto give = [&](const MobilityPack& pack, const Vector& arm, Floats sign, const std::uint32_t* rows) {
      const Mobility<Floats> mobility = load_mobility(pack, at.lane);
      Vector torque = cross(arm, load(passing.change, 0));
      if constexpr (Rolling) torque += load(passing.couple, 0);
      add_rows((sign * mobility.linear) * load(passing.change, 0), sign * mobility.turn(torque),
               rows_at(job_.motions, rows + at.lane));
    };
    give(at.hard.first, at.frame().first_arm, Floats(-1.0), at.contacts.first);
    give(at.hard.second, at.frame().second_arm, Floats(1.0), at.contacts.second_row);
  }

  const HardJob job_;
  const Components<Floats> strain_ = in_every_lane<Floats>(job_.lanes.strain);
  const float per_push_ = 1 / job_.push;
};

}  // namespace riprap::RIPRAP_TARGET
