#include "io/word_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "io/input_file.hpp"
#include "io/written_number.hpp"

namespace riprap {
namespace {

// A download that stopped may leave zeros in the space that was kept for the rest.
std::string_view without_zero_tail(std::string_view text) { return text.substr(0, text.find_last_not_of('\0') + 1); }

}  // namespace

WordReader::WordReader(std::string_view bytes) : text_(without_zero_tail(plain_text(bytes))) {
  for (const std::string_view space : {"\u00A0", "\uFEFF", "\\\n"}) {
    for (std::size_t at = text_.find(space); at != std::string::npos; at = text_.find(space, at)) {
      std::fill_n(text_.begin() + static_cast<std::ptrdiff_t>(at), space.size(), ' ');
      if (space.back() == '\n') {
        text_[at] = '\v';  // a continued line still counts as a line in messages
      }
    }
  }
}

bool WordReader::next_line() {
  if (!started_) {
    started_ = true;
    if (has_word()) {
      return true;
    }
  }
  while (position_ < text_.size()) {
    position_ = std::min(text_.find('\n', position_), text_.size() - 1) + 1;
    if (has_word()) {
      return true;
    }
  }
  return false;
}

bool WordReader::has_word() {
  while (position_ < text_.size() && text_[position_] != '\n' && static_cast<unsigned char>(text_[position_]) <= ' ') {
    ++position_;
  }
  return position_ < text_.size() && text_[position_] != '\n' && text_[position_] != '#';
}

std::string_view WordReader::word() {
  if (!has_word()) {
    return {};
  }
  const std::size_t start = position_++;
  // Old Windows libraries print 1.#INF and 1.#QNAN, which must not pass for 1 and a comment.
  while (static_cast<unsigned char>(text_[position_]) > ' ' &&
         (text_[position_] != '#' || text_[position_ - 1] == '.')) {
    ++position_;
  }
  return std::string_view(text_).substr(start, position_ - start);
}

double WordReader::number(std::string_view expected) {
  const std::string_view found = word();
  const auto number = parse_written_number(found);
  if (!number) {
    throw unexpected(found, expected);
  }
  return number->value;
}

Vec3 WordReader::point() {
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] = number("a finite coordinate");
  }
  return point;
}

std::int32_t WordReader::integer(std::string_view expected) {
  const std::string_view found = word();
  const std::string_view digits = found.substr(0, found.find('/'));
  std::int32_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || stop != digits.data() + digits.size()) {
    throw unexpected(found, expected);
  }
  return value;
}

InputError WordReader::error(std::string_view problem) const {
  const std::string_view read = std::string_view(text_).substr(0, position_);
  const auto line = 1 + std::ranges::count(read, '\n') + std::ranges::count(read, '\v');
  return InputError{fmt::format("line {}: {}", line, problem)};
}

InputError WordReader::unexpected(std::string_view found, std::string_view expected) const {
  if (position_ == text_.size() ||
      (found.empty() && text_.find_first_not_of(" \t\n", position_) == std::string::npos)) {
    return InputError{fmt::format("the file is truncated: it ends where {} should follow", expected)};
  }
  return error(
      fmt::format("expected {}, but found {}", expected, found.empty() ? "the end of the line" : excerpt(found)));
}

}  // namespace riprap
