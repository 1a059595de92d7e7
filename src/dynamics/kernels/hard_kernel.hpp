#pragma once

#include "dynamics/hard_law.hpp"
#include "dynamics/kernels.hpp"
#include "dynamics/kernels/lanes.hpp"

// No free body is in a pack twice, so a register of contacts relaxed at once is still Gauss and Seidel's method.

namespace riprap::RIPRAP_TARGET {

template <bool Rolling>
class HardKernel {
 public:
  explicit HardKernel(const HardJob& job) : job_(job) {}

  // Finds each contact's masses, and its aim from the bodies' present motion.
  [[gnu::flatten]] void prepare() const {
    for_lanes([&](const Lane& at) {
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
      take_aim(at, frame, motion_of(at.contacts.first + at.lane), motion_of(at.contacts.second + at.lane));
    });
  }

  [[gnu::flatten]] SweepTally sweep() const { return job_.judged ? sweep_all<true>() : sweep_all<false>(); }

  [[gnu::flatten]] void load_bodies() const {
    for_lanes([&](const Lane& at) {
      const ContactFrame<Floats> frame = at.frame();
      const Vector force = load(at.contacts.spring, at.lane) - load(at.hard.pressing + at.lane) * frame.normal;
      Vector couple{Floats(0.0), Floats(0.0), Floats(0.0)};
      if constexpr (Rolling) couple = load(at.rolling->spring, at.lane);
      add_rows(force, cross(frame.first_arm, force) + couple,
               [&](int i) { return job_.loads + at.contacts.first[at.lane + i]; });
      add_rows(-force, cross(force, frame.second_arm) - couple,
               [&](int i) { return job_.loads + at.contacts.second_row[at.lane + i]; });
    });
  }

  // Returns what the forces take out of the motions. Unless it only rehearses, it advances the contacts by them.
  [[gnu::flatten]] Losses<double> advance() const {
    Losses<Floats> losses{Floats(0.0), Floats(0.0)};
    for_lanes([&](const Lane& at) {
      const Twist<Floats> a = motion_of(at.contacts.first + at.lane);
      const Twist<Floats> b = motion_of(at.contacts.second + at.lane);
      ContactFrame<Floats> frame = at.frame();
      const Vector relative = frame.relative(a, b);
      const Vector mean = Floats(0.5) * (relative + load(at.hard.before, at.lane));
      losses.damping = losses.damping - load(at.hard.pressing + at.lane) * dot(mean, frame.normal);
      losses.friction = losses.friction + dot(load(at.contacts.spring, at.lane), mean);
      if constexpr (Rolling)
        losses.friction = losses.friction + dot(load(at.rolling->spring, at.lane), b.angular - a.angular);
      if (job_.rehearse) return;
      store(load(at.contacts.gap + at.lane) + dot(relative, frame.normal), at.contacts.gap + at.lane);
      frame.second_arm -= b.linear - a.linear;
      store(frame.second_arm, at.points.second_arm, at.lane);
      take_aim(at, frame, a, b);
    });
    return {total(losses.damping), total(losses.friction)};
  }

 private:
  using Vector = Vector3<Floats>;

  struct Lane {
    ContactPack& contacts;
    PointPack& points;
    HardPack& hard;
    RollingPack* rolling;
    int lane;

    [[nodiscard]] RIPRAP_INLINE ContactFrame<Floats> frame() const {
      return {load(contacts.normal, lane), load(points.first_arm, lane), load(points.second_arm, lane)};
    }
  };

  template <class Body>
  RIPRAP_INLINE void for_lanes(const Body& body) const {
    for (std::size_t i = 0; i < job_.lanes.count; i += float_width) {
      const std::size_t pack = i / pack_size;
      body(Lane{job_.lanes.contacts[pack], job_.lanes.points[pack], job_.lanes.hard[pack],
                Rolling ? job_.lanes.rolling + pack : nullptr, static_cast<int>(i % pack_size)});
    }
  }

