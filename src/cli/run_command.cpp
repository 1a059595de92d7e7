#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "cli/cluster_runs.hpp"
#include "cli/commands.hpp"
#include "cli/companion.hpp"
#include "cli/local_runs.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/ranks.hpp"
#include "run/ensembles.hpp"
#include "run/envelopes.hpp"
#include "run/folder.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;

// A signal handler can reach nothing but globals.
std::atomic<bool> interrupt;
std::atomic<std::time_t> interrupt_time;

// A later signal ends the program at once. One on the heels of the first does not: `timeout` sends two.
void on_signal(int /*signal*/) {
  const std::time_t now = std::time(nullptr);
  if (!interrupt.exchange(true)) interrupt_time = now;
  if (interrupt_time != 0 && now > interrupt_time + 1) std::_Exit(exit_status::interrupted);
}

void catch_signals() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  action.sa_handler = SIG_IGN;  // a run outlives whatever reads its messages
  sigaction(SIGPIPE, &action, nullptr);
  sigaction(SIGXFSZ, &action, nullptr);  // and a limit on the size of files is a failed write like any other
}

void tell_fits(const Study& study, const std::vector<Outcome>& outcomes, Console& console) {
  const auto with = [](const Family& family) { return family.shared.empty() ? "" : " with " + to_text(family.shared); };
  for (const auto& [family, line] : envelopes_of(study, outcomes)) {
    console.tell(fmt::format("  strength envelope{}: friction angle {:.1f}°, intercept {}", with(family),
                             degrees(line.friction_angle), with_prefix(line.intercept, "Pa")));
  }
  for (const auto& [family, criterion] : criteria_of(study, outcomes)) {
    console.tell(fmt::format("  Lade-Duncan criterion{}: I1³/I3 = {:.1f} at b = 0, which gives {:.1f}° at b = 0.5",
                             with(family), criterion.constant, degrees(criterion.friction_angle(0.5))));
  }
  for (const auto& [family, results] : ensembles_of(study, outcomes)) {
    const auto peak = results.find("peak_friction_angle_deg");
    if (peak == results.end()) continue;
    console.tell(fmt::format("  over {} seeds{}: peak friction angle {:.1f}° ± {:.1f}°", family.members.size(),
                             with(family), peak->second.mean, peak->second.standard_deviation));
  }
}

std::ptrdiff_t count_of(const std::vector<Outcome>& outcomes, Status status) {
  return std::ranges::count(outcomes, status, &Outcome::status);
}

void write_report(const fs::path& folder, Console& console) {
  const auto program = find_companion("report");
  if (!program) {
    console.warn("No report was written: riprap-report is neither beside riprap nor on the PATH.");
  } else if (call_companion(*program, {fs::absolute(folder).string()})) {
    console.tell("Report: " + (folder / "report.html").string());
  } else {
    console.warn(fmt::format("No report was written: {} failed. The results are not affected.", program->string()));
  }
}

}  // namespace

int run_command(const CaseOptions& input, const RunOptions& options) {
  catch_signals();
  if (divided() && !options.cluster.empty())
    throw InputError("--cluster cannot be shared among ranks. Leave out one of it and mpirun.");
  const Study study = read_study(input.file, input.settings);
  // A cluster's workers have the devices.
  const Device* const device = options.cluster.empty() ? device_of(input) : nullptr;
  Runner runner(device);
  std::vector<Estimate> estimates;
  for (const StudyRun& run : study.runs) {
    estimates.push_back(check_one(runner, run));
    if (any_rank(interrupt)) return exit_status::interrupted;
  }
  const fs::path folder = options.folder.empty() ? "results" / study.file.stem() : fs::path(options.folder);
  std::optional<Cluster> cluster;
  if (!options.cluster.empty()) cluster.emplace(options.cluster, interrupt);
  if (any_rank(interrupt)) return exit_status::interrupted;
  FolderLock lock;
  if (first_rank()) lock = prepare_folder(study, folder, options.force, options.resume, runner.disk_bytes());
  if (cluster && !study.is_sweep()) lock = {};  // the worker takes it
  wait_for_all_ranks();

  Console console(options.quiet);
  const Shown notes = show_notes(study, console);
  if (device != nullptr) console.tell("Device: " + device->name());
  const std::vector<Outcome> outcomes =
      cluster ? run_on(*cluster, study, input, folder, options.threads_given ? thread_count() : 1, console)
              : run_here(runner, study, folder, {&console, notes, &interrupt, options.resume},
                         runs_at_once(device, estimates));
  if (study.is_sweep()) {
    console.tell(fmt::format("Sweep: {} ok, {} suspect and {} failed of {} runs", count_of(outcomes, Status::ok),
                             count_of(outcomes, Status::suspect), count_of(outcomes, Status::failed),
                             study.runs.size()));
    tell_fits(study, outcomes, console);
  }
  console.tell("Results: " + folder.string());
  if (count_of(outcomes, Status::interrupted) > 0 || outcomes.size() < study.runs.size()) {
    console.tell("To go on, give the same command with --resume in place of any --force.");
    return exit_status::interrupted;
  }
  if (!options.no_report && first_rank()) write_report(folder, console);
  return count_of(outcomes, Status::failed) > 0 ? exit_status::failed : exit_status::finished;
}

}  // namespace riprap
