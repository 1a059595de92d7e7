#pragma once

#include <algorithm>
#include <vector>

#include "collision/manifold.hpp"
#include "geometry/shape.hpp"

// What the exact methods share: they list the points that touch or nearly do, and then choose a manifold from them.

namespace riprap {

inline bool same_way(const ContactPoint& one, const ContactPoint& other) { return dot(one.normal, other.normal) > 0.8; }

// Kept between calls, so that a steady step allocates nothing.
inline std::vector<ContactPoint>& cleared_candidates() {
  thread_local std::vector<ContactPoint> candidates;
  candidates.clear();
  return candidates;
}

// The deepest of the points that touch or nearly do, and then, one by one, those that a small motion would bring down
// farthest below the points taken so far. So a full manifold still holds the body on every side.
template <class IsMinimum>
Manifold choose_among(const std::vector<ContactPoint>& candidates, double clearance, const Effort& effort,
                      const IsMinimum& is_minimum) {
  Manifold result;
  result.clearance = std::max(clearance, effort.reach);
  if (candidates.empty()) return result;
  const double least_lead = 20 * effort.precision;
  thread_local std::vector<double> leads;
  leads.assign(candidates.size(), HUGE_VAL);
  std::ptrdiff_t next = std::ranges::min_element(candidates, {}, &ContactPoint::gap) - candidates.begin();
  for (; result.count < most_points && leads[next] > -HUGE_VAL;
       next = std::ranges::max_element(leads) - leads.begin()) {
    ContactPoint point = candidates[next];
    point.support = !is_minimum(static_cast<int>(next));
    const bool wanted = !point.support || leads[next] > least_lead;
    leads[next] = -HUGE_VAL;
    if (!wanted) continue;
    result.add(point);
    for (std::size_t i = 0; i < leads.size(); ++i) leads[i] = std::min(leads[i], lead_over(candidates[i], point));
  }
  return result;
}

inline Manifold choose_among(const std::vector<ContactPoint>& candidates, double clearance, const Effort& effort) {
  return choose_among(candidates, clearance, effort, [&](int index) {
    return lowest_nearby(candidates.data(), static_cast<int>(candidates.size()), index, 2 * sample_spacing, same_way);
  });
}

// Calls visit(index) for a solid's corners, but for those in the parts of their tree that `skips` rules out.
template <class Skips, class Visit>
void for_corners(const Shape& solid, const Skips& skips, const Visit& visit, std::uint32_t index = 0) {
  const PointNode& node = solid.corner_tree()[index];
  if (skips(cast<double>(node.centre), node.radius + 1e-6)) return;
  if (node.count == 0) visit(node.first);
  for (std::uint32_t child = node.first; child < node.first + node.count; ++child)
    for_corners(solid, skips, visit, child);
}

}  // namespace riprap
