#include "core/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/suggest.hpp"
#include "core/vector.hpp"

namespace riprap {
namespace {

// A unit is factor * 10^decade in SI. The decade is kept apart so that "3.4 mm" gives the very bits of 0.0034.
struct Unit {
  std::string_view symbol;
  Dimension dimension = dimension::number;
  int decade = 0;
  double factor = 1;
};

constexpr double pound_force = 0.45359237 * 9.80665;

constexpr auto units = std::to_array<Unit>({
    {"%", dimension::number, -2},
    {"m", dimension::length},
    {"km", dimension::length, 3},
    {"dm", dimension::length, -1},
    {"cm", dimension::length, -2},
    {"mm", dimension::length, -3},
    {"um", dimension::length, -6},
    {"micron", dimension::length, -6},
    {"nm", dimension::length, -9},
    {"in", dimension::length, 0, 0.0254},
    {"inch", dimension::length, 0, 0.0254},
    {"ft", dimension::length, 0, 0.3048},
    {"kg", dimension::mass},
    {"g", dimension::mass, -3},
    {"mg", dimension::mass, -6},
    {"Mg", dimension::mass, 3},
    {"t", dimension::mass, 3},
    {"lb", dimension::mass, 0, 0.45359237},
    {"s", dimension::time},
    {"sec", dimension::time},
    {"ms", dimension::time, -3},
    {"us", dimension::time, -6},
    {"ns", dimension::time, -9},
    {"min", dimension::time, 0, 60},
    {"h", dimension::time, 0, 3600},
    {"Hz", dimension::rate},
    {"kHz", dimension::rate, 3},
    {"rad", dimension::angle},
    {"deg", dimension::angle, 0, pi / 180},
    {"degrees", dimension::angle, 0, pi / 180},
    {"rev", dimension::angle, 0, 2 * pi},
    {"rpm", dimension::angular_speed, 0, pi / 30},
    {"N", dimension::force},
    {"mN", dimension::force, -3},
    {"kN", dimension::force, 3},
    {"MN", dimension::force, 6},
    {"GN", dimension::force, 9},
    {"kgf", dimension::force, 0, 9.80665},
    {"lbf", dimension::force, 0, pound_force},
    {"Pa", dimension::stress},
    {"kPa", dimension::stress, 3},
    {"MPa", dimension::stress, 6},
    {"GPa", dimension::stress, 9},
    {"bar", dimension::stress, 5},
    {"atm", dimension::stress, 0, 101325},
    {"psi", dimension::stress, 0, pound_force / 0.0254 / 0.0254},
    {"ksi", dimension::stress, 3, pound_force / 0.0254 / 0.0254},
    {"psf", dimension::stress, 0, pound_force / 0.3048 / 0.3048},
    {"J", dimension::energy},
    {"mJ", dimension::energy, -3},
    {"kJ", dimension::energy, 3},
    {"Nm", dimension::torque},
});

// What a word processor or another keyboard gives, and its plain spelling.
constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"\u00b5", "u"},
    {"\u03bc", "u"},
    {"\u00b0", "deg"},
    {"\u00ba", "deg"},
    {"\u2212", "-"},
    {"\u207b", "-"},
    {"\u00b9", "1"},
    {"\u00b2", "2"},
    {"\u00b3", "3"},
    {"\u00a0", " "},
    {"\u2009", " "},
    {"\u202f", " "},
    {"\u00b7", " "},
    {"\u22c5", " "},
    {"\t", " "},
    {"**", "^"},
    {"*", " "},
});

std::string plain(std::string_view text) {
  std::string result(text);
  for (const auto& [from, to] : spellings) {
    for (auto at = result.find(from); at != std::string::npos; at = result.find(from, at)) {
      result.replace(at, from.size(), to);
    }
  }
  return result;
}

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

void skip_spaces(std::string_view& text) { text.remove_prefix(std::min(text.find_first_not_of(' '), text.size())); }

template <class Number>
bool take_number(std::string_view& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return false;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return true;
}

