#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/value.hpp"

namespace riprap {

// Reads a document in UTF-8, UTF-16 or Windows-1252, with any line ends. Tables keep the file's order, and each
// value's origin is "name:line". Throws InputError.
Value parse_toml(std::string_view bytes, const std::string& name);

// Reads what may stand to the right of an equals sign, or gives nothing. Every part gets this origin.
std::optional<Value> parse_toml_value(std::string_view text, const std::string& origin);

// A document that reads back to the same values.
std::string write_toml(const Value& root);

}  // namespace riprap
