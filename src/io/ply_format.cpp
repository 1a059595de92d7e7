#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "io/input_file.hpp"
#include "io/mesh_formats.hpp"
#include "io/word_reader.hpp"

namespace riprap {
namespace {

struct Type {
  std::string_view name, alias;
  std::size_t size;
  double (*decode)(std::uint64_t bits);
};

template <class T>
constexpr Type type(std::string_view name, std::string_view alias) {
  return {
      name, alias, sizeof(T), [](std::uint64_t bits) -> double {
        if constexpr (std::is_floating_point_v<T>) {
          return std::bit_cast<T>(static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(bits));
        } else {
          return static_cast<double>(static_cast<T>(bits));
        }
      }};
}

constexpr std::array types{type<std::int8_t>("char", "int8"),    type<std::uint8_t>("uchar", "uint8"),
                           type<std::int16_t>("short", "int16"), type<std::uint16_t>("ushort", "uint16"),
                           type<std::int32_t>("int", "int32"),   type<std::uint32_t>("uint", "uint32"),
                           type<std::int64_t>("long", "int64"),  type<std::uint64_t>("ulong", "uint64"),
                           type<float>("float", "float32"),      type<double>("double", "float64")};

struct Property {
  const Type* type = nullptr;
  const Type* count_type = nullptr;  // of a list
  int axis = -1;                     // of a vertex's coordinate
  bool is_corners = false;
};

struct Element {
  std::string name;
  std::int32_t count = 0;
  std::vector<Property> properties;
};

enum class Encoding : std::uint8_t { text, little_endian, big_endian };

struct Header {
  Encoding encoding = Encoding::text;
  std::vector<Element> elements;
};

const Type* type_named(const WordReader& reader, const std::string& name) {
  const auto* found =
      std::ranges::find_if(types, [&](const Type& each) { return each.name == name || each.alias == name; });
  if (found == types.end()) {
    throw reader.unexpected(name, "a type such as float");
  }
  return found;
}

void parse_property(WordReader& reader, Element& element) {
  Property property;
  std::string word = lower_case(reader.word());
  if (word == "list") {
    property.count_type = type_named(reader, lower_case(reader.word()));
    word = lower_case(reader.word());
  }
  property.type = type_named(reader, word);
  const std::string name = lower_case(reader.word());
  if (element.name == "vertex" && (name == "x" || name == "y" || name == "z")) {
    property.axis = name[0] - 'x';
  }
  property.is_corners = element.name == "face" && (name == "vertex_indices" || name == "vertex_index");
  element.properties.push_back(property);
}

Encoding parse_encoding(WordReader& reader) {
  const std::string name = lower_case(reader.word());
  if (name == "binary_little_endian" || name == "binary_big_endian") {
    return name == "binary_big_endian" ? Encoding::big_endian : Encoding::little_endian;
  }
  if (name != "ascii") {
    throw reader.unexpected(name, "ascii, binary_little_endian or binary_big_endian");
  }
  return Encoding::text;
}

Header parse_header(WordReader& reader) {
  reader.next_line();
  if (const std::string word = lower_case(reader.word()); word != "ply") {
    throw reader.unexpected(word, "the word \"ply\"");
  }
  Header header;
  while (reader.next_line()) {
    const std::string keyword = lower_case(reader.word());
    if (keyword == "end_header") {
      return header;
    }
    if (keyword == "format") {
      header.encoding = parse_encoding(reader);
    } else if (keyword == "element") {
      header.elements.push_back({.name = lower_case(reader.word()), .count = reader.integer("a count")});
    } else if (keyword == "property" && !header.elements.empty()) {
      parse_property(reader, header.elements.back());
    }
  }
  throw InputError("the file is truncated: its header does not end");
}

// The values after the header, in either encoding.
class Body {
 public:
  Body(WordReader& reader, std::string_view bytes, Encoding encoding) : reader_(reader), encoding_(encoding) {
    if (encoding != Encoding::text) {
      const std::size_t line_end = bytes.find('\n', std::min(bytes.find("\nend_header"), bytes.size()) + 1);
      rest_ = line_end == std::string_view::npos ? std::string_view() : bytes.substr(line_end + 1);
    }
  }

  [[nodiscard]] bool has_more() {
    return encoding_ == Encoding::text
               ? reader_.has_word() || reader_.next_line()
               : rest_.find_first_not_of(std::string_view("\0 \r\n", 4)) != std::string_view::npos;
  }

  // Nothing at the end of the file. A value that is not needed may be anything, as normals often are.
  std::optional<double> next(const Type& type, bool needed) {
    if (encoding_ == Encoding::text) {
      if (!has_more()) {
        return std::nullopt;
      }
      if (!needed) {
        reader_.word();
      }
      return needed ? reader_.number("a finite number") : 0;
    }
    if (rest_.size() < type.size) {
      return std::nullopt;
    }
    std::uint64_t bits = 0;
    for (std::size_t byte = 0; byte < type.size; ++byte) {
      const std::size_t at = encoding_ == Encoding::big_endian ? byte : type.size - 1 - byte;
      bits = bits << 8U | static_cast<unsigned char>(rest_[at]);
    }
    rest_.remove_prefix(type.size);
    return type.decode(bits);
  }

 private:
  WordReader& reader_;
  Encoding encoding_;
  std::string_view rest_;
};

void read_record(Body& body, const Element& element, std::int32_t record, Polygons& mesh) {
  const auto next = [&](const Type* type, bool needed) {
    const auto value = body.next(*type, needed);
    if (!value) {
      throw InputError(fmt::format("the file is truncated: it declares {} \"{}\" records and holds {}", element.count,
                                   element.name, record));
    }
    return *value;
  };
  const auto next_index = [&](const Type* type) {
    const double value = next(type, true);
    if (value < 0 || value > std::numeric_limits<std::int32_t>::max() || value != std::floor(value)) {
      throw InputError(fmt::format("{} {} holds {} for a count or a vertex's number", element.name, record + 1, value));
    }
    return static_cast<std::int32_t>(value);
  };
  Vec3 vertex;
  for (const Property& property : element.properties) {
    for (std::int32_t left = property.count_type != nullptr ? next_index(property.count_type) : 1; left > 0; --left) {
      if (property.is_corners) {
        mesh.corners.push_back(next_index(property.type));
      } else if (property.axis >= 0) {
        vertex[property.axis] = next(property.type, true);
      } else {
        next(property.type, false);
      }
    }
    if (property.is_corners) {
      mesh.end_face();
    }
  }
  if (element.name == "vertex") {
    mesh.vertices.push_back(vertex);
  }
}

}  // namespace

Polygons parse_ply(std::string_view bytes) {
  WordReader reader(bytes);
  const Header header = parse_header(reader);
  Body body(reader, bytes, header.encoding);
  Polygons mesh{.stops_mid_line = header.encoding == Encoding::text && reader.stops_mid_line()};
  for (const Element& element : header.elements) {
    if (element.name == "tristrips" && element.count > 0) {
      throw InputError("triangle strips cannot be read: export the mesh with plain faces");
    }
    if (element.name == "vertex" &&
        std::ranges::count_if(element.properties, [](const Property& each) { return each.axis >= 0; }) != 3) {
      throw InputError("its vertices need the properties x, y and z");
    }
    for (std::int32_t record = 0; record < element.count && !element.properties.empty(); ++record) {
      read_record(body, element, record, mesh);
    }
  }
  if (body.has_more()) {
    throw InputError("the file holds more than its header declares");
  }
  return mesh;
}

}  // namespace riprap
