#include "geometry/distance_field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "geometry/mesh_edges.hpp"
#include "geometry/triangle.hpp"

namespace riprap {
namespace {

constexpr double most_nodes = 3e7;

struct Grid {
  Vec3 origin;
  double cell = 0;
  Vector3<int> count;

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(count.x) * count.y * count.z; }
  [[nodiscard]] std::size_t index(int i, int j, int k) const {
    return i + static_cast<std::size_t>(count.x) * (j + static_cast<std::size_t>(count.y) * k);
  }
  [[nodiscard]] std::ptrdiff_t stride(int axis) const {
    return static_cast<std::ptrdiff_t>(index(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0));
  }
  [[nodiscard]] Vec3 point(int i, int j, int k) const { return origin + cell * cast<double>(Vector3<int>{i, j, k}); }

  // The first and last nodes within `margin` cells of a triangle's box.
  [[nodiscard]] std::pair<Vector3<int>, Vector3<int>> around(const Triangle& t, double margin) const {
    const Vec3 low = (lesser(t.a, lesser(t.b, t.c)) - origin) / cell;
    const Vec3 high = (greater(t.a, greater(t.b, t.c)) - origin) / cell;
    std::pair<Vector3<int>, Vector3<int>> range;
    for (int axis = 0; axis < 3; ++axis) {
      range.first[axis] = std::max(0, static_cast<int>(std::ceil(low[axis] - margin)));
      range.second[axis] = std::min(count[axis] - 1, static_cast<int>(std::floor(high[axis] + margin)));
    }
    return range;
  }
};

Grid grid_around(const TriangleMesh& mesh, double cell) {
  Vec3 low = mesh.vertices.front();
  Vec3 high = low;
  for (const Vec3& vertex : mesh.vertices) {
    low = lesser(low, vertex);
    high = greater(high, vertex);
  }
  // Room for the spline's support and for contact points across a gap.
  const double margin = 2 * cell + 0.04;
  Grid grid{.cell = cell};
  double nodes = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double count = std::ceil((high[axis] - low[axis] + 2 * margin) / cell) + 1;
    nodes *= count;
    if (nodes > most_nodes) {
      throw InputError("it is too sharp or too slender for this contact.surface_tolerance; raise the tolerance");
    }
    grid.count[axis] = static_cast<int>(count);
    // Off the centre by a hair, so that no row of nodes runs exactly through an edge of a symmetric mesh.
    grid.origin[axis] = (low[axis] + high[axis] - (count - 1) * cell) / 2 + 1e-6 * cell * std::sqrt(2.0 + axis);
  }
  return grid;
}

Triangle triangle_of(const TriangleMesh& mesh, std::size_t index) {
  const auto& [a, b, c] = mesh.triangles[index];
  return {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
}

struct Nearest {
  Vec3f point;
  float distance2 = std::numeric_limits<float>::infinity();
  std::int32_t triangle = -1;
};

// Exact for the nodes within two cells of the surface, which are all that the zero level depends on much.
std::vector<Nearest> nearest_in_band(const TriangleMesh& mesh, const Grid& grid) {
  constexpr double band = 2;
  std::vector<Nearest> nearest(grid.size());
  for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
    const Triangle t = triangle_of(mesh, index);
    const Vec3 normal = normalized(cross(t.b - t.a, t.c - t.a));
    const Vec3 low = lesser(t.a, lesser(t.b, t.c));
    const Vec3 high = greater(t.a, greater(t.b, t.c));
    const auto [first, last] = grid.around(t, band);
    for (int k = first.z; k <= last.z; ++k) {
      for (int j = first.y; j <= last.y; ++j) {
        for (int i = first.x; i <= last.x; ++i) {
          const Vec3 p = grid.point(i, j, k);
          Nearest& best = nearest[grid.index(i, j, k)];
          const double height = dot(p - t.a, normal);
          const double at_least = std::max(height * height, norm2(greater(greater(low - p, p - high), Vec3{})));
          if (at_least >= std::min<double>(best.distance2, band * band * grid.cell * grid.cell)) continue;
          const Vec3 q = nearest_on_triangle(t, p);
          const auto distance2 = static_cast<float>(norm2(q - p));
          if (distance2 < best.distance2) best = {cast<float>(q), distance2, static_cast<std::int32_t>(index)};
        }
      }
    }
  }
  return nearest;
}

// Each node takes the nearest of the surface points that its three earlier neighbours know, in one of eight orders.
void sweep(const Grid& grid, const Vector3<int>& way, std::vector<Nearest>& nearest) {
  const auto along = [&](int axis, int step) { return way[axis] > 0 ? step : grid.count[axis] - 1 - step; };
  const std::ptrdiff_t back[3] = {-way.x * grid.stride(0), -way.y * grid.stride(1), -way.z * grid.stride(2)};
  for (int k = 1; k < grid.count.z; ++k) {
    for (int j = 1; j < grid.count.y; ++j) {
      for (int i = 1; i < grid.count.x; ++i) {
        const Vec3f p = cast<float>(grid.point(along(0, i), along(1, j), along(2, k)));
        Nearest* here = &nearest[grid.index(along(0, i), along(1, j), along(2, k))];
        for (const std::ptrdiff_t offset : back) {
          const Nearest& other = here[offset];
          if (other.triangle < 0) continue;
          const float distance2 = norm2(other.point - p);
          if (distance2 < here->distance2) *here = {other.point, distance2, other.triangle};
        }
      }
    }
  }
}

