#pragma once

#include <atomic>
#include <filesystem>
#include <vector>

#include "cli/study_checks.hpp"

namespace riprap {

struct RunContext {
  Console* console = nullptr;
  Shown shown;  // not to be said again
  std::atomic<bool>* interrupt = nullptr;
  bool resume = false;
};

// Some ten thousand grains leave most of a GPU idle, so there runs go side by side, each with a thread of its own.
int runs_at_once(const Device* device, const std::vector<Estimate>& estimates);

// Runs a study in this process. After an interrupt, the runs that were not begun have no outcome.
std::vector<Outcome> run_here(Runner& runner, const Study& study, const std::filesystem::path& folder,
                              const RunContext& context, int at_once);

}  // namespace riprap
