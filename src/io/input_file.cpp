#include "io/input_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace riprap {
namespace {

unsigned byte_at(std::string_view bytes, std::size_t index) { return static_cast<unsigned char>(bytes[index]); }

void append_utf8(std::string& text, unsigned code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  if (code < 0x800) {
    text += static_cast<char>(0xC0U | code >> 6U);
  } else {
    text += static_cast<char>(0xE0U | code >> 12U);
    text += static_cast<char>(0x80U | (code >> 6U & 0x3FU));
  }
  text += static_cast<char>(0x80U | (code & 0x3FU));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const unsigned code = byte_at(bytes, big_endian ? at : at + 1) << 8U | byte_at(bytes, big_endian ? at + 1 : at);
    append_utf8(text, code >= 0xD800 && code < 0xE000 ? 0xFFFD : code);  // no name or number needs a surrogate pair
  }
  return text;
}

bool is_utf8(std::string_view bytes) {
  int owed = 0;
  for (const char letter : bytes) {
    const int lead = std::countl_one(static_cast<unsigned char>(letter));
    if ((lead == 1) != (owed > 0)) {
      return false;
    }
    owed = lead == 1 ? owed - 1 : std::max(lead - 1, 0);
  }
  return true;
}

std::string to_utf8(std::string_view bytes) {
  const bool is_long = bytes.size() >= 4;
  if (bytes.starts_with("\xFF\xFE") || (is_long && bytes[0] != 0 && bytes[1] == 0 && bytes[3] == 0)) {
    return from_utf16(bytes, false);
  }
  if (bytes.starts_with("\xFE\xFF") || (is_long && bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0)) {
    return from_utf16(bytes, true);
  }
  if (bytes.starts_with("\xEF\xBB\xBF") || is_utf8(bytes)) {
    return std::string(bytes);
  }
  std::string text;
  for (const char letter : bytes) {
    append_utf8(text, static_cast<unsigned char>(letter));
  }
  return text;
}

}  // namespace

std::string read_input_file(const std::filesystem::path& path) {
  const auto problem = [&](std::string_view what) { return InputError(fmt::format("{}: {}", path.string(), what)); };
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  if (status.type() == std::filesystem::file_type::not_found) {
    throw problem("no such file");
  }
  if (std::filesystem::is_directory(status)) {
    throw problem("this is a folder, not a file");
  }
  // Readers hold several copies of it. A pipe has no size beforehand.
  const double most = std::min(limits::file_bytes, limits::memory_bytes() / 8);
  const auto check_size = [&](std::size_t size) {
    if (static_cast<double>(size) <= most) return;
    throw problem(fmt::format("the file is larger than the {:.3g} GB that can be read on this machine", most / 1e9));
  };
  if (std::filesystem::is_regular_file(status)) check_size(std::filesystem::file_size(path, ignored));
  std::ifstream stream(path, std::ios::binary);
  std::string bytes;
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), stream.gcount());
    check_size(bytes.size());
  }
  if (!stream.eof()) {
    throw problem("the file cannot be read: check its permissions");
  }
  if (bytes.empty()) {
    throw problem("the file is empty");
  }
  return bytes;
}

std::string plain_text(std::string_view bytes) {
  std::string text = to_utf8(bytes);
  std::size_t start = 0;
  while (text.compare(start, 3, "\xEF\xBB\xBF") == 0) {
    start += 3;
  }
  std::size_t kept = 0;
  for (std::size_t at = start; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') {
      text[kept++] = text[at] == '\r' ? '\n' : text[at];
    }
  }
  text.resize(kept);
  if (text.ends_with('\x1A')) {  // the end-of-file mark of DOS
    text.pop_back();
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return lower;
}

std::string respelled(std::string text, std::initializer_list<std::pair<std::string_view, std::string_view>> swaps) {
  for (const auto& [from, to] : swaps) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
      text.replace(at, from.size(), to);
    }
  }
  return text;
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 48);
  while (length > 0 && length < text.size() && (byte_at(text, length) & 0xC0U) == 0x80U) {
    --length;
  }
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return fmt::format("\"{}{}\"", shown, length < text.size() ? "..." : "");
}

}  // namespace riprap
