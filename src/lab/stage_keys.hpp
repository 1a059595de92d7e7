#pragma once

#include <vector>

#include "core/keys.hpp"
#include "lab/specs.hpp"

namespace riprap {

// The table already has its name, given or assumed.
StageSpec read_stage(const Entry& table);

std::vector<Section> stage_sections();

}  // namespace riprap
