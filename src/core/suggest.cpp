#include "core/suggest.hpp"

#include <algorithm>
#include <cctype>

namespace riprap {
namespace {

std::string folded(std::string_view word) {
  std::string result;
  for (const char c : word) {
    result += c == '-' || c == ' ' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return result;
}

// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edits(const std::string& a, const std::string& b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] =
          std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

bool is_part(const std::string& part, const std::string& whole) {
  return part.size() >= 4 && whole.find(part) != std::string::npos;
}

}  // namespace

std::optional<std::string> closest(std::string_view word, const std::vector<std::string>& known) {
  const std::string given = folded(word);
  std::optional<std::string> best;
  std::size_t fewest = std::string::npos;
  for (const std::string& candidate : known) {
    const std::string other = folded(candidate);
    const std::size_t count = edits(given, other);
    const bool close = 3 * count <= std::max(given.size(), other.size());
    if (count < fewest && (close || is_part(given, other) || is_part(other, given))) {
      best = candidate;
      fewest = count;
    }
  }
  return best;
}

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
  if (const auto best = closest(word, known)) return "Did you mean " + *best + "?";
  return known.empty() ? "There are none." : "Use " + listed(known) + ".";
}

std::string listed(const std::vector<std::string>& words, std::string_view conjunction) {
  std::string result;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) result += i + 1 < words.size() ? ", " : " " + std::string(conjunction) + " ";
    result += words[i];
  }
  return result;
}

}  // namespace riprap
