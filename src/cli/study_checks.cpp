#include "cli/study_checks.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "dynamics/device_link.hpp"

namespace riprap {

const Device* device_of(const CaseOptions& input) { return input.device == "cuda" ? &open_gpu() : nullptr; }

Estimate check_one(Runner& runner, const StudyRun& run) {
  try {
    return runner.check(run.spec);
  } catch (const InputError& error) {
    if (run.swept.empty()) throw;
    throw InputError(fmt::format("With {}: {}", to_text(run.swept), error.what()));
  }
}

Shown show_notes(const Study& study, Console& console) {
  Shown shown;
  for (const StudyRun& run : study.runs) {
    for (const std::string& note : run.spec.notes) {
      if (shown.insert(note).second) console.warn("note: " + note);
    }
  }
  return shown;
}

}  // namespace riprap
