#include "core/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

namespace riprap {
namespace {

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') result += '\\';
    result += code < 0x20 || code == 0x7f ? fmt::format("\\u{:04X}", code) : std::string(1, c);
  }
  return result + '"';
}

const std::string* text_at(const Value& table, std::string_view name) {
  const Value* found = table.find(name);
  return found != nullptr && found->type == Value::Type::text ? &found->text : nullptr;
}

}  // namespace

Value Value::empty_list() {
  Value result;
  result.type = Type::list;
  return result;
}

const Value* Value::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Value::key);
  return type != Type::table || found == items.end() ? nullptr : &*found;
}

Value* Value::find(std::string_view name) {
  const auto found = std::ranges::find(items, name, &Value::key);
  return type != Type::table || found == items.end() ? nullptr : &*found;
}

Value& Value::put(std::string_view name, Value value) {
  value.key = name;
  if (Value* old = find(name)) return *old = std::move(value);
  return items.emplace_back(std::move(value));
}

void Value::erase(std::string_view name) {
  items.remove_if([&](const Value& item) { return item.key == name; });
}

std::string to_text(const Value& value) {
  if (value.type == Value::Type::flag) return value.flag ? "true" : "false";
  if (value.type == Value::Type::integer) return std::to_string(value.integer);
  if (value.type == Value::Type::number) return fmt::format("{}", value.number + 0.0);  // never "-0"
  if (value.type == Value::Type::text) return in_quotes(value.text);
  const bool table = value.type == Value::Type::table;
  std::string inside;
  for (const Value& item : value.items) {
    if (!inside.empty()) inside += ", ";
    if (table) inside += key_text(item.key) + " = ";
    inside += to_text(item);
  }
  if (!table) return "[" + inside + "]";
  return inside.empty() ? "{}" : "{ " + inside + " }";
}

std::string key_text(std::string_view key) {
  const bool bare = std::ranges::all_of(key, [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; });
  return bare && !key.empty() ? std::string(key) : in_quotes(key);
}

std::vector<std::string> item_names(const Value& value) {
  std::set<std::string> taken;
  for (const Value& item : value.items) {
    if (const std::string* name = text_at(item, "name")) taken.insert(*name);
  }
  std::map<std::string, int> uses;
  std::vector<std::string> names;
  for (const Value& item : value.items) {
    if (value.type == Value::Type::table) {
      names.push_back(item.key);
    } else if (const std::string* name = text_at(item, "name")) {
      names.push_back(*name);
    } else {
      const std::string* type = text_at(item, "type");
      const std::string& stem = type != nullptr ? *type : value.key;
      const auto next = [&] { return ++uses[stem] == 1 ? stem : fmt::format("{}-{}", stem, uses[stem]); };
      std::string candidate = next();
      while (!taken.insert(candidate).second) candidate = next();
      names.push_back(candidate);
    }
  }
  return names;
}

}  // namespace riprap
