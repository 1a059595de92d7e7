#include "geometry/sample_tree.hpp"

#include <algorithm>
#include <span>

namespace riprap {
namespace {

std::pair<Vec3, Vec3> bounds(std::span<const Vec3> points) {
  Vec3 low = points.front();
  Vec3 high = low;
  for (const Vec3& p : points) {
    low = lesser(low, p);
    high = greater(high, p);
  }
  return {low, high};
}

// Orders the points so that every run of 64, 16 or 4 lies together.
void arrange(std::span<Vec3> points) {
  if (points.size() <= 4) return;
  const auto [low, high] = bounds(points);
  const int axis = largest_axis(high - low);
  std::ranges::stable_sort(points, {}, [axis](const Vec3& p) { return p[axis]; });
  std::size_t run = 64;
  while (run >= points.size()) run /= 4;
  const std::size_t half = (points.size() + run - 1) / run / 2 * run;
  arrange(points.first(half));
  arrange(points.subspan(half));
}

}  // namespace

SampleTree::SampleTree(std::vector<Vec3> samples, double spacing) {
  arrange(samples);
  std::size_t run = 64;
  for (int level = 0; level < SampleView::levels; ++level, run /= 4) {
    std::vector<SampleGroup>& groups = groups_[level];
    for (std::size_t node = 0; node * run < samples.size(); ++node) {
      if (node % 4 == 0) groups.emplace_back().radius = quad_of(-HUGE_VALF);
      const auto members = std::span(samples).subspan(node * run, std::min(run, samples.size() - node * run));
      const auto [low, high] = bounds(members);
      const Vec3 centre = 0.5 * (low + high);
      double radius = 0;
      for (const Vec3& p : members) radius = std::max(radius, norm(p - centre));
      groups.back().centre.set(static_cast<int>(node % 4), cast<float>(centre));
      groups.back().radius[node % 4] = static_cast<float>(radius);
    }
    view_.groups[level] = groups.data();
  }
  view_.top_groups = static_cast<int>(groups_[0].size());
  view_.spacing = static_cast<float>(spacing);
}

}  // namespace riprap
