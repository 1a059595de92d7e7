#pragma once

#include "dynamics/inheritance.hpp"
#include "dynamics/refresh.hpp"
#include "dynamics/seats.hpp"

namespace riprap {

// A point at which two shapes touch or nearly do, from one refresh to the next.
struct KeptPoint {
  Vec3f position;      // in the first shape's frame
  Vec3f anchor;        // where it was when its ridges were measured
  std::uint32_t slot;  // in its patch, or among a tile's hard lanes. None if it is too far to touch.
  bool support;
};

RIPRAP_PORTABLE void recall_points(Span<KeptPoint> points, Manifold& manifold) {
  manifold.count = 0;
  for (const KeptPoint& point : points)
    manifold.points[manifold.count++] = {.position = cast<double>(point.position), .support = point.support};
}

// The points that a refresh has found. Those that get lanes make a patch, and inherit the history of the old.
class Heirs {
 public:
  RIPRAP_PORTABLE Heirs(const MarkedPair& pair, const Finding& finding, const Margins& margins, const Units& units)
      : finding_(finding), size_(pair.first.size / units.length) {
    const Manifold& manifold = finding.manifold;
    const Placed& a = pair.first;
    const Mat3 axes = to_matrix(a.orientation);
    const ContactPoint& deepest = manifold.points[manifold.deepest()];
    const double margin = greater(finding.margin / a.size, deepest.gap / 2 + 2 * margins.allowance / a.size);
    patch.offset = cast<float>(pair.offset / units.length);
    for (int i = 0; i < manifold.count; ++i) {
      const ContactPoint& point = manifold.points[i];
      const bool bears = may_bear(point, deepest, margin);
      kept[i] = {cast<float>(point.position), cast<float>(point.position),
                 bears ? static_cast<std::uint32_t>(patch.count) : no_index, point.support};
      if (!bears) continue;
      origins_[patch.count] = i;
      sites_[patch.count] = {&point, axes * point.normal};
      patch.points[patch.count] = {cast<float>(sites_[patch.count].normal),
                                   cast<float>(size_ * (axes * point.position)), static_cast<float>(size_ * point.gap),
                                   1};
      ++patch.count;
    }
  }

  // Of a point of the patch.
  RIPRAP_INLINE KeptPoint& record_of(int point) { return kept[origins_[point]]; }

  // Under hard contact, from one old point.
  RIPRAP_PORTABLE void take_force(const KeptPoint& point, const Vec3f& normal, const History<float>& force) {
    if (force.pressing == 0) return;
    bequeath_force(cast<double>(point.position), cast<double>(normal), force, sites(),
                   [&](int i) -> History<float>& { return patch.points[i].history; });
  }

  // Under soft contact, from all. The ridges that no longer hold are measured.
  RIPRAP_PORTABLE void take_springs(Span<KeptPoint> old_points, const Patch& earlier, const ShapePair& shapes) {
    for (const KeptPoint& point : old_points) {
      if (point.slot == no_index || earlier.points[point.slot].gap >= 0) continue;
      const Patch::Point& was = earlier.points[point.slot];
      bequeath(cast<double>(point.position), cast<double>(was.normal), was.history, sites(),
               [&](int i) -> History<float>& { return patch.points[i].history; });
    }

    const double overlap = -finding_.manifold.points[finding_.manifold.deepest()].gap;
    int known[most_points] = {};
    for (int i = 0; i < patch.count && patch.count > 1; ++i) {
      KeptPoint& record = record_of(i);
      known[i] = -1;
      for (const KeptPoint& point : old_points) {
        if (!finding_.ridges_hold) break;
        if (point.slot == no_index || norm2(point.anchor - record.position) >= 0.01F * 0.01F) continue;
        known[i] = static_cast<int>(point.slot);
        record.anchor = point.anchor;
        break;
      }
      for (int j = 0; j < i; ++j) {
        const bool measured = known[i] >= 0 && known[j] >= 0 && known[i] != known[j];
        patch.ridges[link_of(i, j)] =
            measured ? earlier.ridges[link_of(known[i], known[j])]
                     : static_cast<float>(size_ * shapes.ridge(*sites_[i].point, *sites_[j].point));
        const double span = span_between(norm(record.anchor - record_of(j).anchor), *sites_[i].point, *sites_[j].point);
        patch.fadings[link_of(i, j)] = static_cast<float>(fading_over(span, overlap));
      }
    }
  }

  Patch patch;
  union {
    KeptPoint kept[most_points];  // all the manifold's points
  };

 private:
  // Before the next refresh. Once the deepest point touches it holds the shapes apart, and they can only rock about it.
  static RIPRAP_PORTABLE bool may_bear(const ContactPoint& point, const ContactPoint& deepest, double margin) {
    if (point.gap >= margin || &point == &deepest) return point.gap < margin;
    const double overlap = margin / 5 - lesser(deepest.gap, 0.0);
    // A support lies on a slope, and has no claim until it is nearly as deep.
    const double span = span_between(norm(point.position - deepest.position), point, deepest);
    const double yielding = point.support ? overlap / fading_over(span, -deepest.gap) : overlap;
    return lead_over(point, deepest) + yielding >= 0;
  }

  [[nodiscard]] RIPRAP_INLINE Span<NewPoint> sites() const { return {sites_, static_cast<std::size_t>(patch.count)}; }

  const Finding& finding_;
  double size_;
  int origins_[most_points];  // in the manifold
  union {
    NewPoint sites_[most_points];
  };
};

}  // namespace riprap
