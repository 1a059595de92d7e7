#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "core/vector.hpp"

namespace riprap {

// A part of a case as it was written, with the place that it came from.
struct Value {
  enum class Type : std::uint8_t { flag, integer, number, text, list, table };

  Type type = Type::table;
  bool flag = false;
  std::int64_t integer = 0;
  double number = 0;  // set for an integer too
  std::string text;
  std::list<Value> items;  // of a list or a table; a linked list, so that adding one moves no other

  std::string key;         // within a table
  std::string origin;      // "case.toml:12", or the --set that gave it
  bool overrides = false;  // given by --set or a sweep

  // Implicit, so that a key's default is written as a plain literal.
  // NOLINTBEGIN(google-explicit-constructor)
  Value() = default;
  Value(bool value) : type(Type::flag), flag(value) {}
  Value(std::int64_t value) : type(Type::integer), integer(value), number(static_cast<double>(value)) {}
  Value(int value) : Value(std::int64_t{value}) {}
  Value(double value) : type(Type::number), number(value) {}
  Value(std::string value) : type(Type::text), text(std::move(value)) {}
  Value(const char* value) : Value(std::string(value)) {}
  Value(const Vec3& value) : type(Type::list), items{Value(value.x), Value(value.y), Value(value.z)} {}
  // NOLINTEND(google-explicit-constructor)

  static Value empty_list();

  [[nodiscard]] bool is_number() const { return type == Type::integer || type == Type::number; }

  // Of a table. `find` gives null for a key that is absent.
  [[nodiscard]] const Value* find(std::string_view name) const;
  Value* find(std::string_view name);
  Value& put(std::string_view name, Value value);
  void erase(std::string_view name);
};

// In TOML's notation, on one line. Numbers read back to the same bits.
std::string to_text(const Value& value);

// A table's key in TOML's notation: quoted where it must be.
std::string key_text(std::string_view key);

// What a dotted path calls each item. In a table that is its key. A table in a list goes by its `name`, else its
// `type`, else the list's key; those after the first to take such a default get "-2", "-3" and so on.
std::vector<std::string> item_names(const Value& value);

}  // namespace riprap
