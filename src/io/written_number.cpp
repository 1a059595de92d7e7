#include "io/written_number.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace riprap {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_whole = stop == text.data() + text.size();
  return error == std::errc() && is_whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// Whether the text is digits in threes, with this mark between them.
bool is_grouped(std::string_view text, char mark) {
  text.remove_prefix(text.starts_with('-') ? 1 : 0);
  if (text.size() < 5 || text.size() % 4 == 0 || text.front() == '0') {
    return false;
  }
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text.size() - at) % 4 == 0 ? text[at] != mark : !is_digit(text[at])) {
      return false;
    }
  }
  return true;
}

// Typeset minus signs, spaces and apostrophes, and Fortran's exponent, become plain ones.
std::string simplified(std::string_view text) {
  using Swap = std::pair<std::string_view, std::string_view>;
  std::string plain(text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0));
  for (const auto& [from, to] : {Swap{"\u2212", "-"}, Swap{"\u2013", "-"}, Swap{"\u00A0", " "}, Swap{"\u202F", " "},
                                 Swap{"\u2009", " "}, Swap{"\u2019", "'"}, Swap{"D+", "e+"}, Swap{"D-", "e-"}}) {
    for (std::size_t at = plain.find(from); at != std::string::npos; at = plain.find(from, at)) {
      plain.replace(at, from.size(), to);
    }
  }
  return plain;
}

}  // namespace

std::optional<WrittenNumber> parse_written_number(std::string_view text) {
  if (const auto value = parse_plain(text)) {
    return WrittenNumber{*value, text.find('.') == std::string_view::npos ? '\0' : '.', is_grouped(text, '.')};
  }

  std::string plain = simplified(text);
  WrittenNumber number;
  std::size_t whole_length = plain.find_last_of(".,");
  if (whole_length != std::string::npos && std::ranges::count(plain, plain[whole_length]) == 1) {
    number.decimal_mark = plain[whole_length];
    number.ambiguous = is_grouped(plain, number.decimal_mark);
    if (number.decimal_mark == ',' && !is_digit(plain[whole_length + 1])) {
      return std::nullopt;
    }
    plain[whole_length] = '.';
  } else {
    whole_length = plain.size();
  }
  std::string whole = plain.substr(0, whole_length);
  for (const char mark : {',', '.', ' ', '\''}) {
    if (is_grouped(whole, mark)) {
      std::erase(whole, mark);
    }
  }
  const auto value = parse_plain(whole + plain.substr(whole_length));
  if (!value) {
    return std::nullopt;
  }
  number.value = *value;
  return number;
}

}  // namespace riprap
