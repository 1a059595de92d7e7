#pragma once

#include "collision/kernels/field_lanes.hpp"
#include "collision/manifold.hpp"
#include "geometry/solid_view.hpp"

namespace riprap::RIPRAP_TARGET {

// The samples of one solid that may lie next to a point at which another comes within reach.
class NearSamples {
 public:
  struct Sample {
    Vec3f position;
    float gap;
  };

  static constexpr int most = 1024;
  // Too large for a GPU thread's stack. It need not be cleared.
  struct Room {
    static constexpr int size = most + 2 * SixteenPoints::size;

    RIPRAP_INLINE Room() {}  // NOLINT(modernize-use-equals-default)

    alignas(64) float x[size];
    alignas(64) float y[size];
    alignas(64) float z[size];
    alignas(64) float gap[size];
    union {
      Sample near[size];
    };
  };

  RIPRAP_PORTABLE NearSamples(const SampleView& samples, const SolidView& second, const Relative& relative, float reach,
                              Room& room)
      : rotation_{in_lanes(cast<float>(relative.rotation.x / relative.size)),
                  in_lanes(cast<float>(relative.rotation.y / relative.size)),
                  in_lanes(cast<float>(relative.rotation.z / relative.size))},
        shift_(in_lanes(cast<float>(relative.into({})))),
        x_(room.x),
        y_(room.y),
        z_(room.z),
        gap_(room.gap),
        near_(room.near),
        size_(static_cast<float>(relative.size)) {
    // How much lower than its nearest sample a minimum may be.
    const float cover = (second.field.sharp ? 1.1F : 0.6F) * samples.spacing;
    sift(samples, second.rough, reach + cover);
    measure(second.field, reach + cover);
    clearance_ = -static_cast<float>(largest(-ruled_out_)) - cover;
    for (int i = 0; i < count_; ++i) near_[i] = {{x_[i], y_[i], z_[i]}, gap_[i]};
  }

  [[nodiscard]] RIPRAP_INLINE const Sample* data() const { return near_; }
  [[nodiscard]] RIPRAP_INLINE int count() const { return count_; }
  // A lower bound on the gap away from these samples.
  [[nodiscard]] RIPRAP_INLINE float clearance() const { return clearance_; }

  // Calls visit(sample) for each that has no lower one within `beside`, or a gap under `close`.
  template <class Visit>
  RIPRAP_PORTABLE void for_each_start(float beside, float close, const Visit& visit) const {
    for (int first = 0; first < count_; first += float_width) {
      const Vector own = points_at(first);
      const Floats own_gap = load(gap_ + first);
      Floats beaten(0.0F);  // where positive
      for (int i = 0; i < count_; ++i) {
        beaten = greater(beaten, lesser(own_gap - Floats(gap_[i]),
                                        Floats(beside * beside) - norm2(own - in_lanes({x_[i], y_[i], z_[i]}))));
      }
      const Floats past_end = lane_numbers() + Floats(static_cast<float>(first + 1 - count_));
      float lanes[float_width];
      const int starts =
          store_unless_positive(greater(past_end, lesser(beaten, own_gap - Floats(close))), lane_numbers(), lanes);
      for (int i = 0; i < starts; ++i) visit(near_[first + static_cast<int>(lanes[i])]);
    }
  }

 private:
  static RIPRAP_INLINE Vector points_of(const SixteenPoints& points, int lane) {
    return {load(points.x + lane), load(points.y + lane), load(points.z + lane)};
  }
  [[nodiscard]] RIPRAP_INLINE Vector points_at(int i) const { return {load(x_ + i), load(y_ + i), load(z_ + i)}; }
  [[nodiscard]] RIPRAP_INLINE Vector into(const Vector& p) const { return rotation_ * p + shift_; }

