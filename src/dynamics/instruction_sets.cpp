#include "dynamics/instruction_sets.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <string>

#include "core/error.hpp"

namespace riprap {

// Each is kernels/kernels.cpp, compiled with other flags.
namespace avx512 {
extern const Kernels kernels;
}
namespace avx2 {
extern const Kernels kernels;
}
namespace neon {
extern const Kernels kernels;
}
namespace scalar {
extern const Kernels kernels;
}

std::vector<const Kernels*> available_kernels() {
  std::vector<const Kernels*> result;
#if defined(__x86_64__)
  if ((hwy::SupportedTargets() & HWY_AVX3) != 0) result.push_back(&avx512::kernels);
  if ((hwy::SupportedTargets() & HWY_AVX2) != 0) result.push_back(&avx2::kernels);
#elif defined(__aarch64__)
  result.push_back(&neon::kernels);
#endif
  result.push_back(&scalar::kernels);
  return result;
}

const Kernels& chosen_kernels() {
  const char* wanted = std::getenv("RIPRAP_INSTRUCTION_SET");
  std::string names;
  for (const Kernels* kernels : available_kernels()) {
    if (wanted == nullptr || std::string(wanted) == kernels->name) return *kernels;
    names += fmt::format(" {}", kernels->name);
  }
  throw InputError(fmt::format("RIPRAP_INSTRUCTION_SET is '{}', but this processor has only:{}", wanted, names));
}

}  // namespace riprap
