#pragma once

#include "dynamics/kernels.hpp"
#include "dynamics/kernels/rows.hpp"
#include "dynamics/rigid_motion.hpp"

namespace riprap::RIPRAP_TARGET {

// A pack's rows, transposed: loads on the way in and motions on the way out.
struct alignas(64) Columns {
  VectorPack<float> linear;
  VectorPack<float> angular;
};

RIPRAP_INLINE Vector3<Doubles> load_widened(const VectorPack<float>& pack, int lane) {
  return {load_widened(pack.x + lane), load_widened(pack.y + lane), load_widened(pack.z + lane)};
}

RIPRAP_INLINE void store_narrowed(const Vector3<Doubles>& value, VectorPack<float>& pack, int lane) {
  store_narrowed(value.x, pack.x + lane);
  store_narrowed(value.y, pack.y + lane);
  store_narrowed(value.z, pack.z + lane);
}

RIPRAP_INLINE Vector3<Doubles> spread(const Vec3& value) {
  return {Doubles(value.x), Doubles(value.y), Doubles(value.z)};
}

// One leapfrog step for the bodies of a tile.
template <bool Round, bool Dragged>
class BodyKernel {
 public:
  RIPRAP_INLINE explicit BodyKernel(const BodyJob& job) : job_(job), per_length_(1 / job.length_unit) {}

  [[gnu::flatten]] BodyTally run() {
    for (std::size_t first = 0; first < job_.count; first += pack_size) {
      BodyPack& pack = job_.packs[first / pack_size];
      const int count = job_.count - first < pack_size ? static_cast<int>(job_.count - first) : pack_size;
      if (first + ahead < job_.count) prefetch(first + ahead);
      Columns columns;
      for (int lane = 0; lane < count; lane += float_width) {
        Row* loads = job_.loads + first + lane;
        const Rows rows = load_rows([&](int i) { return loads + i; });
        store(rows.linear, columns.linear, lane);
        store(rows.angular, columns.angular, lane);
        for (int i = 0; i < float_width && !job_.keep_loads; ++i) loads[i] = Row{};
      }
      for (int lane = 0; lane < (count + float_width - 1) / float_width * float_width; lane += double_width) {
        translate(pack, columns, lane);
        turn(pack, columns, lane);
      }
      for (int lane = 0; lane < count; lane += float_width) {
        Row* motions = job_.motions + first + lane;
        store_rows({load(columns.linear, lane), load(pack.radius + lane), load(columns.angular, lane)},
                   [&](int i) { return motions + i; });
      }
    }
    return tally();
  }

#ifdef RIPRAP_DEVICE
  // Takes a body's load, and returns its motion.
  RIPRAP_INLINE Row one(std::uint32_t body, const Row& load) {
    BodyPack& pack = job_.packs[body / pack_size];
    const auto lane = static_cast<int>(body % pack_size);
    Columns columns;
    columns.linear.set(0, load.linear);
    columns.angular.set(0, load.angular);
    translate(pack, columns, lane);
    turn(pack, columns, lane);
    return {columns.linear.get(0), pack.radius[lane], columns.angular.get(0)};
  }
#endif

  // (v + r ω)² is at most twice the sum of the squares. A speed that is not a number shows in the sum alone.
  [[nodiscard]] RIPRAP_INLINE BodyTally tally() const {
    return {(Round ? 1 : 2) * largest(fastest2_) + 0 * total(all_speeds2_), total(drag_loss_)};
  }

 private:
  // The processor's own guess lags far behind on records that are read in no order.
  static constexpr std::size_t ahead = pack_size;

  RIPRAP_INLINE void prefetch(std::size_t first) const {
    constexpr std::size_t used = sizeof(BodyPack) - (Round ? sizeof(double) * 2 * pack_size : 0);
    ask_for_bytes(job_.packs + first / pack_size, used);
    ask_for_bytes(job_.loads + first, pack_size * sizeof(Row));
    ask_for_bytes(job_.motions + first, pack_size * sizeof(Row));
  }

