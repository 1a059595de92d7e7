#pragma once

#include <vector>

#include "dynamics/kernels.hpp"

namespace riprap {

// Those that this processor can run, the fastest first.
std::vector<const Kernels*> available_kernels();

// The fastest, unless RIPRAP_INSTRUCTION_SET names another.
const Kernels& chosen_kernels();

}  // namespace riprap
