#pragma once

#include "dynamics/facts.hpp"
#include "dynamics/kernels.hpp"

namespace riprap {

// A body's motion at the world's present time.
struct PresentMotion {
  Vec3 velocity;
  Vec3 spin;
  double mass = 0;
  double ballast = 0;
  double kinetic_energy = 0;
};

// One body of a pack, which may be constant.
template <class Pack>
struct BodyLane {
  Pack& pack;
  std::uint32_t lane;

  [[nodiscard]] RIPRAP_INLINE Vec3 position() const { return pack.position.get(lane); }
  [[nodiscard]] RIPRAP_INLINE Quat orientation() const {
    return {pack.orientation_w[lane], pack.orientation_v.get(lane)};
  }
  [[nodiscard]] RIPRAP_INLINE double ballast() const { return 1.0 / pack.lightness[lane]; }
  [[nodiscard]] RIPRAP_INLINE float turning_radius() const { return pack.turning_radius[lane]; }
  // Its own; zero where no torque acts.
  [[nodiscard]] RIPRAP_INLINE Vec3 inverse_inertia() const {
    return pack.turns[lane] > 0 ? pack.inverse_inertia.get(lane) / pack.lightness[lane] : Vec3{};
  }
  // Multiplies a vector in world axes by a tensor that is diagonal in the body's.
  [[nodiscard]] RIPRAP_PORTABLE Vec3 weighed(const Vec3& principal, const Vec3& vector) const {
    if (principal.x == principal.y && principal.x == principal.z) return principal.x * vector;
    return rotate(orientation(), times(principal, rotate(inverse(orientation()), vector)));
  }
  [[nodiscard]] RIPRAP_INLINE Vec3 spin() const {
    return weighed(pack.inverse_inertia.get(lane), pack.momentum.get(lane));
  }

  // The stored velocities lag by `kick`.
  [[nodiscard]] RIPRAP_PORTABLE PresentMotion present(const BodyFacts& facts, const Vec3& force, const Vec3& torque,
                                                      double kick, const BodyJob& job) const {
    Vec3 momentum = pack.momentum.get(lane);
    momentum += (pack.turns[lane] * kick) * (torque - job.drag.spin_rate * momentum);
    PresentMotion now{pack.velocity.get(lane), weighed(pack.inverse_inertia.get(lane), momentum)};
    if (facts.motion != Motion::free) return now;
    const Vec3 flow = times(job.drag.strain_rate, position() - job.drag.centre);
    now.mass = 1 / facts.inverse_mass;
    now.ballast = 1 / pack.inverse_mass[lane] - now.mass;
    const Vec3 acceleration = pack.inverse_mass[lane] * (now.mass * job.gravity + force);
    now.velocity += kick * (acceleration - job.drag.rate * (now.velocity - flow));
    now.kinetic_energy =
        (norm2(now.velocity) / pack.inverse_mass[lane] + pack.turns[lane] * dot(momentum, now.spin)) / 2;
    return now;
  }

  // How one of so many copies of it answers to hard contact, as a HardJob has it.
  [[nodiscard]] RIPRAP_PORTABLE Row mobility(const BodyFacts& facts, double copies, const Units& units) const {
    const double scale = copies * units.mass / (facts.inverse_mass > 0 ? ballast() : 1);
    const Vec3 moments = (scale * units.length * units.length) * inverse_inertia();
    const Mat3 axes = to_matrix(orientation());
    const Mat3 scaled{times(moments, axes.x), times(moments, axes.y), times(moments, axes.z)};
    return {cast<float>(Vec3{dot(scaled.x, axes.x), dot(scaled.y, axes.y), dot(scaled.z, axes.z)}),
            static_cast<float>(scale * facts.inverse_mass),
            cast<float>(Vec3{dot(scaled.y, axes.z), dot(scaled.z, axes.x), dot(scaled.x, axes.y)})};
  }

  // Moves its mark to where it is now, and adds the way to its odometer and its drift. Periodic space has strained by
  // `strain` since the last time, which alone has brought it `carried` nearer to its neighbours.
  template <class Mark>
  RIPRAP_INLINE void advance(Mark& mark, const Tensor& strain, double carried, float& odometer, Vec3f& drift) const {
    Vec3 shift = position() - mark.position;
    if (carried > 0) shift -= strain.of(mark.position);
    mark.position = position();
    double way = carried + norm(shift);
    if (const double radius = turning_radius(); radius > 0) {
      way += radius * small_angle(mark.orientation, orientation());
      mark.orientation = orientation();
    }
    // Rounded up, so that a crawl is never lost.
    odometer = static_cast<float>((odometer + way) * (1 + 0x1p-23));
    drift += cast<float>(shift);
  }

  RIPRAP_PORTABLE void set_lightness(const BodyFacts& facts, float lightness) const {
    if (lightness == pack.lightness[lane] || facts.inverse_mass == 0) return;
    const double change = static_cast<double>(lightness) / pack.lightness[lane];
    pack.lightness[lane] = lightness;
    pack.inverse_mass[lane] = facts.inverse_mass * lightness;
    pack.inverse_inertia.set(lane, change * pack.inverse_inertia.get(lane));
    // A body that grows heavier slows, so that it gains no energy.
    const double slowing = root(lesser(change, 1.0));
    pack.velocity.set(lane, slowing * pack.velocity.get(lane));
    pack.momentum.set(lane, (slowing / change) * pack.momentum.get(lane));
  }

  RIPRAP_PORTABLE void copy(const BodyPack& from, std::uint32_t source) const {
    pack.position.set(lane, from.position.get(source));
    pack.velocity.set(lane, from.velocity.get(source));
    pack.momentum.set(lane, from.momentum.get(source));
    pack.orientation_w[lane] = from.orientation_w[source];
    pack.orientation_v.set(lane, from.orientation_v.get(source));
    pack.inverse_mass[lane] = from.inverse_mass[source];
    pack.lightness[lane] = from.lightness[source];
    pack.turns[lane] = from.turns[source];
    pack.turning_radius[lane] = from.turning_radius[source];
    pack.radius[lane] = from.radius[source];
    pack.inverse_inertia.set(lane, from.inverse_inertia.get(source));
  }
};

// The time by which a body's stored velocities lag. Hard contacts' forces belong to the step that is over, so a body
// that has any is left as it is, and so is one that joints bear on.
RIPRAP_INLINE double lag_of(const BodyFacts& facts, const Row& load, const BodyJob& job) {
  const bool pressed = load.linear.x != 0 || load.linear.y != 0 || load.linear.z != 0;
  return facts.jointed || (job.keep_loads && pressed) ? 0 : job.kick;
}

}  // namespace riprap
