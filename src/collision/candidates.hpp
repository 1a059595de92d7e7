#pragma once

#include "collision/shapes.hpp"
#include "collision/workspace.hpp"
#include "core/cache.hpp"

// What the exact methods share: they list the points that touch or nearly do, and then choose a manifold from them.

namespace riprap {

struct SameWay {
  RIPRAP_INLINE bool operator()(const ContactPoint& one, const ContactPoint& other) const {
    return dot(one.normal, other.normal) > 0.8;
  }
};

RIPRAP_INLINE Points& cleared_candidates(const Effort& effort) { return workspace_of(effort).candidates.clear(); }

RIPRAP_INLINE int deepest_of(const Points& points) {
  int deepest = 0;
  for (int i = 1; i < points.size(); ++i) deepest = points[i].gap < points[deepest].gap ? i : deepest;
  return deepest;
}

// The deepest of the points that touch or nearly do, and then, one by one, those that a small motion would bring down
// farthest below the points taken so far. So a full manifold still holds the body on every side.
template <class IsMinimum>
RIPRAP_PORTABLE Manifold choose_among(const Points& candidates, double clearance, const Effort& effort,
                                      const IsMinimum& is_minimum) {
  using Rival = Workspace::Rival;
  Manifold result;
  result.clearance = greater(effort.reach, clearance);
  List<Rival>& rivals = workspace_of(effort).rivals;
  if (candidates.empty() || !rivals.resize(candidates.size())) return result;
  const double least_lead = 20 * effort.precision;
  for (int i = 0; i < candidates.size(); ++i) rivals[i] = {i, HUGE_VAL};
  const auto leader = [&] {
    int best = 0;
    for (int i = 1; i < rivals.size(); ++i) best = rivals[i].lead > rivals[best].lead ? i : best;
    return best;
  };
  bool only_minima = false;
  for (int place = deepest_of(candidates); result.count < most_points && !rivals.empty(); place = leader()) {
    const Rival next = rivals[place];
    if (!only_minima && next.lead <= least_lead) {
      rivals.erase_if([&](const Rival& rival) { return !is_minimum(rival.index); });
      only_minima = true;
      continue;
    }
    ContactPoint point = candidates[next.index];
    point.support = !only_minima && !is_minimum(next.index);
    rivals.erase_if([&](const Rival& rival) { return rival.index == next.index; }, place);
    result.add(point);
    for (Rival& rival : rivals) rival.lead = lesser(lead_over(candidates[rival.index], point), rival.lead);
  }
  return result;
}

RIPRAP_PORTABLE Manifold choose_among(const Points& candidates, double clearance, const Effort& effort) {
  return choose_among(candidates, clearance, effort, [&](int index) {
    return lowest_nearby(candidates.begin(), candidates.size(), index, 2 * sample_spacing, SameWay());
  });
}

// Calls visit(index) for the corners of a tree, but for those in the parts of it that `skips` rules out.
template <class Skips, class Visit>
RIPRAP_PORTABLE void for_corners(Span<PointNode> tree, const Skips& skips, const Visit& visit) {
  std::uint32_t waiting[256];
  waiting[0] = 0;
  for (std::size_t count = skips(cast<double>(tree[0].centre), tree[0].radius + 1e-6) ? 0 : 1; count > 0;) {
    const PointNode& node = tree[waiting[--count]];
    if (node.count == 0) visit(node.first);
    for (std::uint32_t child = node.first + node.count; child-- > node.first;) {
      const PointNode& below = tree[child];
      waiting[count] = child;
      if (skips(cast<double>(below.centre), below.radius + 1e-6)) continue;
      if (below.count > 0) ask_for_bytes(&tree[below.first], 4 * sizeof(PointNode));
      ++count;
    }
  }
}

}  // namespace riprap
