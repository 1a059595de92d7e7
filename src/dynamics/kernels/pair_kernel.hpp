#pragma once

#include "dynamics/kernels.hpp"
#include "dynamics/kernels/rows.hpp"
#include "dynamics/patch.hpp"

// A lane is a pair of bodies with all its points, so the bodies are read and loaded once however many points there are.
// Arms and normals are frozen between refreshes, and gaps advance by the bodies' motion in the step.

namespace riprap::RIPRAP_TARGET {

template <int Size>
RIPRAP_INLINE void share_patch(const PairJob& job, bool hertz, std::size_t first) {
  PointPack* points = job.points + first / pack_size * Size;
  const LinkPack* links = job.links + first / pack_size * links_among(Size);
  const int lane = static_cast<int>(first % pack_size);
  Landscape<Floats, Size> landscape;
  RIPRAP_UNROLL for (int i = 0; i < Size; ++i) landscape.overlap[i] = greater(-load(points[i].gap + lane), Floats(0.0));
  landscape.share_out(
      hertz, [&](int i, int j) { return load(links[link_of(i, j)].ridge + lane); },
      [&](int i, int j) { return load(links[link_of(i, j)].fading + lane); },
      [&](int i, Floats share) { store(root(share), points[i].root_share + lane); });
}

template <int Size>
[[gnu::flatten]] void share_patches(const PairJob& job, bool hertz, std::size_t start, std::size_t end) {
  for (std::size_t first = start; first < end; first += float_width) share_patch<Size>(job, hertz, first);
}

template <bool Hertz, bool Rolling>
class PairKernel {
 public:
  RIPRAP_INLINE PairKernel(const ContactJob& job, const PairJob& pairs) : job_(job), pairs_(pairs) {}

  // Each pass is short enough for the processor to overlap one register of points with the next.
  Losses<double> run() {
    Moved moved[batch];
    Closed closed[batch];
    moved_ = moved;
    closed_ = closed;
    const std::size_t packs = batch / pairs_.size;
    for (start_ = 0; start_ < pairs_.count; start_ += packs * pack_size) {
      end_ = pairs_.count < start_ + packs * pack_size ? pairs_.count : start_ + packs * pack_size;
      move();
      share();
      stiffen();
      press();
      apply();
    }
    return conclude(job_.virial);
  }

  // All passes for one register, of a job of this size.
  template <int Size>
  RIPRAP_INLINE Opposed one(std::uint32_t place) {
    const std::size_t pack = place / pack_size;
    Moved moved;
    Closed closed[Size];
    const Lane at{pairs_.pairs[pack],
                  pairs_.points + pack * Size,
                  Rolling ? pairs_.rolling + pack * Size : nullptr,
                  moved,
                  closed,
                  static_cast<int>(place % pack_size)};
    move(at);
    if constexpr (Size > 1) share_patch<Size>(pairs_, Hertz, place);
    stiffen(at);
    press(at, losses_);
    return loads_of(at);
  }

  RIPRAP_INLINE Losses<double> conclude(Tensor* virial) const {
    add_totals(virial_, virial);
    return {total(losses_.damping), total(losses_.friction)};
  }

 private:
  static constexpr std::size_t batch = 16;  // packs of points

  // What one pass leaves for the next.
  struct alignas(64) Moved {
    VectorPack<float> shift;  // of the second body over the first, at the first's centre
    VectorPack<float> turn;
    VectorPack<float> mean_turn;
    VectorPack<float> force;  // on the first body
    VectorPack<float> torque;
  };
  struct alignas(64) Closed {
    float earlier_gap[pack_size];
    float root_stiffness[pack_size];
  };
  struct Lane {
    PairPack& pair;
    PointPack* points;
    RollingPack* rolling;
    Moved& moved;
    Closed* closed;
    int lane;
  };

  template <class Body>
  RIPRAP_INLINE void for_lanes(const Body& body) {
    for (std::size_t i = start_; i < end_; i += float_width) {
      const std::size_t pack = i / pack_size;
      const std::size_t place = (i - start_) / pack_size;
      body(Lane{pairs_.pairs[pack], pairs_.points + pack * pairs_.size,
                Rolling ? pairs_.rolling + pack * pairs_.size : nullptr, moved_[place], closed_ + place * pairs_.size,
                static_cast<int>(i % pack_size)});
    }
  }

  [[gnu::flatten]] void move() {
    for_lanes([&](const Lane& at) { move(at); });
  }
  [[gnu::flatten]] void stiffen() {
    for_lanes([&](const Lane& at) { stiffen(at); });
  }
  [[gnu::flatten]] void press() {
    Losses<Floats> losses = losses_;
    for_lanes([&](const Lane& at) { press(at, losses); });
    losses_ = losses;
  }
  [[gnu::flatten]] void apply() {
    for_lanes([&](const Lane& at) {
      add_opposed(loads_of(at), rows_at(job_.loads, at.pair.first + at.lane),
                  rows_at(job_.loads, at.pair.second_row + at.lane));
    });
  }

