#pragma once

#include <filesystem>
#include <vector>

#include "run/run.hpp"
#include "run/study.hpp"

namespace riprap {

// Writes sweep.json, which lists the runs that have begun: one for each of `outcomes`.
void write_sweep_index(const Study& study, const std::vector<Outcome>& outcomes, const std::filesystem::path& folder);

}  // namespace riprap
