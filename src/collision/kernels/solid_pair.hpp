#pragma once

#include "collision/kernels/near_samples.hpp"
#include "collision/solid_kernels.hpp"

namespace riprap::RIPRAP_TARGET {

// Contact between two solids through their distance fields. A contact point is a local minimum of the sum of the two
// distances, on the surface where they are equal. That treats corners, edges and faces alike.
class SolidPair {
 public:
  RIPRAP_INLINE explicit SolidPair(const SolidJob& job)
      : first_(job.first.field),
        second_(job.second.field),
        samples_(job.first.samples),
        second_solid_(job.second),
        relative_(job.relative),
        spacing_(samples_.spacing),
        rotation_{cast<float>(relative_.rotation.x), cast<float>(relative_.rotation.y),
                  cast<float>(relative_.rotation.z)},
        shift_(cast<float>(relative_.into({}))),
        size_(static_cast<float>(relative_.size)),
        per_size_(1 / size_) {}

  // Finds the points of an earlier manifold again, after a small motion.
  [[nodiscard]] RIPRAP_PORTABLE Manifold follow(const Manifold& earlier, const Effort& effort) const {
    Manifold result;
    result.clearance = effort.reach;
    for (int i = 0; i < earlier.count; ++i) {
      if (!earlier.points[i].support) merge(result, descend(earlier.points[i].position, effort, result), effort);
    }
    for (int i = 0; i < earlier.count; ++i) {
      if (earlier.points[i].support) add_support(result, cast<float>(earlier.points[i].position), effort);
    }
    return result;
  }

  // Finds all points, starting from the minima of an earlier manifold.
  [[nodiscard]] RIPRAP_PORTABLE Manifold search(const Manifold& earlier, const Effort& effort,
                                                NearSamples::Room& room) const {
    Manifold result;
    const NearSamples near(samples_, second_solid_, relative_, static_cast<float>(effort.reach), room);
    result.clearance = greater(effort.reach, static_cast<double>(near.clearance()));
    if (near.count() == 0) return result;
    result.clearance = effort.reach;

    for (int i = 0; i < earlier.count; ++i) {
      if (!earlier.points[i].support) merge(result, descend(earlier.points[i].position, effort, result), effort);
    }
    const Sample* waiting = nullptr;
    const auto try_waiting = [&] {
      if (waiting != nullptr && !explained(result, *waiting))
        merge(result, descend(midway(*waiting), effort, result), effort);
    };
    const float close = nearly_touching(result, effort);
    // Between sharp edges, minima lie closer together than samples do.
    near.for_each_start(first_.sharp && second_.sharp ? 0 : 1.5F * spacing_, close, [&](const Sample& sample) {
      if (explained(result, sample)) return;
      // Each waits for the next, so that its fields come from memory while the one before is worked on.
      first_.prefetch(sample.position);
      second_.prefetch(into(sample.position));
      try_waiting();
      waiting = &sample;
    });
    try_waiting();
    if (result.count == 0) return result;
    add_supports(near.data(), near.count(), result, support_tilt, effort.reach / 16,
                 [&](const Sample& sample) { add_support(result, sample.position, effort); });
    return result;
  }

  [[nodiscard]] RIPRAP_PORTABLE double ridge(const ContactPoint& one, const ContactPoint& other) const {
    for (const double part : {0.5, 0.25, 0.75}) {
      const Vec3f p = cast<float>(one.position + part * (other.position - one.position));
      first_.prefetch(p);
      second_.prefetch(into(p));
      if (norm2(other.position - one.position) < short_way * short_way) break;
    }
    return ridge_between(one, other, [this](const Vec3& p) {
      return static_cast<double>(first_.value(cast<float>(p)) + size_ * second_.value(into(cast<float>(p))));
    });
  }

 private:
  static constexpr double support_tilt = 0.06;  // the most that a pair turns between searches

  using Sample = NearSamples::Sample;

  // The gap around a point to second order, along the tangents u and v.
  struct Model {
    Vec3f normal, u, v;
    float value;           // of the sum of the distances
    float slope;           // how fast that value grows as the solids part
    float shift;           // along the normal, to where the distances are equal
    float gu, gv;          // gradient
    float uu, uv, vv;      // curvature
    Vec3f turn_u, turn_v;  // of the normal
  };

  [[nodiscard]] RIPRAP_INLINE Vec3f into(const Vec3f& p) const { return per_size_ * (rotation_ * p) + shift_; }

