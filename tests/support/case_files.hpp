#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

#include "core/error.hpp"

namespace riprap::testing {

// A temporary folder that goes with this object.
class CaseFolder {
 public:
  CaseFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "riprap-XXXXXX";
    path_ = std::filesystem::canonical(mkdtemp(pattern.data()));
  }
  ~CaseFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  CaseFolder(const CaseFolder&) = delete;
  CaseFolder& operator=(const CaseFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  std::filesystem::path write(const std::string& name, const std::string& content = "") {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

// The message of the InputError that `work` throws.
inline std::string input_error(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

inline constexpr const char* lab_case = R"([material.sand]
density = "2650 kg/m^3"
young_modulus = "1 GPa"
friction = 0.5

[specimen]
material = "sand"
grading = { sizes = ["2 mm", "4 mm"], percent_passing = [0, 100] }
count = 100

[[stage]]
type = "consolidate"
stress = "100 kPa"

[[stage]]
type = "triaxial"
strain = "10 %"
)";

inline constexpr const char* scene_case = R"([material.steel]
density = 7800
young_modulus = "200 GPa"
friction = 0.2

[material.glass]
density = 2500
young_modulus = "70 GPa"
friction = "45 deg"

[run]
duration = "20 ms"

[[body]]
name = "ball"
material = "glass"
shape = { type = "sphere", radius = "5 mm" }

[[body]]
name = "floor"
material = "steel"
shape = { type = "plane", normal = [0, 3, 4] }
)";

}  // namespace riprap::testing
