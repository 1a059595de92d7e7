#pragma once

#include "dynamics/facts.hpp"
#include "dynamics/pair_motion.hpp"

// When a pair's shapes are looked at again, and how hard.

namespace riprap {

// What a refresh has found.
struct Finding {
  Manifold manifold;
  double margin = 0;        // points with a wider gap cannot touch before the next refresh
  double overlap = 0;       // the deepest, over the pair's size
  bool searched = false;    // and not only followed its points
  bool ridges_hold = true;  // between points that have stayed in place
};

// What a pair keeps from its last refresh, besides its points.
struct PairMemory {
  PairPose pose;
  float slack = 0;                 // how far it may move from there
  float until_search = 0;          // and close, before its points must be looked for afresh
  std::uint32_t features[2] = {};  // as the last manifold left them

  // Odometers count every wobble, and the motion that two bodies have in common. What matters is the net motion.
  struct Verdict {
    bool due;
    float distance;  // how far the pair has closed if it is due, and otherwise how far it may still move
  };
  [[nodiscard]] RIPRAP_PORTABLE Verdict judge(const MarkedPair& pair, const Margins& margins, bool has_lanes) const {
    const auto reach = static_cast<float>(greater(static_cast<double>(until_search), 0.0) / 2 + margins.allowance);
    const PairMotion motion = motion_since(pose, pair, reach);
    // Only lanes have anything frozen.
    const float moved = has_lanes ? motion.whole : motion.closing;
    if (moved < 0.9F * slack && motion.closing < 0.9F * until_search)
      return {false, lesser(slack - moved, until_search - motion.closing)};
    return {true, motion.closing};
  }

  [[nodiscard]] RIPRAP_INLINE float leeway() const { return lesser(slack, until_search); }
  // The allowance has grown by this much.
  RIPRAP_INLINE void hasten(float distance) {
    slack -= distance;
    until_search -= distance;
  }

  // `earlier` has the pair's points, and `closed` is from `judge`.
  RIPRAP_PORTABLE Finding refresh(const MarkedPair& pair, const ShapePair& shapes, const Margins& margins,
                                  double closed, Manifold& earlier, Workspace* workspace = nullptr) {
    // A full search for new points costs several times as much as following the known ones.
    constexpr double refreshes_between_searches = 3;
    const Placed& a = pair.first;
    const Placed& b = pair.second;
    // On a clump's small spheres a frozen normal errs more than on a face, and always the same way.
    const double care = a.shape->spheres().empty() && b.shape->spheres().empty() ? 1 : 0.4;
    const double bound = care * margins.refresh * pair_size(a, b);
    const double unseen = 2 * margins.allowance;
    const double horizon = shapes.can_follow() ? refreshes_between_searches * bound : greater(2 * bound, unseen / 2);
    // A gap need be no better than a frozen normal keeps it.
    Effort effort{(horizon + unseen) / a.size, greater(0.2 * bound * bound / (a.size * a.size), 1e-8), workspace};

    earlier.features = std::uint64_t{features[1]} << 32U | features[0];
    const double left = until_search - closed;
    const bool search = !shapes.can_follow() || earlier.count == 0 || left < bound / 2;
    // The bound may have shrunk since the search, and a point that is dropped now stays unseen until the next one.
    if (!search) effort.reach = greater(effort.reach, (left + unseen) / a.size);
    // Ridges are measured anew at each search, except on a plane, where they are the first shape's own.
    Finding found{search ? shapes.search(earlier, effort) : shapes.follow(earlier, effort), bound + unseen, 0, search,
                  !search || b.shape->kind() == ShapeKind::plane};
    const Manifold& manifold = found.manifold;
    features[0] = static_cast<std::uint32_t>(manifold.features);
    features[1] = static_cast<std::uint32_t>(manifold.features >> 32U);
    pose = pair.pose();
    until_search = static_cast<float>(search ? manifold.clearance * a.size - unseen : left);
    slack = HUGE_VALF;
    if (manifold.count == 0) return found;
    const double gap = manifold.points[manifold.deepest()].gap * a.size;
    // Points that are apart need be no better than their gap.
    slack = static_cast<float>(greater(bound, greater(gap / 2, gap - unseen)));
    found.overlap = -gap / pair_size(a, b);
    return found;
  }
};

}  // namespace riprap
