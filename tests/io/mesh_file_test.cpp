#include "io/mesh_file.hpp"

#include <gmock/gmock.h>

#include <map>

#include "geometry/descriptors.hpp"
#include "geometry/primitives.hpp"
#include "io/delimited_table.hpp"
#include "support/meshes.hpp"
#include "support/scratch_file.hpp"
#include "support/shared_data.hpp"

namespace riprap {
namespace {

using testing::append_bytes;
using ::testing::HasSubstr;

std::string text_stl(const TriangleMesh& mesh) {
  std::string text = "solid sample\n";
  for (const auto& triangle : mesh.triangles) {
    text += "facet normal 0 0 0\n outer loop\n";
    for (const auto corner : triangle) {
      const auto [x, y, z] = mesh.vertices[corner];
      text += fmt::format("  vertex {} {} {}\n", x, y, z);
    }
    text += " endloop\nendfacet\n";
  }
  return text + "endsolid sample\n";
}

// The body of an OFF file, and of a PLY file as text.
std::string listing(const TriangleMesh& mesh) {
  std::string text;
  for (const auto& [x, y, z] : mesh.vertices) {
    text += fmt::format("{} {} {}\n", x, y, z);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    text += fmt::format("3 {} {} {}\n", a, b, c);
  }
  return text;
}

std::string ply_header(const TriangleMesh& mesh, const char* format) {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty double x\nproperty double y\nproperty double z\n"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      format, mesh.vertices.size(), mesh.triangles.size());
}

std::string binary_ply(const TriangleMesh& mesh) {
  std::string bytes = ply_header(mesh, "binary_little_endian");
  for (const Vec3& vertex : mesh.vertices) {
    append_bytes(bytes, vertex);
  }
  for (const auto& triangle : mesh.triangles) {
    bytes += '\3';
    append_bytes(bytes, triangle);
  }
  return bytes;
}

std::map<std::string, std::string> in_every_format(const TriangleMesh& mesh) {
  return {{"binary.stl", testing::binary_stl(mesh)},
          {"called-solid.STL", testing::binary_stl(mesh).replace(0, 5, "solid")},
          {"text.stl", text_stl(mesh)},
          {"text.obj", testing::obj_text(mesh)},
          {"text.off", fmt::format("OFF\n{} {} 0\n", mesh.vertices.size(), mesh.triangles.size()) + listing(mesh)},
          {"text.ply", ply_header(mesh, "ascii") + listing(mesh)},
          {"binary.ply", binary_ply(mesh)}};
}

MeshFile read(const std::string& name, std::string_view content, double unit = 1, int up = 2) {
  return read_mesh(testing::ScratchFile(name, content).path(), unit, up);
}

// The error or the warning.
std::string complaint(const std::string& name, std::string_view content) {
  try {
    return read(name, content).warning;
  } catch (const InputError& error) {
    return error.what();
  }
}

double volume(const MeshFile& file) { return file.defects.closed ? mass_properties(file.mesh).volume : 0; }

TEST(MeshFile, EveryFormatGivesTheSameBoxInMetres) {
  for (const auto& [name, content] : in_every_format(box_mesh({1, 2, 3}))) {
    const MeshFile file = read(name, content, 1e-3);
    EXPECT_NEAR(volume(file), 6e-9, 1e-22) << name;
    EXPECT_EQ(file.mesh.vertices.size(), 8) << name;
    EXPECT_EQ(file.warning, "");
  }
}

TEST(MeshFile, TheUpAxisBecomesZWithoutMirroring) {
  const std::string box = testing::obj_text(testing::moved(box_mesh({1, 2, 3}), {10, 20, 30}));
  for (const int up : {0, 1, 2}) {
    const MassProperties mass = mass_properties(read("box.obj", box, 1, up).mesh);
    EXPECT_NEAR(mass.centroid.z, 10 * (up + 1), 1e-12);
    EXPECT_NEAR(mass.volume, 6, 1e-12);
  }
}

TEST(MeshFile, SurveyCoordinatesKeepTheirDigits) {
  const auto files = in_every_format(testing::moved(box_mesh({0.1, 0.2, 0.3}), {512345.678, 5412345.678, 100}));
  for (const char* name : {"text.stl", "text.obj", "text.off", "text.ply", "binary.ply"}) {
    EXPECT_NEAR(volume(read(name, files.at(name))), 0.006, 1e-9) << name;
  }
}

TEST(MeshFile, ConcaveFacesAreCutInsideTheirOutline) {
  // An L of three unit squares, starting at a corner that does not see all of it.
  const MeshFile file =
      read("l.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 \\\n4 5 6\n", 1e-6);
  EXPECT_NEAR(mass_properties(file.mesh).area, 3e-12, 1e-24);
}

TEST(MeshFile, TextAsOtherProgramsWriteIt) {
  EXPECT_NEAR(volume(read("a.obj",
                          "mtllib gone.mtl\r\nv 0 0 0\r\nv 1,5 0 0 # far\r\nv 0 2 0 1 0 0\r\nv 0 0 +2e0\r\n"
                          "f 1/1/1 3//1 2/1\r\nf -4 -3 -1\r\nf 2 3 4\r\nf 1 4 3")),
              1, 1e-15);
  const MeshFile facet = read("a.stl",
                              "\xEF\xBB\xBF SOLID\nFACET NORMAL -1.#IND nan 0\nOUTER LOOP\nVERTEX 0 0 0\n"
                              "VERTEX 2 0 0\nVERTEX 0 1 0\nENDLOOP\nENDFACET\nENDSOLID");
  EXPECT_EQ(mass_properties(facet.mesh).area, 1);
  EXPECT_NEAR(volume(read("a.stl", testing::binary_stl(box_mesh({1, 2, 3})).replace(80, 1, 1, '\0'))), 6, 1e-14);
}

TEST(MeshFile, AFileCutAnywhereIsCalledTruncated) {
  const TriangleMesh mesh = testing::cone(1, 2, 10);
  for (const auto& [name, content] : in_every_format(mesh)) {
    for (std::size_t length = 1; length < content.size(); ++length) {
      const std::string cut = content.substr(0, length);
      const std::string said = complaint(name, cut);
      if (said.empty()) {
        // Either nothing of the mesh was lost, or an OBJ file lost whole faces and shows it by its open edges.
        const MeshFile file = read(name, cut);
        ASSERT_TRUE(file.defects.closed ? file.mesh.triangles.size() == mesh.triangles.size()
                                        : name == "text.obj" && cut.ends_with('\n') && file.defects.open_edges > 0)
            << name << " cut to " << length;
      } else {
        ASSERT_THAT(said, ::testing::AllOf(HasSubstr(name), HasSubstr("truncated"))) << "cut to " << length;
      }
    }
  }
}

TEST(MeshFile, OtherSignsOfTruncation) {
  const TriangleMesh box = box_mesh({1, 1, 1});
  const std::string obj = testing::obj_text(box);
  EXPECT_THAT(complaint("a.obj", "#\n# Faces: 13\n" + obj), HasSubstr("truncated: it declares 13 faces and holds 12"));
  EXPECT_THAT(complaint("a.obj", obj + "o second\nv 5 5 5\n"), HasSubstr("truncated"));
  EXPECT_THAT(complaint("a.stl", testing::binary_stl(box).substr(0, 400) + std::string(284, '\0')),
              HasSubstr("truncated"));
}

TEST(MeshFile, BadFilesAreNamedForWhatTheyAre) {
  TriangleMesh box = box_mesh({1, 1, 1});
  EXPECT_THAT(complaint("a.stl", ""), HasSubstr("a.stl: the file is empty"));
  EXPECT_THAT(complaint("a.step", "ISO-10303-21;"), HasSubstr("a.step: unknown mesh format"));
  EXPECT_THAT(complaint("a.obj", "<html>\n"), HasSubstr("holds no mesh"));
  EXPECT_THAT(complaint("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"), HasSubstr("none of its faces has any area"));
  EXPECT_THAT(complaint("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 0 1 2\n"), HasSubstr("line 4: there is no vertex 0"));
  EXPECT_THAT(complaint("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n"), HasSubstr("not among the 3 listed"));
  EXPECT_THAT(complaint("a.obj", "v 0 0 1.#INF\n"), HasSubstr("line 1: expected a finite coordinate"));
  EXPECT_THAT(complaint("a.stl", testing::binary_stl(box).replace(80, 1, 1, '\7')),
              HasSubstr("declares 7 triangles and holds 12"));
  EXPECT_THAT(complaint("a.off", "OFF\n8 11 0\n" + listing(box)), HasSubstr("more than the 8 vertices and 11 faces"));
  EXPECT_THAT(complaint("a.ply", binary_ply({.vertices = box.vertices})), HasSubstr("point cloud"));
  EXPECT_THAT(complaint("a.obj", testing::obj_text(testing::joined(box, testing::moved(box, {0.5, 0, 0})))),
              HasSubstr("overlap"));
  EXPECT_THAT([] { read_mesh("nowhere.stl", 1); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("nowhere.stl: no such file")));
  box.vertices[3].y = std::nan("");
  for (const auto& [name, content] : in_every_format(box)) {
    EXPECT_THAT(complaint(name, content), HasSubstr("finite"));
  }
}

class ReferenceMeshes : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(data())) {
      GTEST_SKIP() << "no reference data";
    }
  }
  static std::filesystem::path data() { return testing::shared_folder() / "data"; }
  static MeshFile sample(const std::string& name) { return read_mesh(data() / "mesh-formats" / name, 1); }
};

