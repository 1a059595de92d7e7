#include "cli/cluster_runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "run/summary.hpp"
#include "run/sweep_index.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;

// A path that is set drops out of the sweep, so the case with all of a run's values set is that run.
Job job_for(const StudyRun& run, const CaseOptions& input, const fs::path& folder, int threads) {
  Job job{folder / run.folder, {fmt::format("--threads={}", threads), "--resume", "--no-report"}};
  if (input.device != "cpu") job.arguments.push_back("--device=" + input.device);
  for (const std::string& setting : input.settings) job.arguments.push_back("--set=" + setting);
  for (const Setting& swept : run.swept)
    job.arguments.push_back(fmt::format("--set={}={}", swept.path, to_text(swept.value)));
  job.arguments.push_back(fs::absolute(input.file).string());
  return job;
}

Outcome outcome_of(const JobEnding& ending, const Case& spec, const fs::path& folder, Console& console) {
  if (ending.exit_status == exit_status::interrupted) return {Status::interrupted};
  const auto outcome = finished_outcome(folder / "summary.json");
  if (ending.exit_status != exit_status::finished) return {Status::failed};
  std::ostringstream stored;
  stored << std::ifstream(folder / "case.toml").rdbuf();
  if (outcome && stored.str() == spec.resolved) return *outcome;
  console.warn(outcome ? "error: The worker read another case. The file has been changed since the run began."
                       : fmt::format("error: The worker's results are not in {}. It must be shared.", folder.string()));
  return {Status::failed};
}

}  // namespace

std::vector<Outcome> run_on(Cluster& cluster, const Study& study, const CaseOptions& input, const fs::path& folder,
                            int threads, Console& console) {
  std::vector<Outcome> outcomes;
  std::vector<Job> jobs;
  std::vector<std::size_t> places;
  for (const StudyRun& run : study.runs) {
    const auto earlier = finished_outcome(folder / run.folder / "summary.json");
    if (!earlier) {
      places.push_back(outcomes.size());
      jobs.push_back(job_for(run, input, folder, threads));
      fs::create_directories(jobs.back().folder);
    }
    outcomes.push_back(earlier.value_or(Outcome{Status::interrupted}));
  }
  if (study.is_sweep()) write_sweep_index(study, outcomes, folder);
  cluster.run(jobs, [&](const JobEnding& ending) {
    const std::size_t place = places.at(ending.index);
    const StudyRun& run = study.runs[place];
    if (study.is_sweep()) console.tell(fmt::format("Run {} of {}: {}", place + 1, outcomes.size(), to_text(run.swept)));
    for (const std::string& message : ending.messages) {
      // The case's own notes have been shown.
      const auto repeats = [&](const std::string& note) { return message.ends_with(note.substr(note.find(' ') + 1)); };
      if (std::ranges::none_of(run.spec.notes, repeats)) console.warn(message);
    }
    outcomes[place] = outcome_of(ending, run.spec, folder / run.folder, console);
    console.tell(fmt::format("Status: {}, after {} on {}", status_word(outcomes[place].status),
                             clock_text(ending.seconds), ending.worker));
    if (study.is_sweep()) write_sweep_index(study, outcomes, folder);
  });
  return outcomes;
}

}  // namespace riprap
