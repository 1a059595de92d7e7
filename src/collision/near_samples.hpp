#pragma once

#include "collision/manifold.hpp"
#include "geometry/solid_view.hpp"

namespace riprap {

// The samples of one solid that may lie next to a point at which another comes within reach.
class NearSamples {
 public:
  struct Sample {
    Vec3f position;
    float gap;
  };

  RIPRAP_PORTABLE NearSamples(const SampleView& samples, const SolidView& second, const Relative& relative, float reach)
      : spacing_(samples.spacing) {
    // How much lower than its nearest sample a minimum may be.
    const float cover = (second.field.sharp ? 1.1F : 0.6F) * spacing_;
    sift(samples, second.rough, relative, reach + cover);

    const Matrix3<float> rotation = scaled(relative.rotation, 1 / relative.size);
    const Vec3f shift = cast<float>(relative.into({}));
    const auto size = static_cast<float>(relative.size);
    // The reads miss the cache, so no branch may wait for them.
    for (int i = 0; i < count_; ++i) near_[i].gap = size * second.field.estimate(rotation * near_[i].position + shift);
    int kept = 0;
    for (int i = 0; i < count_; ++i) {
      const Sample sample = near_[kept] = near_[i];
      clearance_ = lesser(clearance_, sample.gap > reach + cover ? sample.gap : HUGE_VALF);
      kept += sample.gap > reach + cover ? 0 : 1;
    }
    count_ = kept;
    clearance_ -= cover;
  }

  [[nodiscard]] RIPRAP_INLINE const Sample* data() const { return near_; }
  [[nodiscard]] RIPRAP_INLINE int count() const { return count_; }
  // A lower bound on the gap away from these samples.
  [[nodiscard]] RIPRAP_INLINE float clearance() const { return clearance_; }

  // Calls visit(sample) for each that has no lower one within `beside`.
  template <class Visit>
  RIPRAP_PORTABLE void for_each_lowest(float beside, const Visit& visit) const {
    SampleGroup groups[most / 4];  // with the gap for a radius
    for (int i = 0; i < (count_ + 3) / 4 * 4; ++i) {
      groups[i / 4].centre.set(i % 4, near_[i < count_ ? i : 0].position);
      // On a flat face all gaps are equal, and the order breaks the ties.
      groups[i / 4].radius[i % 4] = i < count_ ? near_[i].gap + 2e-8F * static_cast<float>(i) : HUGE_VALF;
    }
    const Quad beside2 = quad_of(beside * beside);
    for (int i = 0; i < count_; ++i) {
      const Quad own = quad_of(groups[i / 4].radius[i % 4]);
      const auto margin = [&](int group) {
        return greater(groups[group].radius - own, groups[group].centre.distance2(near_[i].position) - beside2);
      };
      Quad lowest = margin(i / 4);
      if (least(lowest) < 0) continue;
      for (int group = 0; 4 * group < count_; ++group) lowest = lesser(lowest, margin(group));
      if (least(lowest) >= 0) visit(near_[i]);
    }
  }

 private:
  static constexpr int most = 1024;

  static RIPRAP_INLINE Matrix3<float> scaled(const Mat3& m, double scale) {
    return {cast<float>(scale * m.x), cast<float>(scale * m.y), cast<float>(scale * m.z)};
  }

  // Goes down the tree a level at a time, keeping what the rough field cannot put beyond `limit`.
  RIPRAP_PORTABLE void sift(const SampleView& samples, const RoughView& rough, const Relative& relative, float limit) {
    const Matrix3<float> to_grid = scaled(relative.rotation, 1 / (relative.size * RoughView::cell));
    const Vec3f shift = (cast<float>(relative.into({})) - rough.origin) / float{RoughView::cell};
    const auto size = static_cast<float>(relative.size);
    const float error = size * RoughView::error;

    std::uint16_t lists[2][most];
    int open = samples.top_groups;
    for (int i = 0; i < open; ++i) lists[0][i] = static_cast<std::uint16_t>(i);
    float nearest = HUGE_VALF;
    for (int level = 0; level < SampleView::levels && open > 0; ++level) {
      const std::uint16_t* groups = lists[level % 2];
      open = open < most / 4 ? open : most / 4;
      Quad bounds[most / 4];
      Quad farthest = quad_of(HUGE_VALF);
      RoughView::Lookup lookups[most / 4];
      for (int i = 0; i < open; ++i) {
        const QuadVector& centre = samples.groups[level][groups[i]].centre;
        lookups[i] =
            rough.look_up({centre.along(to_grid.x) + quad_of(shift.x), centre.along(to_grid.y) + quad_of(shift.y),
                           centre.along(to_grid.z) + quad_of(shift.z)});
      }
      for (int i = 0; i < open; ++i) {
        const SampleGroup& group = samples.groups[level][groups[i]];
        const Quad gap = size * RoughView::read(lookups[i]);
        bounds[i] = gap - group.radius - quad_of(error);
        farthest = lesser(farthest, greater(gap, bounds[i]));
      }
      // A pair that is far apart is looked at closely enough to learn most of its gap, so that it can wait long.
      nearest = lesser(nearest, least(farthest));
      const float threshold = level + 1 < SampleView::levels ? greater(limit, 0.6F * nearest) : limit;
      std::uint16_t* next = lists[1 - level % 2];
      int kept = 0;
      for (int i = 0; i < open; ++i) {
        for (int lane = 0; lane < 4; ++lane) {
          const float bound = bounds[i][lane];
          next[kept] = static_cast<std::uint16_t>(4 * groups[i] + lane);
          kept += bound > threshold ? 0 : 1;
          clearance_ = lesser(clearance_, bound > threshold ? bound : HUGE_VALF);
        }
      }
      open = kept;
      for (int i = 0; i < open && level + 1 < SampleView::levels; ++i) ask_for(&samples.groups[level + 1][next[i]]);
    }
    count_ = open;
    for (int i = 0; i < open; ++i) {
      const int sample = lists[SampleView::levels % 2][i];
      near_[i].position = samples.groups[SampleView::levels - 1][sample / 4].centre[sample % 4];
    }
  }

  union {
    Sample near_[most];  // in a union, so that it is not cleared
  };
  int count_ = 0;
  float spacing_;
  float clearance_ = HUGE_VALF;
};

}  // namespace riprap
