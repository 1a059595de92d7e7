#include "geometry/point_tree.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace riprap {
namespace {

using Members = std::span<std::uint32_t>;

class Builder {
 public:
  explicit Builder(const std::vector<Vec3>& points) : points_(points) {}

  void fill(std::vector<PointNode>& nodes, std::size_t index, Members members) const {
    if (members.size() == 1) {
      nodes[index] = {cast<float>(points_[members[0]]), 0, members[0], 0};
      return;
    }
    const auto [low, high] = bounds(members);
    const Vec3 centre = 0.5 * (low + high);
    double radius = 0;
    for (const std::uint32_t member : members) radius = std::max(radius, norm(points_[member] - centre));

    // Four children a node, but eight under the root, whose quarters would be too large to be ruled out.
    std::vector<Members> parts;
    divide(members, index == 0 || members.size() <= 8 ? 3 : 2, parts);
    const std::size_t first = nodes.size();
    nodes[index] = {cast<float>(centre), static_cast<float>(radius + 1e-6), static_cast<std::uint32_t>(first),
                    static_cast<std::uint32_t>(parts.size())};
    nodes.resize(first + parts.size());
    for (std::size_t part = 0; part < parts.size(); ++part) fill(nodes, first + part, parts[part]);
  }

 private:
  [[nodiscard]] std::pair<Vec3, Vec3> bounds(Members members) const {
    Vec3 low = points_[members[0]];
    Vec3 high = low;
    for (const std::uint32_t member : members) {
      low = lesser(low, points_[member]);
      high = greater(high, points_[member]);
    }
    return {low, high};
  }

  void divide(Members members, int times, std::vector<Members>& parts) const {
    if (times == 0 || members.size() == 1) {
      parts.push_back(members);
      return;
    }
    const auto [low, high] = bounds(members);
    const int axis = largest_axis(high - low);
    std::ranges::sort(members, {}, [&](std::uint32_t member) { return std::pair(points_[member][axis], member); });
    divide(members.first(members.size() / 2), times - 1, parts);
    divide(members.subspan(members.size() / 2), times - 1, parts);
  }

  const std::vector<Vec3>& points_;
};

}  // namespace

std::vector<PointNode> point_tree(const std::vector<Vec3>& points) {
  std::vector<std::uint32_t> members(points.size());
  std::iota(members.begin(), members.end(), 0U);
  std::vector<PointNode> nodes(1);
  Builder(points).fill(nodes, 0, members);
  return nodes;
}

}  // namespace riprap
