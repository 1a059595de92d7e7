#include "io/mesh_file.hpp"

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>

#include "core/error.hpp"

namespace riprap {

MeshFile read_mesh(const std::filesystem::path& path, double metres_per_unit, int up) {
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(path.string(), aiProcess_Triangulate);
  if (scene == nullptr) {
    throw InputError(fmt::format("{}: {}", path.string(), importer.GetErrorString()));
  }
  MeshFile file;
  for (unsigned part = 0; part < scene->mNumMeshes; ++part) {
    const aiMesh& mesh = *scene->mMeshes[part];
    const auto offset = static_cast<std::int32_t>(file.mesh.vertices.size());
    for (unsigned index = 0; index < mesh.mNumVertices; ++index) {
      const Vec3 at{mesh.mVertices[index].x, mesh.mVertices[index].y, mesh.mVertices[index].z};
      const Vec3 turned = up == 2 ? at : (up == 1 ? Vec3{at.x, -at.z, at.y} : Vec3{-at.z, at.y, at.x});
      file.mesh.vertices.push_back(metres_per_unit * turned);
    }
    for (unsigned index = 0; index < mesh.mNumFaces; ++index) {
      const aiFace& face = mesh.mFaces[index];
      const auto corner = [&](int at) { return offset + static_cast<std::int32_t>(face.mIndices[at]); };
      if (face.mNumIndices == 3) {
        file.mesh.triangles.push_back({corner(0), corner(1), corner(2)});
      }
    }
  }
  file.defects = repair(file.mesh);
  return file;
}

}  // namespace riprap
