#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace riprap {

// The known word that `word` is most likely a slip for, if there is one.
std::optional<std::string> closest(std::string_view word, const std::vector<std::string>& known);

// A sentence that offers the closest known word, or else all of them.
std::string suggest(std::string_view word, const std::vector<std::string>& known);

// "a, b or c".
std::string listed(const std::vector<std::string>& words, std::string_view conjunction = "or");

}  // namespace riprap
