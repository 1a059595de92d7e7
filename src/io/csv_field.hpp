#pragma once

#include <string>
#include <string_view>

namespace riprap {

// A user's text as a cell. It is quoted where RFC 4180 asks for it, and has an apostrophe first where a spreadsheet
// would take it for a formula.
inline std::string csv_field(std::string text) {
  if (!text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos)
    text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string field = "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace riprap
