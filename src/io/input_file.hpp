#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace riprap {

// A file's bytes. Throws an InputError, which names the file, if it is missing, unreadable, empty or too large.
std::string read_input_file(const std::filesystem::path& path);

// Text however it was saved (UTF-8, UTF-16 or Latin-1; with any line ends) as UTF-8 with plain line feeds.
std::string plain_text(std::string_view bytes);

// Of the ASCII letters only.
std::string lower_case(std::string_view text);

// With each first text of a pair replaced by the second, in the order given.
std::string respelled(std::string text, std::initializer_list<std::pair<std::string_view, std::string_view>> swaps);

// A piece of a file, quoted and made short and printable enough for a message.
std::string excerpt(std::string_view text);

}  // namespace riprap
