// libFuzzer's entry. RIPRAP_FUZZ names the target.

#include <cstdint>

#include "core/modules.hpp"
#include "fuzz/targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string target = riprap::environment_variable("RIPRAP_FUZZ");
  riprap::testing::feed(target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
