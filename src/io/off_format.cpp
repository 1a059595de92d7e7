#include <fmt/core.h>

#include "io/input_file.hpp"
#include "io/mesh_formats.hpp"
#include "io/word_reader.hpp"

namespace riprap {
namespace {

// Letters before OFF announce colours and normals, which follow the coordinates. The counts may follow with no gap.
void skip_signature(WordReader& reader) {
  reader.next_line();
  const std::string word = lower_case(reader.word());
  const std::size_t start = std::min(word.find_first_not_of("stcn"), word.size());
  if (word.compare(start, 3, "off") == 0) {
    reader.unread(word.size() - start - 3);
  } else if (!word.empty() && word.find_first_not_of("0123456789") == std::string::npos) {
    reader.unread(word.size());
  } else {
    throw reader.unexpected(word, "the word OFF");
  }
  if (!reader.has_word()) {
    reader.next_line();
  }
}

void start_record(WordReader& reader, std::int32_t index, std::int32_t count, const char* kind) {
  if (!reader.next_line()) {
    throw InputError(fmt::format("the file is truncated: it declares {} {} and holds {}", count, kind, index));
  }
}

}  // namespace

Polygons parse_off(std::string_view bytes) {
  WordReader reader(bytes);
  skip_signature(reader);
  const std::int32_t vertices = reader.integer("the count of vertices");
  const std::int32_t faces = reader.integer("the count of faces");
  Polygons mesh{.stops_mid_line = reader.stops_mid_line()};
  for (std::int32_t vertex = 0; vertex < vertices; ++vertex) {
    start_record(reader, vertex, vertices, "vertices");
    mesh.vertices.push_back(reader.point());
  }
  for (std::int32_t face = 0; face < faces; ++face) {
    start_record(reader, face, faces, "faces");
    for (std::int32_t left = reader.integer("a face's count of corners"); left > 0; --left) {
      mesh.corners.push_back(reader.integer("a vertex's number"));
    }
    mesh.end_face();
  }
  if (reader.next_line()) {
    throw reader.error(fmt::format("there is more than the {} vertices and {} faces declared", vertices, faces));
  }
  return mesh;
}

}  // namespace riprap
