#pragma once

#include <string>
#include <vector>

#include "core/keys.hpp"
#include "lab/specs.hpp"

namespace riprap {

SpecimenSpec read_specimen(const Entry& table, const std::vector<std::string>& material_names);

ApparatusSpec read_apparatus(const Entry& table);

// The apparatus's too.
std::vector<Section> specimen_sections();

}  // namespace riprap