  // The gap under which a sample is tried whatever its neighbours are, or a bump beside a lower one would be found only
  // when it was deep. That costs stiff grains most, whose reach is short, and a pair that is deep already least.
  [[nodiscard]] RIPRAP_PORTABLE float nearly_touching(const Manifold& known, const Effort& effort) const {
    const float least = spacing_ / 3;
    if (known.count > 0 && known.points[known.deepest()].gap < -least) return -1;
    return greater(least, 0.6F * spacing_ - static_cast<float>(effort.reach) / 2);
  }

  // Whether the sample is just the one next to a minimum that is known already.
  [[nodiscard]] RIPRAP_PORTABLE bool explained(const Manifold& manifold, const Sample& sample) const {
    for (int i = 0; i < manifold.count; ++i) {
      const ContactPoint& point = manifold.points[i];
      const Vec3 on_first = point.position - (point.gap / 2) * point.normal;
      if (norm2(on_first - cast<double>(sample.position)) < 0.5 * spacing_ * spacing_ && sample.gap > point.gap) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] RIPRAP_PORTABLE Vec3 midway(const Sample& sample) const {
    const Vec3f away = transposed_times(rotation_, second_.jet(into(sample.position)).gradient);
    return cast<double>(sample.position - (sample.gap / 2) * away);
  }

  [[nodiscard]] RIPRAP_PORTABLE Model model_at(const Vec3f& p) const {
    const Jet a = first_.jet(p);
    const Jet b = second_.jet(into(p));
    const Vec3f gradient_b = transposed_times(rotation_, b.gradient);
    const Vec3f across = a.gradient - gradient_b;
    const Vec3f along = a.gradient + gradient_b;
    const float length = norm(across);
    const float per_length = 1 / greater(length, 0.2F);

    Model m{};
    // Deep inside both solids the gradients may cancel, and the line of centres is the best guess.
    m.normal = length > 1e-3F ? across / length : normalized(Vec3f{1e-9F, 0, 0} - transposed_times(rotation_, shift_));
    m.u = perpendicular(m.normal);
    m.v = cross(m.normal, m.u);
    const float multiplier = lesser(greater(dot(along, m.normal) * per_length, -0.9F), 0.9F);
    const float excess = a.value - size_ * b.value;
    m.shift = -excess * per_length;
    m.value = a.value + size_ * b.value - multiplier * excess;
    m.slope = (1 - multiplier) * dot(a.gradient, m.normal);
    m.gu = dot(along, m.u);
    m.gv = dot(along, m.v);

    const Vec3f au = a.hessian * m.u;
    const Vec3f av = a.hessian * m.v;
    const Vec3f bu = per_size_ * transposed_times(rotation_, b.hessian * (rotation_ * m.u));
    const Vec3f bv = per_size_ * transposed_times(rotation_, b.hessian * (rotation_ * m.v));
    const Vec3f hu = (1 - multiplier) * au + (1 + multiplier) * bu;
    m.uu = dot(hu, m.u);
    m.uv = dot(hu, m.v);
    m.vv = dot((1 - multiplier) * av + (1 + multiplier) * bv, m.v);
    m.turn_u = per_length * (au - bu);
    m.turn_v = per_length * (av - bv);
    return m;
  }

  [[nodiscard]] RIPRAP_PORTABLE bool leads_to_known(const Manifold& known, const Vec3f& p, float value) const {
    for (int i = 0; i < known.count; ++i) {
      const ContactPoint& point = known.points[i];
      if (point.support || point.gap > value) continue;
      // The higher above a known minimum, the less it matters whether there is a dimple on the way down.
      const double radius = lesser(static_cast<double>(spacing_), first_.cell + 4 * (value - point.gap));
      if (value > 0 && norm2(point.position - cast<double>(p)) < radius * radius) return true;
    }
    return false;
  }

  // Newton's method with a trust radius, from a point between the solids to the nearest minimum.
  [[nodiscard]] RIPRAP_PORTABLE ContactPoint descend(const Vec3& start, const Effort& effort,
                                                     const Manifold& known) const {
    const float cell = lesser(first_.cell, size_ * second_.cell);
    float radius = 0.7F * cell;
    Vec3f p = cast<float>(start);
    Model m = model_at(p);
    for (int round = 0;; ++round) {
      // Lifting the curvature keeps the step downhill and inside the radius.
      const float mean = (m.uu + m.vv) / 2;
      const float least = mean - root((m.uu - mean) * (m.uu - mean) + m.uv * m.uv);
      const float lift = greater(0.0F, root(m.gu * m.gu + m.gv * m.gv) / (4 * radius) + 1e-3F - least);
      const float inverse = 1 / greater((m.uu + lift) * (m.vv + lift) - m.uv * m.uv, 1e-7F);
      float su = (m.uv * m.gv - (m.vv + lift) * m.gu) * inverse;
      float sv = (m.uv * m.gu - (m.uu + lift) * m.gv) * inverse;
      const float length = root(su * su + sv * sv);
      if (length > radius) {
        su *= radius / length;
        sv *= radius / length;
      }
      const float gain = -(m.gu * su + m.gv * sv + (m.uu * su * su + 2 * m.uv * su * sv + m.vv * sv * sv) / 2);
      const Vec3f next = p + su * m.u + sv * m.v + m.shift * m.normal;

      const bool level = m.shift * m.shift < 0.04F * cell * cell;
      // A point that is far from touching has later refreshes in which to find its place.
      const bool settled = gain < greater(effort.precision, 0.08 * (m.value - effort.reach / 3));
      // On a sharp edge the slope changes within a fraction of a cell, so the last step must be short.
      const bool close = !(first_.sharp || second_.sharp) ||
                         (m.shift * m.shift < 0.001F * cell * cell &&
                          gain < greater(effort.precision / 16, 0.08 * (m.value - effort.reach / 3)));
      if (level && settled && close) {
        return point_of(next, normalized(m.normal + su * m.turn_u + sv * m.turn_v), m.value - gain, m.slope);
      }
      if (level && leads_to_known(known, next, m.value - gain)) return {.gap = HUGE_VAL};
      if (round == 160) return point_of(p, m.normal, m.value, m.slope);

      const Model trial = model_at(next);
      if (level && !settled && trial.value > m.value) {
        radius = lesser(radius, length) / 3;
        continue;
      }
      // Off the level a step cannot be refused, but long ones would circle a sharp edge for ever.
      if (trial.value > m.value && length > 0.9F * radius) radius = greater(radius / 2, lesser(radius, 0.2F * cell));
      if (length > 0.9F * radius && m.value - trial.value > 0.7F * gain) radius = lesser(2 * radius, 3 * cell);
      p = next;
      m = trial;
    }
  }

  // Near a corner the smoothed distance grows more slowly than the true one, and the slope makes up for that.
  static RIPRAP_PORTABLE ContactPoint point_of(const Vec3f& p, const Vec3f& normal, float value, float slope) {
    return {cast<double>(p), normalized(cast<double>(normal)), static_cast<double>(value / greater(slope, 0.6F)),
            false};
  }

  RIPRAP_PORTABLE void merge(Manifold& manifold, const ContactPoint& point, const Effort& effort) const {
    if (point.gap > effort.reach) return;
    for (int i = 0; i < manifold.count; ++i) {
      ContactPoint& known = manifold.points[i];
      if (norm2(known.position - point.position) > 0.25 * first_.cell * first_.cell) continue;
      if (point.gap < known.gap) known = point;
      return;
    }
    manifold.add(point);
  }

  // A support stays on the first solid's surface. One that has sunk below all minima leads to a new minimum.
  RIPRAP_PORTABLE void add_support(Manifold& manifold, const Vec3f& position, const Effort& effort) const {
    const Jet b = second_.jet(into(position));
    const float slope = greater(norm(b.gradient), 0.6F);
    const double gap = size_ * b.value / slope;
    if (gap > effort.reach || norm2(b.gradient) < 0.1F) return;
    const ContactPoint point{cast<double>(position), -normalized(cast<double>(transposed_times(rotation_, b.gradient))),
                             gap, true};
    if (manifold.count == 0 || gap < manifold.points[manifold.deepest()].gap - effort.precision) {
      merge(manifold, descend(point.position + (gap / 2) * point.normal, effort, manifold), effort);
    }
    for (int i = 0; i < manifold.count; ++i) {
      if (norm2(manifold.points[i].position - point.position) < 0.5 * spacing_ * spacing_) return;
    }
    manifold.add(point);
  }

  const FieldView& first_;
  const FieldView& second_;
  const SampleView& samples_;
  const SolidView& second_solid_;
  const Relative& relative_;
  float spacing_;
  Matrix3<float> rotation_;
  Vec3f shift_;
  float size_;
  float per_size_;
};

}  // namespace riprap::RIPRAP_TARGET