const Unit& find_unit(std::string_view symbol, std::string_view whole) {
  std::vector<std::string> symbols;
  for (const Unit& unit : units) {
    if (unit.symbol == symbol) return unit;
    symbols.emplace_back(unit.symbol);
  }
  const auto best = closest(symbol, symbols);
  throw InputError(fmt::format(R"("{}" has the unknown unit {}.{})", whole, symbol,
                               best ? " Did you mean " + *best + "?" : std::string()));
}

// Symbols with whole powers. All that follows a slash divides.
Unit parse_unit(std::string_view text, std::string_view whole) {
  Unit result;
  int sign = 1;
  skip_spaces(text);
  if (text.starts_with("1/")) text.remove_prefix(1);
  for (; !text.empty(); skip_spaces(text)) {
    if (take(text, '/')) sign = -1;
    skip_spaces(text);
    const std::string_view symbol = text.substr(0, text.find_first_of(" /^-0123456789"));
    text.remove_prefix(symbol.size());
    int power = 1;
    const bool raised = take(text, '^');
    if (symbol.empty() || (!take_number(text, power) && raised) || power < -9 || power > 9) {
      throw InputError(fmt::format(R"("{}" is not one number followed by a unit.)", whole));
    }
    const Unit& unit = find_unit(symbol, whole);
    power *= sign;
    result.decade += power * unit.decade;
    result.factor *= std::pow(unit.factor, power);
    for (std::size_t i = 0; i < unit.dimension.exponents.size(); ++i) {
      result.dimension.exponents[i] += power * unit.dimension.exponents[i];
    }
  }
  return result;
}

// Moves the decimal point, which rounds once where a product would round twice.
double shifted(double number, int decade) {
  std::array<char, 32> buffer{};
  const auto written = std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::scientific);
  const std::string digits(buffer.data(), written.ptr);
  const std::size_t mark = digits.find('e');
  const std::string moved = fmt::format("{}e{}", digits.substr(0, mark), std::stoi(digits.substr(mark + 1)) + decade);
  std::string_view text = moved;
  return take_number(text, number) ? number : HUGE_VAL;
}

}  // namespace

Quantity parse_quantity(std::string_view text) {
  const std::string cleaned = plain(text);
  std::string_view rest = cleaned;
  skip_spaces(rest);
  take(rest, '+');
  double number = 0;
  if (!take_number(rest, number) || !std::isfinite(number)) {
    throw InputError(fmt::format(R"("{}" does not start with a finite number.)", text));
  }
  if (rest.starts_with(',')) {
    throw InputError(fmt::format(R"("{}" has a comma. Write a decimal point, and no thousands separator.)", text));
  }
  const Unit unit = parse_unit(rest, text);
  const double value = shifted(number, unit.decade) * unit.factor;
  if (!std::isfinite(value)) throw InputError(fmt::format(R"("{}" is too large or too small to compute with.)", text));
  return {value, unit.dimension.exponents};
}

double parse_quantity(std::string_view text, const Dimension& expected) {
  const std::string wanted = fmt::format("Expected {}, such as {}.", expected.name, expected.example);
  Quantity quantity;
  try {
    quantity = parse_quantity(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}", error.what(), wanted));
  }
  if (quantity.exponents == expected.exponents) return quantity.value;
  const bool bare = quantity.exponents == Exponents{} && text.find('%') == std::string_view::npos;
  throw InputError(fmt::format(R"("{}" has {} unit. {})", text, bare ? "no" : "the wrong kind of", wanted));
}

double parse_length_unit(std::string_view text) {
  const std::string cleaned = plain(text);
  std::vector<std::string> symbols;
  for (const Unit& unit : units) {
    if (unit.dimension.exponents != dimension::length.exponents) continue;
    if (unit.symbol == cleaned) return shifted(1, unit.decade) * unit.factor;
    symbols.emplace_back(unit.symbol);
  }
  throw InputError(fmt::format(R"("{}" is not a unit of length. Use {}.)", text, listed(symbols)));
}

}  // namespace riprap
