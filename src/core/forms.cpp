#include "core/forms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/path_patterns.hpp"
#include "core/suggest.hpp"

namespace riprap::form {
namespace {

namespace fs = std::filesystem;
using Type = Value::Type;

[[noreturn]] void refuse(const Entry& entry, std::string_view expected) {
  const Value& value = entry.value();
  entry.fail(fmt::format("expected {}, not {}.", expected, value.type == Type::table ? "a table" : to_text(value)));
}

std::string range_text(const Range& range) {
  std::string low = fmt::format(", {} {}", range.open_low ? "above" : "at least", range.low);
  const std::string high = fmt::format("{} {}", range.open_high ? "below" : "at most", range.high);
  if (range.low == -unbounded) return range.high == unbounded ? "" : ", " + high;
  if (range.high == unbounded) return low;
  return range.open_low || range.open_high ? low + " and " + high
                                           : fmt::format(" from {} to {}", range.low, range.high);
}

constexpr const char* text_schema = R"({"type": "string"})";

// Bounds hold for bare numbers, and say nothing of text.
std::string quantity_schema(const Range& range) {
  std::string schema = R"({"type": ["number", "string"])";
  if (range.low > -unbounded)
    schema += fmt::format(R"(, "{}": {})", range.open_low ? "exclusiveMinimum" : "minimum", range.low);
  if (range.high < unbounded)
    schema += fmt::format(R"(, "{}": {})", range.open_high ? "exclusiveMaximum" : "maximum", range.high);
  return schema + "}";
}

std::string integer_schema(std::int64_t low, std::int64_t high) {
  const bool bounded = high < std::numeric_limits<std::int64_t>::max();
  return fmt::format(R"({{"type": "integer", "minimum": {}{}}})", low,
                     bounded ? fmt::format(R"(, "maximum": {})", high) : "");
}

// A scene of fewer dimensions may give fewer components.
std::string triple_schema(const std::string& component) {
  return fmt::format(R"({{"type": "array", "minItems": 1, "maxItems": 3, "items": {}}})",
                     component.empty() ? "{}" : component);
}

std::string one_or_more_schema(const std::string& element) {
  if (element.empty()) return {};
  return fmt::format(R"({{"anyOf": [{0}, {{"type": "array", "minItems": 1, "items": {0}}}]}})", element);
}

bool contains(const Range& range, double value) {
  return (range.open_low ? value > range.low : value >= range.low) &&
         (range.open_high ? value < range.high : value <= range.high);
}

std::vector<Entry> one_or_more(const Entry& entry) {
  if (entry.value().type != Type::list) return {entry};
  if (entry.value().items.empty()) entry.fail("the list is empty.");
  return entry.items();
}

}  // namespace

Form<double> quantity(const Dimension& dimension, const Range& range) {
  const std::string description = std::string(dimension.name) + range_text(range);
  return {description,
          [=](const Entry& entry) {
            const Value& value = entry.value();
            double result = value.number;
            if (value.type == Type::text) {
              try {
                result = parse_quantity(value.text, dimension);
              } catch (const InputError& error) {
                entry.fail(error.what());
              }
            } else if (!value.is_number() || !std::isfinite(result)) {
              refuse(entry, fmt::format("{}, such as {}", dimension.name, dimension.example));
            }
            if (!contains(range, result)) {
              if (value.is_number() && dimension.name == dimension::fraction.name && contains(range, result / 100)) {
                entry.fail(fmt::format(R"(expected {}, not {}. Did you mean "{} %"?)", description, result, result));
              }
              refuse(entry, description);
            }
            if (std::abs(result) > limits::magnitude ||
                (result > 0 && result < 1 / limits::magnitude && !contains(range, 0))) {
              entry.fail(fmt::format("{:g} in SI is too {} to compute with. Check its exponent and its unit.", result,
                                     std::abs(result) > 1 ? "large" : "small"));
            }
            entry.resolve(result);
            return result;
          },
          quantity_schema(range)};
}

Form<double> positive(const Dimension& dimension) { return quantity(dimension, {.low = 0, .open_low = true}); }

Form<double> not_negative(const Dimension& dimension) { return quantity(dimension, {.low = 0}); }

Form<std::int64_t> integer(std::int64_t low, std::int64_t high) {
  const std::string description = high == std::numeric_limits<std::int64_t>::max()
                                      ? fmt::format("a whole number, at least {}", low)
                                      : fmt::format("a whole number from {} to {}", low, high);
  return {description,
          [=](const Entry& entry) {
            const Value& value = entry.value();
            if (value.type == Type::number && value.number == std::floor(value.number) &&
                std::abs(value.number) <= 0x1p53) {
              entry.resolve(static_cast<std::int64_t>(value.number));
            }
            if (value.type != Type::integer || value.integer < low || value.integer > high) refuse(entry, description);
            return value.integer;
          },
          integer_schema(low, high)};
}

Form<Vec3> triple(const Form<double>& component) {
  const std::string description = "[x, y, z], each " + component.description;
  return {description,
          [=](const Entry& entry) {
            if (entry.value().type != Type::list || entry.value().items.size() != 3) refuse(entry, description);
            const std::vector<Entry> items = entry.items();
            return Vec3{component.read(items[0]), component.read(items[1]), component.read(items[2])};
          },
          triple_schema(component.schema)};
}

Form<Vec3> direction() {
  return {"a direction [x, y, z]",
          [](const Entry& entry) {
            const Vec3 vector = triple(quantity(dimension::number)).read(entry);
            if (!std::isnormal(norm2(vector))) refuse(entry, "a direction, such as [0, 0, 1]");
            return normalized(vector);
          },
          triple_schema(quantity_schema({}))};
}

Form<std::vector<double>> list(const Form<double>& element) {
  return {"a list, each " + element.description,
          [=](const Entry& entry) {
            std::vector<double> result;
            for (const Entry& item : one_or_more(entry)) result.push_back(element.read(item));
            return result;
          },
          one_or_more_schema(element.schema)};
}

Form<bool> flag() {
  return {"true or false",
          [](const Entry& entry) {
            if (entry.value().type != Type::flag) refuse(entry, "true or false, without quotes");
            return entry.value().flag;
          },
          R"({"type": "boolean"})"};
}

Form<std::string> text() {
  return {"text",
          [](const Entry& entry) {
            if (entry.value().type != Type::text) refuse(entry, "text in quotes");
            return entry.value().text;
          },
          text_schema};
}

Form<std::string> name() {
  return {"a name",
          [](const Entry& entry) {
            std::string given = text().read(entry);
            const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
            if (given.empty() || !is_letter(given.front()) || !is_letter(given.back()) ||
                !std::ranges::all_of(given, [&](char c) { return is_letter(c) || c == '-' || c == ' '; })) {
              refuse(entry, "a name of letters, digits and underscores, with hyphens or spaces only inside");
            }
            return given;
          },
          text_schema};
}

Form<int> choice(const std::vector<std::string>& words) {
  std::vector<std::string> shown;
  shown.reserve(words.size());
  for (const std::string& word : words) shown.push_back(to_text(word));
  return {listed(shown),
          [=](const Entry& entry) {
            const Value& value = entry.value();
            if (value.type != Type::text) refuse(entry, listed(shown));
            const auto found = std::ranges::find(words, value.text);
            if (found == words.end()) {
              entry.fail(fmt::format("unknown value {}. {}", to_text(value), suggest(value.text, words)));
            }
            return static_cast<int>(found - words.begin());
          },
          fmt::format(R"({{"enum": [{}]}})", fmt::join(shown, ", "))};
}

Form<int> reference(const std::string& what, const std::vector<std::string>& names) {
  return {"the name of a " + what,
          [=](const Entry& entry) {
            const std::string given = text().read(entry);
            const auto found = std::ranges::find(names, given);
            if (found == names.end()) {
              entry.fail(fmt::format("there is no {} named {}. {}", what, to_text(given), suggest(given, names)));
            }
            return static_cast<int>(found - names.begin());
          },
          text_schema};
}

Form<double> length_unit() {
  return {R"(a unit of length, such as "mm")",
          [](const Entry& entry) {
            if (entry.value().type != Type::text) refuse(entry, R"(a unit of length, such as "mm")");
            try {
              return parse_length_unit(entry.value().text);
            } catch (const InputError& error) {
              entry.fail(error.what());
            }
          },
          text_schema};
}

Form<fs::path> file() {
  return {"a path",
          [](const Entry& entry) {
            const std::vector<fs::path> found = files_named_by(entry);
            if (found.size() > 1) entry.fail(fmt::format("{} files match, and this key takes one.", found.size()));
            entry.resolve(found.front().string());
            return found.front();
          },
          text_schema};
}

Form<std::vector<fs::path>> files() {
  return {"a path or a pattern, or a list of them",
          [](const Entry& entry) {
            std::set<fs::path> all;
            for (const Entry& item : one_or_more(entry)) {
              const std::vector<fs::path> found = files_named_by(item);
              all.insert(found.begin(), found.end());
            }
            Value resolved = Value::empty_list();
            for (const fs::path& path : all) resolved.items.emplace_back(path.string());
            entry.resolve(resolved);
            return std::vector<fs::path>(all.begin(), all.end());
          },
          one_or_more_schema(text_schema)};
}

Form<Entry> table() {
  return {"a table",
          [](const Entry& entry) {
            const Value& value = entry.value();
            if (value.type == Type::list && !value.items.empty() && value.items.front().type == Type::table) {
              entry.fail("expected one table, not a list of them. Write its heading in single brackets.");
            }
            if (value.type != Type::table) refuse(entry, "a table, such as { key = value }");
            return entry;
          },
          R"({"type": "object"})"};
}

Form<std::vector<Entry>> tables() {
  return {"a list of tables",
          [](const Entry& entry) {
            if (entry.value().type != Type::list) {
              entry.fail("expected a list of tables. Write each heading in double brackets, as in [[stage]].");
            }
            std::vector<Entry> items = entry.items();
            for (const Entry& item : items) table().read(item);
            return items;
          },
          R"({"type": "array", "items": {"type": "object"}})"};
}

Form<Entry> anything(const std::string& description) {
  return {description, [](const Entry& entry) { return entry; }};
}

}  // namespace riprap::form
