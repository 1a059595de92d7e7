#pragma once

#include <vector>

#include "core/keys.hpp"
#include "lab/specs.hpp"

namespace riprap {

ApparatusSpec read_apparatus(const Entry& table);

// Refuses a specimen or a stage that the apparatus cannot take, and settles how the specimen is packed. `root` is the
// whole case.
void fit_to_apparatus(const ApparatusSpec& apparatus, SpecimenSpec& specimen, const std::vector<StageSpec>& stages,
                      const Vec3& gravity, const Entry& root);

std::vector<Section> apparatus_sections();

}  // namespace riprap
