#include "dynamics/near_pairs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "collision/neighbour_grid.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "dynamics/cohesion.hpp"

namespace riprap {
namespace {

struct Found {
  NearPairs own;
  NearPairs foreign;  // whose first body is another tile's
};

// A pair of spheres has its order from their size classes, so these must not change as ghosts come.
NeighbourGrid grid_of(const std::vector<Ball>& balls) {
  double smallest = HUGE_VAL;
  for (const Ball& ball : balls) smallest = std::min<double>(smallest, ball.bare_radius);
  return NeighbourGrid(balls, least_over_ranks(smallest));
}

class PairFinder {
 public:
  PairFinder(const Bodies& bodies, double skin, bool hard)
      : bodies_(bodies), skin_(skin), hard_(hard), grid_(grid_of(all_balls())) {
    for (std::uint32_t body = 0; body < bodies.named(); ++body) {
      const Placed& wall = bodies.marked(body);
      if (wall.shape->kind() == ShapeKind::plane)
        planes_.push_back({body, rotate(wall.orientation, Vec3{0, 0, 1}), wall.position});
    }
    plain_.resize(bodies.slots());
    for (std::uint32_t body = bodies.first_grain(); body < bodies.first_ghost() && !hard; ++body) {
      const Bodies::Facts& facts = bodies.facts(body);
      plain_[body] = facts.motion == Motion::free && facts.collides && !facts.confines && !facts.bonded &&
                             bodies.marked(body).shape->kind() == ShapeKind::sphere
                         ? 1
                         : 0;
    }
    if (bodies.period()) check_room(bodies.period()->size);
  }

  [[nodiscard]] Found pairs_of(const Territory& territory) const {
    Found pairs;
    std::vector<std::uint32_t> found;
    for (std::uint32_t body = territory.begin; body < territory.end; ++body) {
      if (!bounded(body)) continue;
      const Ball ball = ball_of(body);
      found.clear();
      find_neighbours(ball, found);
      for (const Plane& plane : planes_) {
        if (dot(plane.normal, ball.centre - plane.position) < ball.radius + skin_ / 2) found.push_back(plane.body);
      }
      const bool plain = is_plain(body);
      for (const std::uint32_t other : found) {
        if (plain && is_plain(other)) {
          pairs.own.spheres.push_back({body, other});
        } else {
          file(territory, {body, other}, pairs);
        }
      }
    }
    pairs.own.spheres.shrink_to_fit();
    return pairs;
  }

 private:
  void check_room(const Vec3& cell) {
    for (std::uint32_t body = 0; body < bodies_.slots(); ++body) {
      if (bounded(body)) largest_radius_ = std::max(largest_radius_, ball_of(body).radius);
    }
    check_period(cell, largest_radius_, skin_);
  }

  void find_neighbours(const Ball& ball, std::vector<std::uint32_t>& found) const {
    if (!bodies_.period()) {
      grid_.later_neighbours(ball, found);
      return;
    }
    bodies_.period()->for_images(ball.centre, ball.radius + largest_radius_, [&](const Vec3& image) {
      grid_.later_neighbours({image, ball.radius, ball.index, ball.bare_radius}, found);
    });
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
  }

  [[nodiscard]] bool bounded(std::uint32_t body) const {
    const ShapeKind kind = bodies_.marked(body).shape->kind();
    return kind != ShapeKind::point && kind != ShapeKind::plane;
  }
  [[nodiscard]] Ball ball_of(std::uint32_t body) const {
    const Placed& placed = bodies_.marked(body);
    const double radius = placed.size * placed.shape->bounding_radius();
    return {bodies_.wrapped(placed.position), radius + skin_ / 2, body, static_cast<float>(radius)};
  }
  [[nodiscard]] std::vector<Ball> all_balls() const {
    std::vector<Ball> balls;
    balls.reserve(bodies_.slots());
    for (std::uint32_t body = 0; body < bodies_.slots(); ++body) {
      if (bounded(body)) balls.push_back(ball_of(body));
    }
    return balls;
  }