// Moves each node's point to the nearest on its triangle.
void tighten(const TriangleMesh& mesh, const Grid& grid, std::vector<Nearest>& nearest) {
  for (int k = 0; k < grid.count.z; ++k) {
    for (int j = 0; j < grid.count.y; ++j) {
      for (int i = 0; i < grid.count.x; ++i) {
        Nearest& here = nearest[grid.index(i, j, k)];
        const Vec3 p = grid.point(i, j, k);
        const Vec3 q = nearest_on_triangle(triangle_of(mesh, here.triangle), p);
        here = {cast<float>(q), static_cast<float>(norm2(q - p)), here.triangle};
      }
    }
  }
}

// How many times the surface winds around each node, from its crossings of the rows along x.
std::vector<int> winding_numbers(const TriangleMesh& mesh, const Grid& grid) {
  std::vector<int> winding(grid.size());
  for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
    const Triangle t = triangle_of(mesh, index);
    const auto [first, last] = grid.around(t, 0);
    for (int k = first.z; k <= last.z; ++k) {
      for (int j = first.y; j <= last.y; ++j) {
        const Vec3 p = grid.point(0, j, k);
        const Vec3 areas{cross(t.b - p, t.c - p).x, cross(t.c - p, t.a - p).x, cross(t.a - p, t.b - p).x};
        const bool leaves = areas.x > 0 && areas.y > 0 && areas.z > 0;
        if (!leaves && !(areas.x < 0 && areas.y < 0 && areas.z < 0)) continue;
        const double x = dot(areas, Vec3{t.a.x, t.b.x, t.c.x}) / (areas.x + areas.y + areas.z);
        winding[grid.index(static_cast<int>(std::ceil((x - p.x) / grid.cell)), j, k)] += leaves ? -1 : 1;
      }
    }
  }
  for (std::size_t index = 0; index < winding.size(); ++index) {
    if (index % grid.count.x != 0) winding[index] += winding[index - 1];
  }
  return winding;
}

// A B-spline blurs its coefficients. Taking a sixth of each second difference off them undoes that to second order.
void sharpen(const Grid& grid, std::vector<float>& values) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<float> before = values;
    const auto stride = static_cast<std::size_t>(grid.stride(axis));
    const std::size_t block = stride * grid.count[axis];
    for (std::size_t start = 0; start < values.size(); start += block) {
      for (std::size_t index = start + stride; index < start + block - stride; ++index) {
        values[index] -= (before[index - stride] - 2 * before[index] + before[index + stride]) / 6;
      }
    }
  }
}

double surface_error(const TriangleMesh& mesh, const FieldView& field) {
  const auto error = [&](const Vec3& p) { return static_cast<double>(std::abs(field.value(cast<float>(p)))); };
  double worst = 0;
  for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
    const Triangle t = triangle_of(mesh, index);
    worst = std::max({worst, error(t.a), error(t.b), error(t.c), 2 * error(0.5 * (t.a + t.b)),
                      2 * error(0.5 * (t.b + t.c)), 2 * error(0.5 * (t.c + t.a))});
  }
  return worst;
}

// How far the zero level falls short of the corners, near which the field grows more slowly than the distance.
double corner_error(const TriangleMesh& mesh, const FieldView& field) {
  double worst = 0;
  for (const Vec3& vertex : mesh.vertices) {
    const Jet jet = field.jet(cast<float>(vertex));
    worst = std::max<double>(worst, jet.value / std::max(norm(jet.gradient), 0.5F));
  }
  return worst;
}

// Whether sharp edges are more than a rare feature, as on a box and not on a pebble.
bool is_sharp(const TriangleMesh& mesh) {
  const auto normal = [&](const MeshEdges::Side& side) {
    const Triangle t = triangle_of(mesh, side.triangle);
    return normalized(cross(t.b - t.a, t.c - t.a));
  };
  double length = 0;
  MeshEdges(mesh).for_each([&](std::span<const MeshEdges::Side> sides) {
    if (sides.size() != 2 || dot(normal(sides[0]), normal(sides[1])) > 0.35) return;
    length += norm(mesh.vertices[sides[0].high] - mesh.vertices[sides[0].low]);
  });
  return length > 5;
}

}  // namespace

DistanceField::DistanceField(const TriangleMesh& mesh, double tolerance) {
  const bool sharp = is_sharp(mesh);
  for (double cell = std::min(3.125 * tolerance, 1.0 / 24);;) {
    build(mesh, cell);
    view_.sharp = sharp;
    const double error = std::max(surface_error(mesh, view_), sharp ? 2 * corner_error(mesh, view_) : 0);
    if (error <= tolerance) return;
    // A corner is rounded in proportion to the cell.
    cell *= std::clamp(0.9 * tolerance / error, 0.4, 0.85);
  }
}

void DistanceField::build(const TriangleMesh& mesh, double cell) {
  const Grid grid = grid_around(mesh, cell);
  std::vector<Nearest> nearest = nearest_in_band(mesh, grid);
  for (int order = 0; order < 8; ++order) {
    sweep(grid, {order % 2 == 0 ? 1 : -1, order / 2 % 2 == 0 ? 1 : -1, order / 4 == 0 ? 1 : -1}, nearest);
  }
  tighten(mesh, grid, nearest);
  const std::vector<int> winding = winding_numbers(mesh, grid);

  coefficients_ = std::vector<float>(grid.size());
  for (std::size_t index = 0; index < grid.size(); ++index) {
    coefficients_[index] = (winding[index] > 0 ? -1.0F : 1.0F) * std::sqrt(nearest[index].distance2);
  }
  sharpen(grid, coefficients_);
  view_ = {.coefficients = coefficients_.data(),
           .row = grid.count.x,
           .layer = grid.count.x * grid.count.y,
           .origin = cast<float>(grid.origin),
           .last = cast<float>(grid.count) - Vec3f{2.001F, 2.001F, 2.001F},
           .cell = static_cast<float>(cell),
           .per_cell = static_cast<float>(1 / cell)};
}

}  // namespace riprap