  RIPRAP_INLINE void rule_out(Floats bound, Floats beyond) {
    ruled_out_ =
        lesser(ruled_out_, bound + (Floats(SixteenPoints::blank) - if_positive(beyond, Floats(SixteenPoints::blank))));
  }
  // Appends the points whose gap may be within the limit.
  RIPRAP_INLINE void keep(const Vector& points, Floats gap, float limit) {
    const Floats beyond = gap - Floats(limit);
    rule_out(gap, beyond);
    store_unless_positive(beyond, points.x, x_ + count_);
    store_unless_positive(beyond, points.y, y_ + count_);
    store_unless_positive(beyond, points.z, z_ + count_);
    count_ += store_unless_positive(beyond, gap, gap_ + count_);
  }

  // Keeps what the rough field cannot put beyond the limit: first of the clusters, and then of their samples.
  RIPRAP_PORTABLE void sift(const SampleView& samples, const RoughView& rough, float limit) {
    constexpr int sixteen = SixteenPoints::size;
    const Floats error(size_ * RoughView::error);
    const auto gap_of = [&](const Vector& points) { return Floats(size_) * rough_distance(rough, into(points)); };
    constexpr int chunk = 256;
    for (int start = 0; start < samples.count; start += chunk) {
      const int count = samples.count - start < chunk ? samples.count - start : chunk;
      alignas(64) float bounds[chunk];
      Floats nearest(HUGE_VALF);
      for (int i = 0; i < count; i += float_width) {
        const SixteenSpheres& spheres = samples.spheres[(start + i) / sixteen];
        const Floats gap = gap_of(points_of(spheres.centres, i % sixteen));
        store(gap - load(spheres.radius + i % sixteen) - error, bounds + i);
        nearest = lesser(nearest, gap);
      }
      // A pair that is far apart is looked at closely enough to learn most of its gap, so that it can wait long.
      const Floats threshold(greater(limit, -0.6F * static_cast<float>(largest(-nearest))));
      float open[chunk + float_width];
      int opened = 0;
      for (int i = 0; i < count; i += float_width) {
        const Floats beyond =
            greater(load(bounds + i) - threshold, lane_numbers() + Floats(static_cast<float>(i + 1 - count)));
        rule_out(load(bounds + i), beyond);
        opened += store_unless_positive(beyond, lane_numbers() + Floats(static_cast<float>(start + i)), open + opened);
      }
      for (int i = 0; i < opened; ++i)
        ask_for_bytes(samples.clusters + static_cast<int>(open[i]), sizeof(SixteenPoints));
      for (int i = 0; i < opened && count_ < most; ++i) {
        for (int lane = 0; lane < sixteen; lane += float_width) {
          const Vector points = points_of(samples.clusters[static_cast<int>(open[i])], lane);
          keep(points, gap_of(points) - error, limit);
        }
      }
    }
  }

  RIPRAP_PORTABLE void measure(const FieldView& field, float limit) {
    const int count = count_;
    if (count == 0) return;
    // The last register is filled up with a point whose field is on its way already.
    for (int i = count; i % float_width != 0; ++i) {
      x_[i] = x_[0];
      y_[i] = y_[0];
      z_[i] = z_[0];
    }
    for (int i = 0; i < count; i += float_width) {
      const Floats number = lane_numbers() + Floats(static_cast<float>(i));
      // On a flat face all gaps are equal, and the order breaks the ties.
      store(Floats(size_) * estimated_distance(field, into(points_at(i))) + Floats(2e-8) * number +
                if_positive(number + Floats(static_cast<float>(1 - count)), Floats(SixteenPoints::blank)),
            gap_ + i);
    }
    count_ = 0;
    for (int i = 0; i < count; i += float_width) keep(points_at(i), load(gap_ + i), limit);
  }

  Matrix3<Floats> rotation_;
  Vector shift_;
  Floats ruled_out_{SixteenPoints::blank};  // the least that the gap of any other sample can be
  float* x_;
  float* y_;
  float* z_;
  float* gap_;
  Sample* near_;
  float size_;
  int count_ = 0;
  float clearance_ = 0;
};

}  // namespace riprap::RIPRAP_TARGET
