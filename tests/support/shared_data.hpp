#pragma once

#include <cstdlib>
#include <filesystem>

namespace riprap::testing {

// Reference data that is not part of the project. Tests skip themselves when it is absent.
inline std::filesystem::path shared_folder() {
  const char* given = std::getenv("RIPRAP_SHARED");
  return given != nullptr ? std::filesystem::path(given) : std::filesystem::path(RIPRAP_SOURCE_DIR) / ".." / "shared";
}

}  // namespace riprap::testing