TEST_F(ReferenceMeshes, GravelHasTheVolumeAndConvexityOfItsIndex) {
  DelimitedTable index(data() / "gravel" / "index.csv");
  index.next_row();
  int grains = 0;
  for (; index.next_row(); ++grains) {
    const MeshFile file = read_mesh(data() / "gravel" / index.cells()[0], 1e-3);
    EXPECT_EQ(file.mesh.triangles.size(), 1280);
    EXPECT_NEAR(1e9 * volume(file) / index.number(4, "volume"), 1, 1e-5);
    EXPECT_NEAR(convexity(file.mesh), index.number(6, "convexity"), 1e-4);
  }
  EXPECT_EQ(grains, 95);
}

TEST_F(ReferenceMeshes, CubesInEveryDialectHaveUnitVolume) {
  for (const char* name :
       {"assimp/Cube.off", "assimp/box.obj", "assimp/box_UTF16BE.obj", "assimp/box_longline.obj",
        "assimp/box_without_lineending.obj", "assimp/cube.ply", "assimp/cube_binary.ply",
        "assimp/cube_binary_header_with_RN_newline.ply", "assimp/cube_binary_starts_with_nl.ply",
        "assimp/cube_with_vertexcolors.obj", "assimp/testmixed.obj", "trimesh/cube.OBJ", "trimesh/cubevt.obj",
        "trimesh/cube_blender_uv.ply", "trimesh/cube_blender_uv_meshlab.ply", "trimesh/unit_cube.STL"}) {
    EXPECT_NEAR(volume(sample(name)), 1, 1e-5) << name;
  }
}