  // The part of the excess velocity that drag takes away, by the trapezium rule.
  [[nodiscard]] RIPRAP_INLINE Doubles taken_by(double rate) const {
    return Doubles(rate * job_.kick / (1 + rate * job_.kick / 2));
  }

  RIPRAP_INLINE void translate(BodyPack& pack, Columns& columns, int lane) {
    const Doubles inverse_mass = load(pack.inverse_mass + lane);
    const Vector3<Doubles> position = load(pack.position, lane);
    const Vector3<Doubles> before = load(pack.velocity, lane);
    Vector3<Doubles> velocity =
        before + load_widened(pack.lightness + lane) * spread(job_.kick * job_.gravity) +
        (inverse_mass * Doubles(job_.kick * job_.force_unit)) * load_widened(columns.linear, spot(lane));
    if constexpr (Dragged) {
      const Vector3<Doubles> flow = times(spread(job_.drag.strain_rate), position - spread(job_.drag.centre));
      const Vector3<Doubles> taken =
          if_positive(inverse_mass, taken_by(job_.drag.rate)) * (Doubles(0.5) * (before + velocity) - flow);
      velocity -= taken;
      drag_loss_ = drag_loss_ + if_positive(inverse_mass, Doubles(0.5) / inverse_mass) * dot(taken, before + velocity);
    }
    store_narrowed(Doubles(job_.step * per_length_) * velocity, columns.linear, spot(lane));
    if (job_.rehearse) return;
    store(velocity, pack.velocity, lane);
    Vector3<Doubles> shift = Doubles(job_.step) * velocity;
    if (job_.periodic) shift += in_every_lane<Doubles>(job_.strain).of(position);
    store(position + shift, pack.position, lane);
    speed2_ = norm2(velocity);
  }

  RIPRAP_INLINE void turn(BodyPack& pack, Columns& columns, int lane) {
    const Doubles turns = load_widened(pack.turns + lane);
    const Vector3<Doubles> before = load(pack.momentum, lane);
    Vector3<Doubles> momentum = before + (turns * Doubles(job_.kick * job_.force_unit * job_.length_unit)) *
                                             load_widened(columns.angular, spot(lane));
    Vector3<Doubles> taken;
    if constexpr (Dragged) {
      taken = (Doubles(0.5) * turns * taken_by(job_.drag.spin_rate)) * (before + momentum);
      momentum -= taken;
    }
    Quaternion<Doubles> orientation{load(pack.orientation_w + lane), load(pack.orientation_v, lane)};
    Vector3<Doubles> spin;
    if constexpr (Round) {
      spin = load(pack.inverse_inertia.x + lane) * momentum;
    } else {
      spin = spin_over_step(orientation, load(pack.inverse_inertia, lane), momentum, Doubles(job_.step));
      const Doubles radius = load_widened(pack.turning_radius + lane);
      speed2_ = speed2_ + radius * radius * norm2(spin);
    }
    if constexpr (Dragged) drag_loss_ = drag_loss_ + dot(taken, spin);
    const Vector3<Doubles> angle = Doubles(job_.step) * spin;
    store_narrowed(angle, columns.angular, spot(lane));
    if (job_.rehearse) return;
    orientation = turned(orientation, angle);
    store(momentum, pack.momentum, lane);
    store(orientation.w, pack.orientation_w + lane);
    store(orientation.v, pack.orientation_v, lane);
    fastest2_ = greater(fastest2_, speed2_);
    all_speeds2_ = all_speeds2_ + speed2_;
  }

  const BodyJob job_;
  const double per_length_;
  Doubles speed2_{0.0};
  Doubles fastest2_{0.0};
  Doubles all_speeds2_{0.0};
  Doubles drag_loss_{0.0};
};

}  // namespace riprap::RIPRAP_TARGET
