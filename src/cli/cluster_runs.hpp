#pragma once

#include <filesystem>
#include <vector>

#include "cli/cluster.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "run/run.hpp"
#include "run/study.hpp"

namespace riprap {

// Gives a study's unfinished runs to a cluster's workers. All count as begun, since any may be next.
std::vector<Outcome> run_on(Cluster& cluster, const Study& study, const CaseOptions& input,
                            const std::filesystem::path& folder, int threads, Console& console);

}  // namespace riprap
