#pragma once

#include <filesystem>

#include "dynamics/world.hpp"
#include "io/history_file.hpp"

namespace riprap {

// Writes contact_orientations.csv: the touching pairs of grains, by the direction of their normal in the x-z plane.
class OrientationFile {
 public:
  explicit OrientationFile(const std::filesystem::path& path);

  // One set of rows, unless this moment of this stage has its set already.
  void write(const World& world, const std::string& stage);

 private:
  HistoryFile file_;
  std::pair<double, std::string> last_;
};

}  // namespace riprap
