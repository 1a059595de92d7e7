#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <vector>

namespace riprap {

// A CSV table that grows by a row a sample. Each row is flushed, so that a run that is killed keeps its past.
// Numbers have the fewest digits that read back exactly. A failure to write is a RunError.
class HistoryFile {
 public:
  // `columns` are those that follow time and stage.
  HistoryFile(const std::filesystem::path& path, const std::vector<std::string>& columns);

  // One value a column.
  void append(double time, const std::string& stage, std::span<const double> values);

 private:
  void write_line(const std::string& line);

  std::filesystem::path path_;
  std::size_t columns_;
  std::ofstream file_;
};

}  // namespace riprap
