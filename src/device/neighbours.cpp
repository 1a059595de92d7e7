// Each size class has a grid of its own, as on the CPU. The balls are sorted by class and cell, and a row of cells is
// found by bisection, so that empty space costs nothing.

#include "device/neighbours.hpp"

#include "collision/cells.hpp"

namespace riprap::device {
namespace {

constexpr std::uint64_t of_shapes = std::uint64_t{1} << 62U;
constexpr Index most_classes = 32;
constexpr unsigned cell_bits = 19;  // along each axis, after which cells repeat
constexpr std::uint64_t last_cell = (std::uint64_t{1} << cell_bits) - 1;

struct Ball {
  Vec3 centre;
  double radius;  // with half the skin
  Index body;
};

struct Wall {
  PlaneAt plane;
  Index body;
};

struct Grid {
  BodiesView bodies;
  Vec3 low;
  double smallest_radius;
  double largest_radius;
  double skin;
  Index classes;
  double per_cell[most_classes];  // zero for a class that is empty
  Items<std::uint64_t> keys;
  Items<Ball> balls;
  Items<Wall> walls;

  [[nodiscard]] RIPRAP_KERNEL Index class_of(Index body) const {
    const auto own = static_cast<Index>(size_class(bodies.radius(body), smallest_radius));
    return own < classes ? own : classes - 1;
  }
  [[nodiscard]] RIPRAP_KERNEL Ball ball_of(Index body) const {
    return {bodies.wrapped(bodies.marks[body].position), bodies.radius(body) + skin / 2, body};
  }
  // An image may lie below `low`, and counts back from the last cell.
  [[nodiscard]] RIPRAP_KERNEL Vector3<std::uint64_t> cell_of(const Vec3& point, Index level) const {
    const auto along = [&](double length) {
      return static_cast<std::uint64_t>(
          static_cast<std::int64_t>(clamped(::floor(length * per_cell[level]), -0x1p62, 0x1p62)) + 1);
    };
    return {along(point.x - low.x), along(point.y - low.y), along(point.z - low.z)};
  }
  static RIPRAP_KERNEL std::uint64_t key_at(Index level, std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    return ((std::uint64_t{level} << cell_bits | (z & last_cell)) << cell_bits | (y & last_cell)) << cell_bits |
           (x & last_cell);
  }

  // Calls visit(body) for those that overlap the ball and come after it: in a larger class, or with a higher index.
  template <class Visit>
  RIPRAP_KERNEL void for_later(const Ball& ball, Index own, const Visit& visit) const {
    for (Index level = own; level < classes; ++level) {
      if (per_cell[level] == 0) continue;
      const Vector3<std::uint64_t> cell = cell_of(ball.centre, level);
      const std::uint64_t x = cell.x & last_cell;
      const Index width = x == 0 || x == last_cell ? 1 : 3;  // of a run of cells that does not wrap
      for (Index run = 0; run < 27; run += width) {
        const std::uint64_t first = key_at(level, x + run % 3 - 1, cell.y + run / 3 % 3 - 1, cell.z + run / 9 - 1);
        for (Index place = first_from(keys, first); place < keys.size && keys[place] < first + width; ++place) {
          const Ball& other = balls[place];
          const double reach = ball.radius + other.radius;
          if (norm2(other.centre - ball.centre) < reach * reach && (level > own || other.body > ball.body))
            visit(other.body);
        }
      }
    }
  }

