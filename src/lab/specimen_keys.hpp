#pragma once

#include <string>
#include <vector>

#include "core/keys.hpp"
#include "lab/specs.hpp"

namespace riprap {

SpecimenSpec read_specimen(const Entry& table, const std::vector<std::string>& material_names);

std::vector<Section> specimen_sections();

}  // namespace riprap
