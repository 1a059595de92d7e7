#include "geometry/mesh_repair.hpp"

#include <gtest/gtest.h>

#include "geometry/mass_properties.hpp"
#include "geometry/primitives.hpp"
#include "support/meshes.hpp"

namespace riprap {
namespace {

using testing::joined;
using testing::moved;

TriangleMesh cube(double edge, const Vec3& centre = {}) { return moved(box_mesh({edge, edge, edge}), centre); }

TriangleMesh inside_out(TriangleMesh mesh) {
  for (auto& triangle : mesh.triangles) {
    std::swap(triangle[0], triangle[1]);
  }
  return mesh;
}

MeshDefects expect_solid(TriangleMesh mesh, double volume) {
  const MeshDefects defects = repair(mesh);
  EXPECT_TRUE(defects.closed);
  EXPECT_NEAR(mass_properties(mesh).volume, volume, 1e-12);
  for (const auto& [a, b, c] : mesh.triangles) {
    EXPECT_GT(norm(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a])), 1e-3);
  }
  return defects;
}

TEST(Repair, SoundMeshesNeedNone) {
  for (TriangleMesh mesh : {cube(1), icosphere(2), testing::torus(2, 1, 12, 8), testing::cone(1, 2, 9)}) {
    const MeshDefects defects = repair(mesh);
    EXPECT_TRUE(defects.closed);
    EXPECT_EQ(defects.pieces, 1);
    EXPECT_EQ(defects.flipped_triangles + defects.degenerate_triangles + defects.duplicate_triangles, 0);
  }
}

TEST(Repair, WeldsLooseTrianglesAtAnyScale) {
  for (const double edge : {1e-9, 1.0, 1e6}) {
    const TriangleMesh whole = cube(edge);
    TriangleMesh loose;
    for (const auto& [a, b, c] : whole.triangles) {
      const Vec3 noise = 1e-8 * edge * Vec3{1.0 * a, 1.0 * b, 1.0 * c};
      loose = joined(loose, moved({{whole.vertices[a], whole.vertices[b], whole.vertices[c]}, {{0, 1, 2}}}, noise));
    }
    EXPECT_TRUE(repair(loose).closed);
    EXPECT_EQ(loose.vertices.size(), 8);
  }
}

TEST(Repair, TurnsTrianglesOutward) {
  TriangleMesh mesh = cube(1);
  std::swap(mesh.triangles[0][0], mesh.triangles[0][1]);
  EXPECT_EQ(expect_solid(mesh, 1).flipped_triangles, 1);
  EXPECT_EQ(expect_solid(inside_out(cube(1)), 1).flipped_triangles, 12);
  EXPECT_EQ(expect_solid(joined(cube(2), inside_out(cube(1, {5, 0, 0}))), 9).pieces, 2);
}

TEST(Repair, CavitiesStayCavities) {
  const TriangleMesh hollow = joined(cube(3), inside_out(cube(2)));
  EXPECT_EQ(expect_solid(hollow, 19).flipped_triangles, 0);
  EXPECT_EQ(expect_solid(inside_out(hollow), 19).cavities, 1);
  EXPECT_EQ(expect_solid(joined(hollow, cube(1)), 20).cavities, 1);
}

TEST(Repair, NamesPiecesThatOverlapButNotThoseThatTouch) {
  EXPECT_EQ(expect_solid(joined(cube(2), cube(1, {1, 0, 0})), 9).overlapping_pieces, 2);
  EXPECT_EQ(expect_solid(joined(cube(2), cube(1, {1.5, 0, 0})), 9).overlapping_pieces, 0);
}

TEST(Repair, SolidsMayShareAnEdgeOrAFace) {
  EXPECT_EQ(expect_solid(joined(cube(1), cube(1, {1, 1, 0})), 2).non_manifold_edges, 1);
  EXPECT_EQ(expect_solid(joined(cube(1), cube(1, {1, 0, 0})), 2).duplicate_triangles, 4);
  const TriangleMesh other_diagonal = moved(cube(1), {1, 0, 0}, about_axis({1, 0, 0}, pi / 2));
  EXPECT_EQ(expect_solid(inside_out(joined(cube(1), other_diagonal)), 2).pieces, 1);
}

TEST(Repair, DropsDuplicatesAndBackFaces) {
  TriangleMesh mesh = cube(1);
  mesh.triangles.push_back(mesh.triangles[3]);
  EXPECT_EQ(expect_solid(mesh, 1).duplicate_triangles, 1);
  EXPECT_EQ(expect_solid(joined(cube(1), inside_out(cube(1))), 1).duplicate_triangles, 12);
}

TEST(Repair, RemovesSliversWithoutOpeningTheSurface) {
  TriangleMesh mesh = cube(1);
  const auto [a, b, c] = mesh.triangles[0];
  mesh.vertices.push_back(0.5 * (mesh.vertices[a] + mesh.vertices[b]));
  mesh.vertices.push_back(0.5 * (mesh.vertices[a] + mesh.vertices[8]));
  mesh.triangles[0] = {8, b, c};
  mesh.triangles.insert(mesh.triangles.end(), {{a, 9, c}, {9, 8, c}, {a, 8, 9}, {a, b, 8}, {a, a, b}});
  EXPECT_EQ(expect_solid(mesh, 1).degenerate_triangles, 3);
}

TEST(Repair, CountsTheEdgesOfAHole) {
  TriangleMesh mesh = cube(1);
  mesh.triangles.pop_back();
  const MeshDefects defects = repair(mesh);
  EXPECT_FALSE(defects.closed);
  EXPECT_EQ(why_not_closed(defects), "has 3 open edges");
}

TEST(Repair, ATwoSidedSheetIsNoSolid) {
  TriangleMesh sheet{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {{0, 1, 2}, {0, 2, 3}, {1, 0, 3}, {1, 3, 2}}};
  const MeshDefects defects = repair(sheet);
  EXPECT_FALSE(defects.closed);
  EXPECT_EQ(why_not_closed(defects), "encloses no volume");
  TriangleMesh nothing;
  EXPECT_FALSE(repair(nothing).closed);
}

}  // namespace
}  // namespace riprap
