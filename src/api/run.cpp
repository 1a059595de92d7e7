#include "api/document.hpp"
#include "api/worker.hpp"
#include "run/sweep_index.hpp"

namespace riprap::v1 {

std::vector<Outcome> run(const Case& wanted, const Options& options) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::absolute(options.folder.empty() ? "results" / fs::path(wanted.name()) : options.folder);
  std::vector<Outcome> outcomes;
  Worker worker(options);
  const auto work = [&] {
    Runner runner;
    const Study study = Document::checked_study(wanted, runner);
    if (worker.interrupt) return;
    const FolderLock lock = claim_folder(study, folder, options, runner);
    std::vector<riprap::Outcome> begun;
    const auto list_runs = [&] {
      if (study.is_sweep()) write_sweep_index(study, begun, folder);
    };
    for (const StudyRun& one : study.runs) {
      const fs::path own = study.is_sweep() ? folder / one.folder : folder;
      begun.push_back({Status::interrupted});  // which it stays if the process is killed
      list_runs();
      fs::create_directories(own);
      begun.back() = runner.run(one.spec, own, worker.hooks, options.resume);
      list_runs();
      outcomes.push_back(outcome_of(begun.back(), own, study.is_sweep()));
      if (worker.interrupt) return;
    }
  };
  worker.start(work, [&] { worker.interrupt = true; });
  return outcomes;
}

}  // namespace riprap::v1
