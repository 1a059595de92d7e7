#include "core/path_patterns.hpp"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>

#include "core/forms.hpp"
#include "core/suggest.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

// Links among the folders are followed, so that ".." means what it means to the system.
fs::path settled(const fs::path& path) { return fs::canonical(fs::absolute(path).parent_path()) / path.filename(); }

std::string with_forward_slashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

std::vector<fs::path> matches(const fs::path& folder, const std::string& pattern) {
  if (is_file(folder / pattern)) return {settled(folder / pattern)};
  std::string escaped;
  for (const char c : folder.string()) {
    if (std::string_view("*?[\\").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  glob_t found{};
  std::vector<fs::path> result;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): cases are read on one thread
  if (glob((fs::path(escaped) / with_forward_slashes(pattern)).c_str(), 0, nullptr, &found) == 0) {
    for (std::size_t i = 0; i < found.gl_pathc; ++i) {
      if (is_file(found.gl_pathv[i])) result.push_back(settled(found.gl_pathv[i]));
    }
  }
  globfree(&found);
  return result;
}

[[noreturn]] void refuse_path(const Entry& entry) {
  const std::string& given = entry.value().text;
  const fs::path path = entry.reading().folder / with_forward_slashes(given);
  std::error_code error;
  if (fs::is_directory(path, error)) {
    entry.fail(fmt::format(R"({} is a folder. Name a file in it, or a pattern such as "*.stl".)", path.string()));
  }
  std::vector<std::string> neighbours;
  for (const auto& item : fs::directory_iterator(path.parent_path(), error)) {
    neighbours.push_back(item.path().filename().string());
  }
  std::ranges::sort(neighbours);
  const bool pattern = given.find_first_of("*?[") != std::string::npos;
  const auto best = pattern ? std::nullopt : closest(path.filename().string(), neighbours);
  entry.fail(fmt::format("{} {}. {}", pattern ? "no file matches" : "there is no file", path.string(),
                         best ? "Did you mean " + *best + "?" : "Paths are relative to the case file."));
}

}  // namespace

std::vector<fs::path> files_named_by(const Entry& entry) {
  std::vector<fs::path> found = matches(entry.reading().folder, form::text().read(entry));
  if (found.empty()) refuse_path(entry);
  return found;
}

}  // namespace riprap
