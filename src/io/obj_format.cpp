#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "io/input_file.hpp"
#include "io/mesh_formats.hpp"
#include "io/word_reader.hpp"

namespace riprap {
namespace {

// Corners count from one, or back from the latest vertex.
std::int32_t read_corner(WordReader& reader, const Polygons& mesh) {
  const std::int32_t number = reader.integer("a vertex's number");
  const auto index = number < 0 ? static_cast<std::int32_t>(mesh.vertices.size()) + number : number - 1;
  if (index < 0) {
    throw reader.error(fmt::format("there is no vertex {}: in an OBJ file the first is number 1", number));
  }
  return index;
}

// The format has no counts, but MeshLab notes them in a comment at the top.
std::size_t noted_face_count(std::string_view text) {
  constexpr std::string_view label = "\n# Faces: ";
  const std::size_t at = text.substr(0, 512).find(label);
  std::size_t count = 0;
  if (at != std::string_view::npos) {
    std::from_chars(text.data() + at + label.size(), text.data() + text.size(), count);
  }
  return count;
}

}  // namespace

Polygons parse_obj(std::string_view bytes) {
  WordReader reader(bytes);
  Polygons mesh;
  std::vector<std::int32_t> other_corners;  // of lines and points
  bool ends_with_vertex = false;
  while (reader.next_line()) {
    const std::string keyword = lower_case(reader.word());
    if (keyword == "v") {
      mesh.vertices.push_back(reader.point());
      ends_with_vertex = true;
    } else if (keyword == "f") {
      for (int corner = 0; corner < 3 || reader.has_word(); ++corner) {
        mesh.corners.push_back(read_corner(reader, mesh));
      }
      mesh.end_face();
      ends_with_vertex = false;
    } else if (keyword == "l" || keyword == "p") {
      while (reader.has_word()) {
        other_corners.push_back(read_corner(reader, mesh));
      }
    } else if (keyword == "surf") {
      throw reader.error("a free-form surface cannot be read: export it as polygons");
    }
  }

  std::vector<bool> used(mesh.vertices.size());
  for (const auto* corners : {&mesh.corners, &other_corners}) {
    for (const auto corner : *corners) {
      if (corner < std::ssize(used)) {
        used[corner] = true;
      }
    }
  }
  if (const std::size_t noted = noted_face_count(reader.text());
      noted > mesh.ends.size() && reader.text().find("# End of File") == std::string_view::npos) {
    throw InputError(fmt::format("the file is truncated: it declares {} faces and holds {}", noted, mesh.ends.size()));
  }
  if (ends_with_vertex && !mesh.ends.empty() && !used.back()) {
    throw InputError("the file is truncated: it ends with vertices whose faces are missing");
  }
  if (mesh.ends.empty() && !mesh.vertices.empty()) {
    throw InputError(fmt::format("it holds {} points and no faces: it is a point cloud, or is truncated", used.size()));
  }
  mesh.stops_mid_line = reader.stops_mid_line();
  mesh.has_spare_vertices = std::ranges::find(used, false) != used.end();
  return mesh;
}

}  // namespace riprap
