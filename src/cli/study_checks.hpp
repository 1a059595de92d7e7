#pragma once

#include <set>
#include <string>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "dynamics/device.hpp"
#include "run/run.hpp"
#include "run/study.hpp"

// What `check` and `run` both do before anything is written.

namespace riprap {

using Shown = std::set<std::string>;

// Null for the CPU.
const Device* device_of(const CaseOptions& input);

// In a sweep, an InputError names the values that it came with.
Estimate check_one(Runner& runner, const StudyRun& run);

// Each once, however many runs have it.
Shown show_notes(const Study& study, Console& console);

}  // namespace riprap