  RIPRAP_INLINE Twist<Floats> motion_of(const std::uint32_t* rows) const {
    const Rows loaded = load_rows([&](int i) { return job_.motions + rows[i]; });
    return {loaded.linear, loaded.angular};
  }
  RIPRAP_INLINE Mobility<Floats> mobility_of(const std::uint32_t* bodies) const {
    const Rows loaded = load_rows([&](int i) { return job_.mobilities + bodies[i]; });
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
    store(aim_of(frame.normal, gap, before, rebound, -gap - sag, stir), at.hard.aim, at.lane);
  }

  template <bool Judged>
  RIPRAP_INLINE SweepTally sweep_all() const {
    const Floats push(job_.push);
    const Floats per_push(1 / job_.push);
    Floats change2(0.0);
    Floats scale2(0.0);
    for_lanes([&](const Lane& at) {
      const int lane = at.lane;
      const Twist<Floats> a = motion_of(at.contacts.first + lane);
      const Twist<Floats> b = motion_of(at.hard.second_source + lane);
      const ContactFrame<Floats> frame = at.frame();
      const ContactMass<Floats> mass{load(at.hard.normal_mass + lane), load(at.hard.shear_mass + lane),
                                     load(at.hard.rolling_mass + lane), load(at.hard.coupling, lane)};
      Floats pressing = load(at.hard.pressing + lane);
      Vector shear = load(at.contacts.spring, lane);
      const Vector change = push * relax(frame.normal, mass, load(at.contacts.friction + lane), per_push,
                                         frame.relative(a, b) - load(at.hard.aim, lane), pressing, shear);
      store(pressing, at.hard.pressing + lane);
      store(shear, at.contacts.spring, lane);

      const Mobility<Floats> first = load_mobility(at.hard.first, lane);
      const Mobility<Floats> second = load_mobility(at.hard.second, lane);
      Twist<Floats> to_a = first.under(-change, frame.first_arm);
      Twist<Floats> to_b = second.under(change, frame.second_arm);
      if constexpr (Rolling) {
        const Floats limit = load(at.rolling->friction + lane) * load(at.rolling->radius + lane) * pressing;
        const Vector turn = b.angular + load(at.hard.second_moves + lane) * to_b.angular - a.angular - to_a.angular;
        Vector torque = load(at.rolling->spring, lane);
        const Vector couple = push * relax_rolling(frame.normal, mass.rolling, limit, per_push, turn, torque);
        store(torque, at.rolling->spring, lane);
        to_a.angular -= first.turn(couple);
        to_b.angular += second.turn(couple);
        if constexpr (Judged) change2 = change2 + norm2(couple) / greater(mass.rolling, Floats(1e-20));
      }
      add_rows(to_a.linear, to_a.angular, [&](int i) { return job_.motions + at.contacts.first[lane + i]; });
      add_rows(to_b.linear, to_b.angular, [&](int i) { return job_.motions + at.contacts.second_row[lane + i]; });
      if constexpr (Judged) {
        // Round-off goes with the bodies' speed, so that is part of the scale.
        const Floats per_mass = if_positive(mass.normal, Floats(1.0) / greater(mass.normal, Floats(1e-20)));
        const Floats speed2 = norm2(a.linear) + norm2(b.linear) + norm2(a.angular) * norm2(frame.first_arm);
        change2 = change2 + per_mass * norm2(change);
        scale2 =
            scale2 + per_mass * (push * pressing) * (push * pressing) + if_positive(pressing, mass.normal * speed2);
      }
    });
    return {total(change2), total(scale2)};
  }

  const HardJob job_;
};

template <class Use>
RIPRAP_INLINE auto with_kernel(const HardJob& job, const Use& use) {
  return job.lanes.rolling != nullptr ? use(HardKernel<true>(job)) : use(HardKernel<false>(job));
}

}  // namespace riprap::RIPRAP_TARGET
