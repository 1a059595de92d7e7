#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace riprap::testing {

// A temporary file whose name ends as given. Tests may run side by side, so it holds the process's id.
class ScratchFile {
 public:
  ScratchFile(const std::string& name, std::string_view content)
      : path_(std::filesystem::temp_directory_path() / ("riprap-" + std::to_string(getpid()) + "-" + name)) {
    std::ofstream(path_, std::ios::binary) << content;
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace riprap::testing
