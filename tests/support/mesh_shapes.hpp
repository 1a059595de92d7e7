#pragma once

#include "collision/shape_pair.hpp"
#include "geometry/irregular.hpp"
#include "geometry/primitives.hpp"
#include "support/meshes.hpp"

namespace riprap::testing {

inline constexpr double surface_tolerance = 0.01;

// Through its distance field, even if it is convex. Shape::box and Shape::solid give the exact path.
inline SharedShape solid(TriangleMesh mesh) { return Shape::smoothed(std::move(mesh), surface_tolerance); }

// Puts a shape where its mesh would be, if that were scaled, turned and then shifted.
inline Placed place(const SharedShape& shape, const Vec3& shift = {}, const Quat& turn = {}, double scale = 1) {
  const Shape::Origin& origin = shape->origin();
  return {shift + rotate(turn, scale * origin.centre), turn * origin.axes, scale * origin.size, shape.get()};
}

inline SharedShape cube() {
  static const SharedShape shape = solid(box_mesh({1, 1, 1}));
  return shape;
}

// Of unit size, and the same in every test.
inline std::vector<SharedShape> grains(int count) {
  Random random(7);
  std::vector<SharedShape> shapes;
  for (TriangleMesh& mesh : irregular_grains({.convexity = 0.8, .variants = count}, random)) {
    shapes.push_back(solid(std::move(mesh)));
  }
  return shapes;
}

inline TriangleMesh tetrahedron() {
  return {{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}, {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}}};
}

// Of unit diameter.
inline TriangleMesh ball(int subdivisions) { return stretched(icosphere(subdivisions), {0.5, 0.5, 0.5}); }

inline TriangleMesh subdivided(TriangleMesh mesh, int times) {
  for (int round = 0; round < times; ++round) mesh = subdivided(mesh);
  return mesh;
}

// The open surface z = height(x, y) over a square about the origin.
template <class Height>
TriangleMesh sheet(double side, int cells, const Height& height) {
  TriangleMesh mesh;
  for (int j = 0; j <= cells; ++j) {
    for (int i = 0; i <= cells; ++i) {
      const double x = side * i / cells - side / 2;
      const double y = side * j / cells - side / 2;
      mesh.vertices.push_back({x, y, height(x, y)});
      if (i == cells || j == cells) continue;
      const int at = j * (cells + 1) + i;
      mesh.triangles.push_back({at, at + 1, at + cells + 2});
      mesh.triangles.push_back({at, at + cells + 2, at + cells + 1});
    }
  }
  return mesh;
}

inline TriangleMesh flat_floor(double side, int cells) {
  return sheet(side, cells, [](double, double) { return 0.0; });
}

// Two faces at right angles, which meet along y and open upwards.
inline TriangleMesh groove(double side, int cells) {
  return sheet(side, cells, [](double x, double) { return std::abs(x); });
}

// The lower half of a sphere about the origin.
inline TriangleMesh bowl(double radius, int subdivisions) {
  TriangleMesh mesh = stretched(icosphere(subdivisions), {radius, radius, radius});
  std::erase_if(mesh.triangles, [&](const auto& t) {
    return mesh.vertices[t[0]].z + mesh.vertices[t[1]].z + mesh.vertices[t[2]].z > 0;
  });
  return mesh;
}

// A cone without its base.
inline TriangleMesh funnel(double radius, double height, int facets) {
  TriangleMesh mesh = cone(radius, height, facets);
  std::erase_if(mesh.triangles, [](const auto& t) { return t[0] == 1; });
  return mesh;
}

// A profile that is anticlockwise in the x-z plane, drawn out along y. `fan` cuts the profile into triangles.
inline TriangleMesh extruded(const std::vector<std::array<double, 2>>& profile,
                             const std::vector<std::array<int, 3>>& fan, double width) {
  TriangleMesh mesh;
  const int count = static_cast<int>(profile.size());
  for (const double y : {-width / 2, width / 2}) {
    for (const auto& [x, z] : profile) mesh.vertices.push_back({x, y, z});
  }
  for (const auto& [a, b, c] : fan) {
    mesh.triangles.push_back({a, b, c});
    mesh.triangles.push_back({count + a, count + c, count + b});
  }
  for (int i = 0; i < count; ++i) {
    const int next = (i + 1) % count;
    mesh.triangles.push_back({i, count + i, count + next});
    mesh.triangles.push_back({i, count + next, next});
  }
  return mesh;
}

// Hangs from a ledge at z = 0, x < 0, by a claw at x = -0.6. Its centre of mass is under the claw, below the ledge.
inline TriangleMesh hook() {
  return extruded({{-0.6, 0},
                   {-0.4, 0.2},
                   {0.3, 0.2},
                   {0.3, -0.8},
                   {-1.6, -0.8},
                   {-1.6, -1.4},
                   {0.5, -1.4},
                   {0.5, 0.4},
                   {-0.8, 0.4}},
                  {{0, 1, 8}, {1, 7, 8}, {1, 2, 7}, {2, 3, 7}, {3, 6, 7}, {3, 5, 6}, {3, 4, 5}}, 0.6);
}

}  // namespace riprap::testing
