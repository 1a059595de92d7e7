#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

// Tells the files of a result from a user's, by their content.

namespace riprap {

// The files in some folders that bear the names of results, sorted by whose they are.
struct Inventory {
  using Path = std::filesystem::path;

  std::set<Path> own;
  std::set<Path> foreign;
  std::vector<Path> emptied;  // folders that go if nothing else is left in them, inner ones first
  bool writes_measured = false;

  // Names as common as history.csv count as riprap's only beside a file that proves the folder to be a result.
  void look_at(const Path& folder);

 private:
  void add(const Path& path, bool is_own);
  void look_inside(const Path& folder, const std::function<bool(const Path&)>& is_written, bool result);
};

// A broken link is there too.
bool is_there(const std::filesystem::path& path);

// Empty unless it is a plain file. riprap writes no links, so one is never its own.
std::string content_of(const std::filesystem::path& path);

// The runs of a sweep. Only plain subfolders, so that an edited index cannot lead a deletion elsewhere.
std::vector<std::filesystem::path> listed_runs(const std::filesystem::path& folder);

// Throws InputError for a result that a later version has written in a newer format.
void check_result_format(const std::filesystem::path& folder);

}  // namespace riprap