TEST_F(ReferenceMeshes, OneSceneInThreeEncodingsHasFiveSolids) {
  const double expected = volume(sample("happly/platonic_shelf_ascii.ply"));
  for (const char* name : {"happly/platonic_shelf.ply", "happly/platonic_shelf_big_endian.ply"}) {
    EXPECT_EQ(sample(name).defects.pieces, 5);
    EXPECT_NEAR(volume(sample(name)) / expected, 1, 1e-6);
  }
}

TEST_F(ReferenceMeshes, EachOtherFileIsReadAndNamedForWhatItIs) {
  for (const char* name : {"assimp/cube_uv.ply", "trimesh/20mm-xyz-cube.stl", "trimesh/angle_block.STL",
                           "trimesh/comments.off", "trimesh/whitespace.off", "trimesh/joined_tetrahedra.obj",
                           "trimesh/multibody.stl", "trimesh/negative_indices.obj", "trimesh/not_convex.obj",
                           "trimesh/tet.ply", "trimesh/two_objects_mixed_case_names.stl",
                           "../meshes/koala_low_resolution.obj", "../meshes/spot_low_resolution.obj"}) {
    EXPECT_TRUE(sample(name).defects.closed) << name;
    EXPECT_EQ(sample(name).warning, "");
  }
  for (const char* name :
       {"assimp/3DSMaxExport.STL", "assimp/concave_polygon.obj", "assimp/multiple_spaces.obj",
        "assimp/sphereWithHole.stl", "assimp/triangle_with_empty_solid.stl", "assimp/triangle_with_two_solids.stl",
        "trimesh/polygonfaces.obj", "trimesh/soup.stl", "trimesh/teapot.stl"}) {
    EXPECT_FALSE(sample(name).defects.closed) << name;
  }
  EXPECT_EQ(sample("../meshes/plane_holes.obj").defects.open_edges, 341);
  EXPECT_THAT(sample("trimesh/two_objects.obj").warning, HasSubstr("overlap"));
  EXPECT_THAT([] { sample("trimesh/points_ascii.ply"); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("point cloud")));
}

}  // namespace
}  // namespace riprap
