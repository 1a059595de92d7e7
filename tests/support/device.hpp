#pragma once

#include <cstdlib>
#include <filesystem>

#include "dynamics/device.hpp"
#include "dynamics/device_link.hpp"

namespace riprap::testing {

// The host's stand-in, unless RIPRAP_CUDA names another module.
inline const Device* test_device() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  setenv("RIPRAP_CUDA", (folder / "riprap-cuda-host.so").c_str(), 0);
  return &open_gpu();
}

}  // namespace riprap::testing
