#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "io/input_file.hpp"
#include "io/mesh_formats.hpp"
#include "io/word_reader.hpp"

namespace riprap {
namespace {

constexpr std::size_t header_size = 84;  // a title, then the count of triangles
constexpr std::size_t record_size = 50;  // a normal, three corners and two spare bytes

template <class T>
T value_at(std::string_view bytes, std::size_t offset) {
  static_assert(std::endian::native == std::endian::little);
  T value{};
  std::memcpy(&value, bytes.data() + offset, sizeof(T));
  return value;
}

void add_corner(Polygons& mesh, const Vec3& vertex) {
  mesh.corners.push_back(static_cast<std::int32_t>(mesh.vertices.size()));
  mesh.vertices.push_back(vertex);
}

Polygons parse_binary(std::string_view bytes) {
  if (bytes.size() < header_size) {
    throw InputError(fmt::format("the file is truncated, or is not STL: it has only {} bytes", bytes.size()));
  }
  const std::size_t declared = value_at<std::uint32_t>(bytes, 80);
  const std::size_t present = (bytes.size() - header_size) / record_size;
  const bool is_whole = (bytes.size() - header_size) % record_size == 0;
  const auto is_blank = [&](std::size_t record) {
    return bytes.find_first_not_of('\0', header_size + record * record_size) == std::string_view::npos;
  };
  if (present < declared) {
    throw InputError(
        fmt::format("the file is truncated, or is not STL: it declares {} triangles and holds {}", declared, present));
  }
  // Programs that write as they go may leave the count at zero.
  const std::size_t count = declared == 0 && is_whole ? present : declared;
  if (count < present && !is_blank(count)) {
    throw InputError(
        fmt::format("the file is damaged, or is not STL: it declares {} triangles and holds {}", declared, present));
  }
  if (count > 0 && is_blank(count - 1)) {
    throw InputError("the file is truncated: its last triangles are filled with zeros");
  }

  Polygons mesh;
  for (std::size_t record = 0; record < count; ++record) {
    for (std::size_t corner = 1; corner <= 3; ++corner) {
      const std::size_t at = header_size + record * record_size + 12 * corner;
      add_corner(mesh, {value_at<float>(bytes, at), value_at<float>(bytes, at + 4), value_at<float>(bytes, at + 8)});
    }
    mesh.end_face();
  }
  return mesh;
}

// The words of a facet may be spread over lines in any way.
std::string next_keyword(WordReader& reader) {
  return reader.has_word() || reader.next_line() ? lower_case(reader.word()) : "";
}

void parse_facet(WordReader& reader, Polygons& mesh) {
  // The normal is of no use, and often not even a number.
  std::string keyword = next_keyword(reader);
  for (int skipped = 0; skipped < 6 && keyword != "vertex"; ++skipped) {
    keyword = next_keyword(reader);
  }
  int corners = 0;
  for (; keyword == "vertex"; keyword = next_keyword(reader), ++corners) {
    add_corner(mesh, reader.point());
  }
  if (corners < 3) {
    throw reader.unexpected(keyword, "a vertex");
  }
  if (keyword == "endloop") {
    keyword = next_keyword(reader);
  }
  if (keyword != "endfacet") {
    throw reader.unexpected(keyword, "endfacet");
  }
  mesh.end_face();
}

Polygons parse_text(std::string_view bytes) {
  WordReader reader(bytes);
  Polygons mesh;
  while (reader.next_line()) {
    std::string keyword = next_keyword(reader);
    if (!keyword.starts_with("solid")) {
      throw reader.unexpected(keyword, "the word \"solid\" of an STL file");
    }
    reader.next_line();
    for (keyword = next_keyword(reader); keyword == "facet"; keyword = next_keyword(reader)) {
      parse_facet(reader, mesh);
    }
    if (keyword == "end") {
      keyword += next_keyword(reader);
    }
    if (!keyword.starts_with("endsolid")) {
      throw reader.unexpected(keyword, "a facet or endsolid");
    }
  }
  return mesh;
}

}  // namespace

// Many binary files start with "solid" too, but their count of triangles holds a zero byte.
Polygons parse_stl(std::string_view bytes) {
  const std::string start = lower_case(plain_text(bytes.substr(0, 2 * header_size)));
  const bool fits_binary =
      bytes.size() >= header_size && bytes.size() == header_size + record_size * value_at<std::uint32_t>(bytes, 80);
  const bool is_text = !fits_binary && start.find('\0') == std::string::npos &&
                       (bytes.size() >= header_size || start.find("solid") != std::string::npos);
  return is_text ? parse_text(bytes) : parse_binary(bytes);
}

}  // namespace riprap
