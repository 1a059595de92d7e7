#include "io/mesh_file.hpp"

#include <fmt/core.h>

#include <map>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "io/input_file.hpp"
#include "io/mesh_formats.hpp"
#include "io/tiff_stack.hpp"
#include "io/triangulation.hpp"

namespace riprap {
namespace {

using Parser = Polygons (*)(std::string_view);

Parser parser_for(const std::filesystem::path& path) {
  static const std::map<std::string, Parser> parsers{
      {".stl", parse_stl}, {".obj", parse_obj}, {".ply", parse_ply}, {".off", parse_off}};
  const auto found = parsers.find(lower_case(path.extension().string()));
  return found == parsers.end() ? nullptr : found->second;
}

Polygons parse(const std::filesystem::path& path, std::string_view bytes) {
  const Parser parser = parser_for(path);
  if (has_tiff_name(path)) {
    throw InputError(R"(this is an image, not a mesh: for a labelled CT scan, use a shape of type "tomogram")");
  }
  if (parser == nullptr) {
    throw InputError("unknown mesh format: the name must end in .stl, .obj, .ply or .off");
  }
  if (bytes.starts_with("version https://git-lfs")) {
    throw InputError("this is a Git LFS pointer, not the mesh: run `git lfs pull`");
  }
  return parser(bytes);
}

void check(const Polygons& polygons) {
  if (polygons.vertices.empty()) {
    throw InputError("it holds no mesh, not even a vertex: it is truncated, or is some other kind of file");
  }
  if (polygons.corners.empty()) {
    throw InputError(fmt::format("it is a point cloud, with {} points and no faces: make a surface of it first",
                                 polygons.vertices.size()));
  }
  constexpr double bytes_a_triangle = 500;  // with its repair and its tree
  const double triangles = static_cast<double>(polygons.corners.size()) - 2 * static_cast<double>(polygons.ends.size());
  if (triangles > limits::triangles) {
    throw InputError(
        fmt::format("it has {:.3g} triangles, and at most {:g} are taken: decimate it", triangles, limits::triangles));
  }
  limits::require_memory(bytes_a_triangle * triangles, fmt::format("its {:.3g} triangles", triangles), "Decimate it.");
  for (const auto corner : polygons.corners) {
    if (corner < 0 || corner >= std::ssize(polygons.vertices)) {
      throw InputError(
          fmt::format("a face uses a vertex that is not among the {} listed: the file is damaged or truncated",
                      polygons.vertices.size()));
    }
    if (const Vec3& vertex = polygons.vertices[corner]; !std::isfinite(norm2(vertex))) {
      throw InputError(fmt::format("a vertex is not finite: ({}, {}, {})", vertex.x, vertex.y, vertex.z));
    }
  }
}

// A quarter turn, never a mirror image.
Vec3 upright(const Vec3& at, int up) {
  if (up == 0) {
    return {-at.z, at.y, at.x};
  }
  return up == 1 ? Vec3{at.x, -at.z, at.y} : at;
}

// An OBJ file has no counts, and any text file may lose the last digits of its last number.
std::string doubts(const Polygons& polygons, const MeshDefects& defects) {
  constexpr const char* mid_line = "it stops in the middle of a line";
  if (!defects.closed && polygons.stops_mid_line && polygons.has_spare_vertices) {
    throw InputError(fmt::format("the file is truncated: {}, and some vertices have no faces", mid_line));
  }
  if (!defects.closed && (polygons.stops_mid_line || polygons.has_spare_vertices)) {
    return fmt::format("the file may be truncated: {}, and the surface {}",
                       polygons.stops_mid_line ? mid_line : "some vertices have no faces", why_not_closed(defects));
  }
  if (defects.closed && defects.overlapping_pieces > 0) {
    return "its pieces overlap, so the volume that they share counts twice: unite them in a mesh editor";
  }
  return {};
}

}  // namespace

bool has_mesh_name(const std::filesystem::path& path) { return parser_for(path) != nullptr; }

MeshFile read_mesh(const std::filesystem::path& path, double metres_per_unit, int up) {
  const std::string bytes = read_input_file(path);
  try {
    const Polygons polygons = parse(path, bytes);
    check(polygons);
    MeshFile file{.mesh = triangulated(polygons)};
    file.defects = repair(file.mesh);
    if (const std::string doubt = doubts(polygons, file.defects); !doubt.empty()) {
      file.warning = fmt::format("{}: {}", path.string(), doubt);
    }
    if (file.mesh.triangles.empty()) {
      throw InputError("it holds no surface: none of its faces has any area");
    }
    for (Vec3& vertex : file.mesh.vertices) {
      vertex = metres_per_unit * upright(vertex, up);
    }
    return file;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace riprap
