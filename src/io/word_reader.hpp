#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/vector.hpp"

namespace riprap {

// The words of a text mesh file, line by line, without blank lines and # comments.
// The reading functions take what is expected, for the message if something else comes.
class WordReader {
 public:
  explicit WordReader(std::string_view bytes);

  // Drops the rest of this line. False at the end of the file.
  bool next_line();
  // Whether this line holds another word.
  bool has_word();
  // Empty at the end of the line.
  std::string_view word();
  // Makes the last `letters` of the word just read the next word.
  void unread(std::size_t letters) { position_ -= letters; }

  double number(std::string_view expected);
  Vec3 point();
  // A whole number, which may be followed by a slash and more.
  std::int32_t integer(std::string_view expected);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] bool stops_mid_line() const { return !text_.ends_with('\n'); }

  [[nodiscard]] InputError error(std::string_view problem) const;
  // Where the file stops in or before the word found, the error says that it is truncated.
  [[nodiscard]] InputError unexpected(std::string_view found, std::string_view expected) const;

 private:
  std::string text_;
  std::size_t position_ = 0;
  bool started_ = false;
};

}  // namespace riprap
