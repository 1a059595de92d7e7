#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/study_checks.hpp"
#include "core/ranks.hpp"
#include "run/specimen_identity.hpp"

namespace riprap {
namespace {

nlohmann::ordered_json json_of(const StudyRun& run, const Estimate& estimate) {
  const std::string specimen = specimen_identity(run.spec);
  return {{"folder", run.folder},
          {"grains", estimate.grains},
          {"bodies", estimate.bodies},
          {"cells", estimate.cells},
          {"step", estimate.step},
          {"steps", estimate.steps},
          {"memory", estimate.bytes},
          {"disk", estimate.disk_bytes},
          {"warnings", estimate.warnings},
          {"specimen", specimen.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(specimen)},
          {"case", run.spec.resolved}};
}

}  // namespace

int check_command(const CaseOptions& input) {
  const Study study = read_study(input.file, input.settings);
  Runner runner(device_of(input));
  std::string text;
  nlohmann::ordered_json list;
  for (const StudyRun& run : study.runs) {
    const Estimate estimate = check_one(runner, run);
    if (input.json) list.push_back(json_of(run, estimate));
    text += study.is_sweep() ? fmt::format("{}: {}\n", run.folder, to_text(run.swept)) : input.file + " can run.\n";
    text += fmt::format("  grains  {}\n  bodies  {}\n", estimate.grains, estimate.bodies);
    if (estimate.cells > 0) text += fmt::format("  cells   {}\n", estimate.cells);
    text += fmt::format("  step    {:.3g} s\n  steps   about {}\n  memory  about {}\n", estimate.step,
                        with_prefix(estimate.steps, ""), with_prefix(estimate.bytes, "B"));
    if (estimate.disk_bytes > 0) text += fmt::format("  disk    at least {}\n", with_prefix(estimate.disk_bytes, "B"));
    if (estimate.device_bytes > 0) text += fmt::format("  GPU     about {}\n", with_prefix(estimate.device_bytes, "B"));
    for (const std::string& warning : estimate.warnings) {
      if (std::ranges::count(run.spec.notes, warning) == 0) text += "  warning: " + warning + "\n";
    }
  }
  Console console(false);
  show_notes(study, console);
  if (first_rank())
    fmt::print("{}", input.json ? list.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n" : text);
  return exit_status::finished;
}

}  // namespace riprap