  RIPRAP_INLINE void move(const Lane& at) const {
    const int lane = at.lane;
    const Rows a = load_rows(rows_at(job_.motions, at.pair.first + lane));
    const Rows b = load_rows(rows_at(job_.motions, at.pair.second + lane));
    const Vector offset = load(at.pair.offset, lane);
    Vector parting = b.linear - a.linear;
    if (job_.periodic) parting += strain_.of(offset);
    // Both arms still end at one point, so angular momentum is kept and a pair that turns as one does not slip.
    store(offset + parting, at.pair.offset, lane);
    const Vector shift = parting - cross(b.angular, offset + Floats(0.5) * parting);
    const Vector turn = b.angular - a.angular;
    if (lane == 0)
      ask_for_bytes(pairs_.links + (&at.pair - pairs_.pairs) * links_among(pairs_.size),
                    links_among(pairs_.size) * sizeof(LinkPack));
    store(shift, at.moved.shift, spot(lane));
    store(turn, at.moved.turn, spot(lane));
    store(Floats(0.5) * (a.angular + b.angular), at.moved.mean_turn, spot(lane));
    for (int i = 0; i < pairs_.size; ++i) {
      PointPack& point = at.points[i];
      const Floats gap = load(point.gap + lane);
      store(gap, at.closed[i].earlier_gap + spot(lane));
      store(gap + dot(shift + cross(turn, load(point.arm, lane)), load(point.normal, lane)), point.gap + lane);
    }
  }

  void share() const {
    if (pairs_.size == 2) share_patches<2>(pairs_, Hertz, start_, end_);
    if (pairs_.size == 3) share_patches<3>(pairs_, Hertz, start_, end_);
    if (pairs_.size == 4) share_patches<4>(pairs_, Hertz, start_, end_);
    if (pairs_.size == 6) share_patches<6>(pairs_, Hertz, start_, end_);
    if (pairs_.size == most_points) share_patches<most_points>(pairs_, Hertz, start_, end_);
  }

  RIPRAP_INLINE void stiffen(const Lane& at) const {
    for (int i = 0; i < pairs_.size; ++i) {
      store(root_stiffness_at(Hertz, load(at.pair.stiffness + at.lane), load(at.points[i].root_share + at.lane),
                              load(at.points[i].gap + at.lane)),
            at.closed[i].root_stiffness + spot(at.lane));
    }
  }

  RIPRAP_INLINE void press(const Lane& at, Losses<Floats>& losses) const {
    const std::size_t packs = batch / pairs_.size;
    const int lane = at.lane;
    const LawCoefficients<Floats> law{load(at.pair.stiffness + lane), load(at.pair.damping + lane),
                                      load(at.pair.shear + lane), load(at.pair.friction + lane)};
    Vector sum{Floats(0.0), Floats(0.0), Floats(0.0)};
    Vector torque = sum;
    // The next batch comes from memory during the pass that reads least.
    const bool fetches = lane == 0 && (&at.pair - pairs_.pairs + packs) * pack_size < pairs_.count;
    if (fetches) ask_for_bytes(&at.pair + packs, sizeof(PairPack));
    for (int i = 0; i < pairs_.size; ++i) {
      if (fetches) ask_for_bytes(at.points + packs * pairs_.size + i, sizeof(PointPack));
      PointPack& point = at.points[i];
      const Vector normal = load(point.normal, lane);
      const Vector turn = load(at.moved.turn, spot(lane));
      const Vector relative = load(at.moved.shift, spot(lane)) + cross(turn, load(point.arm, lane));
      const Floats twist = dot(load(at.moved.mean_turn, spot(lane)), normal);
      Vector spring = twisted(load(point.spring, lane), normal, twist);
      const ContactMotion<Floats> motion{load(point.gap + lane), load(at.closed[i].earlier_gap + spot(lane)),
                                         relative - dot(relative, normal) * normal, Floats(job_.per_step)};
      const ContactForce<Floats> force = force_from(load(at.closed[i].root_stiffness + spot(lane)), law,
                                                    load(point.root_share + lane), motion, spring, losses);
      store(spring, point.spring, lane);
      const Vector push = force.shear - force.normal * normal;
      sum += push;
      torque += cross(load(point.arm, lane), push);
      if constexpr (Rolling) {
        RollingPack& rolling = at.rolling[i];
        spring = twisted(load(rolling.spring, lane), normal, twist);
        torque += rolling_torque(force, load(rolling.friction + lane), load(rolling.radius + lane), normal, turn,
                                 spring, losses);
        store(spring, rolling.spring, lane);
      }
    }
    store(sum, at.moved.force, spot(lane));
    store(torque, at.moved.torque, spot(lane));
  }

  RIPRAP_INLINE Opposed loads_of(const Lane& at) {
    const Vector force = load(at.moved.force, spot(at.lane));
    const Vector torque = load(at.moved.torque, spot(at.lane));
    const Vector offset = load(at.pair.offset, at.lane);
    if (job_.periodic) virial_.add_contact(force, offset);
    return {force, torque, torque - cross(offset, force)};
  }

  const ContactJob job_;
  const PairJob pairs_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  Moved* moved_ = nullptr;  // of the batch
  Closed* closed_ = nullptr;
  const Components<Floats> strain_ = in_every_lane<Floats>(job_.strain);
  Components<Floats> virial_ = in_every_lane<Floats>({});
  Losses<Floats> losses_{Floats(0.0), Floats(0.0)};
};

}  // namespace riprap::RIPRAP_TARGET
