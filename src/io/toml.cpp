#include "io/toml.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <toml++/toml.h>

#include <algorithm>
#include <functional>
#include <sstream>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace riprap {
namespace {

std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string result(4 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = result.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = result.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  result.resize(result.size() - out_left);
  return in_left == 0 ? std::optional(result) : std::nullopt;
}

std::string decoded(std::string_view bytes, const std::string& name) {
  // A case starts with an ASCII character, so UTF-16 shows even without its mark.
  const char* encoding = "UTF-8";
  if (bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == '\0')) encoding = "UTF-16LE";
  if (bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')) encoding = "UTF-16BE";
  auto text = to_utf8(std::string(bytes), encoding);
  if (!text) text = to_utf8(std::string(bytes), "WINDOWS-1252");
  if (!text || text->find('\0') != std::string::npos) {
    throw InputError(fmt::format("{}: this is not a text file. A case is TOML; `riprap new` prints examples.", name));
  }
  std::string_view rest = *text;
  while (rest.starts_with("\ufeff")) rest.remove_prefix(3);
  std::string result;
  for (std::size_t i = 0; i < rest.size(); ++i) {
    if (!rest.substr(i).starts_with("\r\n")) result += rest[i] == '\r' ? '\n' : rest[i];
  }
  return result;
}

std::string with_plain_spaces(std::string text) {
  constexpr std::string_view no_break = "\u00a0";
  for (auto at = text.find(no_break); at != std::string::npos; at = text.find(no_break, at)) {
    text.replace(at, no_break.size(), 1, ' ');
  }
  return text;
}

std::string line_of(const std::string& text, std::size_t number) {
  std::istringstream lines(text);
  std::string line;
  for (std::size_t i = 0; i < number; ++i) std::getline(lines, line);
  return line;
}

// The likely fix for a line that is not TOML.
std::string advice_on(std::string_view whole_line) {
  const std::string_view line = whole_line.substr(0, whole_line.find('#'));
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  if (has("\u201c") || has("\u201d") || has("\u2018") || has("\u2019") || has("\u201e")) {
    return R"(It has curly (smart) quotes: replace them with straight ones, ".)";
  }
  if (has("```")) return "It is a Markdown code fence: remove it, and the one that closes it.";
  if (has("\u2212") || has("\u2013")) return "It has a typographic minus or dash: replace it with -.";
  if (has("\\")) return "Write paths with forward slashes.";
  if (has("{") && !has("}")) return "A table in braces must stay on one line.";
  if (has("=") && !has("\"")) {
    return R"(Numbers look like 0.5 or 1e-3. Words, and numbers with units, go in quotes: "dense", "150 kPa".)";
  }
  return "";
}

[[noreturn]] void refuse_nesting(const std::string& place) {
  throw InputError(fmt::format("{}: tables and lists are nested more than {} deep.", place, limits::nesting));
}

// The parser bounds brackets, but would follow a dotted key until the stack ran out.
void check_dotted_keys(std::string_view text, const std::string& name) {
  constexpr std::size_t most_dots = 8 * limits::nesting;
  std::size_t dots = 0;
  std::size_t line = 1;
  char quote = 0;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if (letter == '\n' || letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    }
    if (letter == '\n' || (quote == 0 && letter == ',')) dots = 0;
    if (letter == '.' && quote == 0 && ++dots > most_dots) refuse_nesting(fmt::format("{}:{}", name, line));
  }
}

using Origin = std::function<std::string(const toml::node&)>;

Value converted(const toml::node& node, const Origin& origin, std::size_t depth = 0) {
  if (depth > limits::nesting) refuse_nesting(origin(node));
  Value result;
  if (const auto* table = node.as_table()) {
    std::vector<std::pair<const toml::key*, const toml::node*>> members;
    for (const auto& [key, item] : *table) members.emplace_back(&key, &item);
    std::ranges::sort(members,
                      [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
    for (const auto& [key, item] : members)
      result.items.emplace_back(converted(*item, origin, depth + 1)).key = key->str();
  } else if (const auto* array = node.as_array()) {
    result = Value::empty_list();
    for (const toml::node& item : *array) result.items.push_back(converted(item, origin, depth + 1));
  } else if (const auto* flag = node.as_boolean()) {
    result = flag->get();
  } else if (const auto* integer = node.as_integer()) {
    result = integer->get();
  } else if (const auto* number = node.as_floating_point()) {
    result = number->get();
  } else if (const auto* text = node.as_string()) {
    result = text->get();
  } else {  // no key takes a date, but a title may look like one
    std::ostringstream date;
    date << toml::toml_formatter(node);
    result = date.str();
  }
  result.origin = origin(node);
  return result;
}

bool holds_only_tables(const Value& value) {
  return !value.items.empty() &&
         std::ranges::all_of(value.items, [](const Value& item) { return item.type == Value::Type::table; });
}

void write_keys(const Value& table, std::string& out) {
  for (const Value& item : table.items) out += fmt::format("{} = {}\n", key_text(item.key), to_text(item));
}

}  // namespace

Value parse_toml(std::string_view bytes, const std::string& name) {
  const std::string text = decoded(bytes, name);
  check_dotted_keys(text, name);
  try {
    Value root = converted(toml::parse(std::string_view(text)), [&](const toml::node& node) {
      return fmt::format("{}:{}", name, node.source().begin.line);
    });
    root.origin = name;
    return root;
  } catch (const toml::parse_error& error) {
    // Text pasted from a web page has no-break spaces where TOML allows only plain ones.
    if (const std::string plain = with_plain_spaces(text); plain != text) return parse_toml(plain, name);
    const std::size_t number = error.source().begin.line;
    const std::string line = line_of(text, number);
    const bool repeated = error.description().find("redefine") != std::string_view::npos;
    const std::string advice =
        repeated ? "Give each key once; stages and bodies take double brackets." : advice_on(line);
    throw InputError(fmt::format("{}:{}: `{:.120}` is not valid TOML ({}).{}{}", name, number, line,
                                 error.description(), advice.empty() ? "" : " ", advice));
  }
}

std::optional<Value> parse_toml_value(std::string_view text, const std::string& origin) {
  check_dotted_keys(text, origin);
  try {
    const toml::table table = toml::parse(std::string_view(fmt::format("value = {}", text)));
    if (table.size() != 1) return std::nullopt;
    return converted(*table.get("value"), [&](const toml::node&) { return origin; });
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

std::string write_toml(const Value& root) {
  std::string top;
  std::string sections;
  for (const Value& item : root.items) {
    const std::string key = key_text(item.key);
    if (holds_only_tables(item)) {
      for (const Value& table : item.items) {
        sections += item.type == Value::Type::list ? fmt::format("\n[[{}]]\n", key)
                                                   : fmt::format("\n[{}.{}]\n", key, key_text(table.key));
        write_keys(table, sections);
      }
    } else if (item.type == Value::Type::table) {
      sections += fmt::format("\n[{}]\n", key);
      write_keys(item, sections);
    } else {
      top += fmt::format("{} = {}\n", key, to_text(item));
    }
  }
  return top + sections;
}

}  // namespace riprap