  // Calls visit(key) for each pair that is the ball's to find. In periodic space one may come twice.
  template <class Visit>
  RIPRAP_KERNEL void for_pairs(Index place, double swelling, const Visit& visit) const {
    const Ball ball{balls[place].centre, swelling * balls[place].radius, balls[place].body};
    const DeviceBody one = bodies.records[ball.body];
    const Placed a = bodies.marked(ball.body);
    const auto offer = [&](Index other) {
      const Placed b = bodies.marked(other);
      const bool first = leads(a, one.facts.id, b, bodies.facts(other).id);
      if (!may_meet(one.facts, bodies.facts(other)) || !(first ? can_touch(a, b) : can_touch(b, a))) return;
      const bool spheres = !bodies.conversion.laws().hard && a.shape->kind() == ShapeKind::sphere &&
                           b.shape->kind() == ShapeKind::sphere;
      visit(key_of(first ? BodyPair{ball.body, other} : BodyPair{other, ball.body}) | (spheres ? 0 : of_shapes));
    };
    const Index own = class_of(ball.body);
    if (bodies.space.periodic) {
      bodies.space.period.for_images(ball.centre, ball.radius + largest_radius, [&](const Vec3& image) {
        for_later({image, ball.radius, ball.body}, own, offer);
      });
    } else {
      for_later(ball, own, offer);
    }
    for (Index number = 0; number < walls.size; ++number) {
      const Wall& wall = walls[number];
      if (dot(wall.plane.normal, ball.centre - wall.plane.position) < ball.radius + skin / 2) offer(wall.body);
    }
  }
};

Grid empty_grid(const Bodies& bodies, const Extent& extent, double skin) {
  const auto classes = static_cast<Index>(size_class(extent.largest_radius, extent.smallest_radius) + 1);
  Grid grid{bodies.view(),
            extent.low,
            extent.smallest_radius,
            extent.largest_radius + skin / 2,
            skin,
            classes < most_classes ? classes : most_classes};
  for (Index level = 0; level < grid.classes; ++level) {
    const auto radius = [=] RIPRAP_KERNEL(Index body) {
      return Most{grid.bodies.bounded(body) && grid.class_of(body) == level ? grid.bodies.radius(body) : 0};
    };
    const double largest = Sum<Most>().add(bodies.slots(), radius).total().value;
    grid.per_cell[level] = largest > 0 ? 1 / (2 * largest + skin) : 0;
  }
  return grid;
}

Buffer<Wall> walls_of(const Bodies& all) {
  const BodiesView bodies = all.view();
  const Buffer<Index> planes = chosen(lay_out(
      all.named(), [=] RIPRAP_KERNEL(Index body) { return bodies.marked(body).shape->kind() == ShapeKind::plane; }));
  const Items<Index> numbers = planes.items();
  return tabulate<Wall>(planes.size(), [=] RIPRAP_KERNEL(Index number) {
    const Mark& mark = bodies.marks[numbers[number]];
    return Wall{{mark.position, rotate(mark.orientation, Vec3{0, 0, 1})}, numbers[number]};
  });
}

}  // namespace

NearPairs near_pairs(const Bodies& bodies, const Extent& extent, double skin) {
  if (extent.largest_radius == 0) return {};
  Grid grid = empty_grid(bodies, extent, skin);
  Buffer<Index> members =
      chosen(lay_out(bodies.slots(), [=] RIPRAP_KERNEL(Index body) { return grid.bodies.bounded(body); }));
  const Items<Index> member = members.items();
  Buffer<std::uint64_t> cells = tabulate<std::uint64_t>(members.size(), [=] RIPRAP_KERNEL(Index place) {
    const Index level = grid.class_of(member[place]);
    const Vector3<std::uint64_t> cell = grid.cell_of(grid.ball_of(member[place]).centre, level);
    return Grid::key_at(level, cell.x, cell.y, cell.z);
  });
  sort_by_key(cells, members);
  const Buffer<Ball> balls =
      tabulate<Ball>(members.size(), [=] RIPRAP_KERNEL(Index place) { return grid.ball_of(member[place]); });
  const Buffer<Wall> walls = walls_of(bodies);
  grid.keys = cells.items();
  grid.balls = balls.items();
  grid.walls = walls.items();

  // Two kernels may round differently, so the count errs upwards. Spare places sort to the end.
  const Runs runs = lay_out(balls.size(), [=] RIPRAP_KERNEL(Index place) {
    Index count = 0;
    grid.for_pairs(place, 1 + 1e-6, [&](std::uint64_t /*key*/) { ++count; });
    return count;
  });
  Buffer<std::uint64_t> found(runs.total);
  const Items<Index> starts = runs.starts.items();
  const Items<std::uint64_t> room = found.items();
  for_each(balls.size(), [=] RIPRAP_KERNEL(Index place) {
    Index next = starts[place];
    grid.for_pairs(place, 1, [&](std::uint64_t key) { room[next++] = key; });
    while (next < starts[place + 1]) room[next++] = 2 * of_shapes;
  });
  sort_and_drop_repeats(found);

  const Items<std::uint64_t> keys = found.items();
  const std::vector<Index> ends =
      tabulate<Index>(2, [=] RIPRAP_KERNEL(Index kind) { return first_from(keys, (kind + 1) * of_shapes); }).all();
  const Index spheres = ends[0];
  return {tabulate<std::uint64_t>(spheres, [=] RIPRAP_KERNEL(Index pair) { return keys[pair]; }),
          tabulate<std::uint64_t>(ends[1] - spheres,
                                  [=] RIPRAP_KERNEL(Index pair) { return keys[spheres + pair] - of_shapes; })};
}

}  // namespace riprap::device