  // A loose sphere under soft contact, which no rule keeps from its like.
  [[nodiscard]] bool is_plain(std::uint32_t body) const { return plain_[body] != 0; }

  void file(const Territory& territory, BodyPair pair, Found& pairs) const {
    const Bodies::Facts& one = bodies_.facts(pair.first);
    const Bodies::Facts& other = bodies_.facts(pair.second);
    if (!may_meet(one, other)) return;
    if (!one.grain && !other.grain && bodies_.apart.contains(std::minmax(one.id, other.id))) return;
    if (one.bonded && other.bonded && (bodies_.cohesion == nullptr || bodies_.cohesion->ties(one.id, other.id))) return;
    const Placed& a = bodies_.marked(pair.first);
    const Placed& b = bodies_.marked(pair.second);
    const bool spheres = !hard_ && a.shape->kind() == ShapeKind::sphere && b.shape->kind() == ShapeKind::sphere;
    if (spheres ? (one.ghost || other.ghost) && other.id < one.id : leads(b, other.id, a, one.id))
      std::swap(pair.first, pair.second);
    const Bodies::Facts& holder = bodies_.facts(holder_of(bodies_, pair));
    if (holder.ghost || (!holder.grain && !first_rank())) return;
    if (!spheres && !can_touch(bodies_.marked(pair.first), bodies_.marked(pair.second))) return;
    NearPairs& lists = territory.owns(pair.first) ? pairs.own : pairs.foreign;
    (spheres ? lists.spheres : lists.shapes).push_back(pair);
  }

  const Bodies& bodies_;
  double skin_;
  bool hard_;
  NeighbourGrid grid_;
  struct Plane {
    std::uint32_t body;
    Vec3 normal;
    Vec3 position;
  };
  std::vector<Plane> planes_;
  std::vector<std::uint8_t> plain_;
  double largest_radius_ = 0;
};

}  // namespace

void check_period(const Vec3& cell, double largest_radius, double skin) {
  const double narrowest = -(-cell)[largest_axis(-cell)];
  const double least = 4 * largest_radius - skin;
  if (narrowest > least) return;
  throw RunError(
      fmt::format("The periodic cell has come to {:.3g} m on one side, and needs {:.3g} m to hold two grains of {:.3g} "
                  "m. Use more grains, or a smaller strain.",
                  narrowest, least, 2 * largest_radius - skin));
}

std::vector<NearPairs> near_pairs(const std::vector<Tile>& tiles, const Bodies& bodies, double skin, bool hard) {
  const PairFinder finder(bodies, skin, hard);
  const Territory ghosts{bodies.first_ghost(), bodies.slots()};
  std::vector<Found> found(tiles.size() + 1);
  parallel_for(found.size(), [&](std::size_t tile) {
    found[tile] = finder.pairs_of(tile < tiles.size() ? tiles[tile].territory : ghosts);
  });
  std::vector<NearPairs> pairs(tiles.size());
  for (std::size_t tile = 0; tile < tiles.size(); ++tile) pairs[tile] = std::move(found[tile].own);
  for (const Found& source : found) {
    for (const auto list : {&NearPairs::spheres, &NearPairs::shapes}) {
      for (const BodyPair& pair : source.foreign.*list) (pairs[tile_of(tiles, pair.first)].*list).push_back(pair);
    }
  }
  parallel_for(tiles.size(), [&](std::size_t tile) {
    std::ranges::sort(pairs[tile].shapes);
    std::vector<BodyPair>& spheres = pairs[tile].spheres;
    const auto latecomers = std::ranges::is_sorted_until(spheres);
    std::sort(latecomers, spheres.end());
    std::inplace_merge(spheres.begin(), latecomers, spheres.end());
  });
  return pairs;
}

}  // namespace riprap
