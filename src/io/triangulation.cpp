#include "io/triangulation.hpp"

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>
#include <optional>
#include <span>

#include "geometry/mesh_extent.hpp"

namespace riprap {
namespace {

using Face = std::span<const std::int32_t>;

// A fan from the first corner covers a face if none of its triangles is turned over.
bool fan_covers(const std::vector<Vec3>& vertices, Face face) {
  const auto blade = [&](std::size_t corner) {
    return cross(vertices[face[corner - 1]] - vertices[face[0]], vertices[face[corner]] - vertices[face[0]]);
  };
  Vec3 normal;
  for (std::size_t corner = 2; corner < face.size(); ++corner) {
    normal += blade(corner);
  }
  for (std::size_t corner = 2; corner < face.size(); ++corner) {
    if (dot(blade(corner), normal) < -1e-9 * norm2(normal)) {
      return false;
    }
  }
  return true;
}

// Assimp clips ears in single precision, so it gets the face at unit size, with each corner's number as a texture
// coordinate. Returns false if it finds no way, as for an outline that crosses itself.
bool clip_ears(Assimp::Importer& importer, Face face, TriangleMesh& mesh) {
  MeshExtent extent;
  for (const auto corner : face) {
    extent.include(mesh.vertices[corner]);
  }
  std::string obj;
  std::string outline = "f";
  for (std::size_t corner = 0; corner < face.size(); ++corner) {
    const Vec3 at = (mesh.vertices[face[corner]] - extent.low) / norm(extent.high - extent.low);
    obj += fmt::format("v {:.9f} {:.9f} {:.9f}\nvt {} 0\n", at.x, at.y, at.z, corner);
    outline += fmt::format(" {0}/{0}", corner + 1);
  }
  obj += outline + '\n';
  const aiScene* scene = importer.ReadFileFromMemory(obj.data(), obj.size(), aiProcess_Triangulate, "obj");
  if (scene == nullptr || scene->mNumMeshes != 1 || scene->mMeshes[0]->mNumFaces != face.size() - 2) {
    return false;
  }
  const aiMesh& cut = *scene->mMeshes[0];
  for (const aiFace& triangle : std::span(cut.mFaces, cut.mNumFaces)) {
    const auto corner = [&](int at) { return face[std::lround(cut.mTextureCoords[0][triangle.mIndices[at]].x)]; };
    mesh.triangles.push_back({corner(0), corner(1), corner(2)});
  }
  return true;
}

}  // namespace

TriangleMesh triangulated(const Polygons& polygons) {
  TriangleMesh mesh{.vertices = polygons.vertices};
  std::optional<Assimp::Importer> importer;
  std::size_t start = 0;
  for (const std::size_t end : polygons.ends) {
    const Face face = Face(polygons.corners).subspan(start, end - start);
    start = end;
    if (fan_covers(mesh.vertices, face) || !clip_ears(importer ? *importer : importer.emplace(), face, mesh)) {
      for (std::size_t corner = 2; corner < face.size(); ++corner) {
        mesh.triangles.push_back({face[0], face[corner - 1], face[corner]});
      }
    }
  }
  return mesh;
}

}  // namespace riprap
