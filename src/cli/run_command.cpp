#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <thread>

#include "cli/cluster.hpp"
#include "cli/commands.hpp"
#include "cli/companion.hpp"
#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/ranks.hpp"
#include "dynamics/device.hpp"
#include "io/hdf5_file.hpp"
#include "run/ensembles.hpp"
#include "run/envelopes.hpp"
#include "run/folder.hpp"
#include "run/run.hpp"
#include "run/specimen_identity.hpp"
#include "run/study.hpp"
#include "run/summary.hpp"
#include "run/sweep_index.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;
using Shown = std::set<std::string>;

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

// Where runs go on side by side, each has a `label` for what it says.
Outcome run_one(Runner& runner, const Case& spec, const fs::path& folder, Console& console, Shown shown, bool resume,
                const std::string& label = "") {
  const auto show_once = [&](std::string_view kind, const std::string& message) {
    if (shown.insert(message).second) console.warn(fmt::format("{}{}{}", label, kind, message));
  };
  const auto show = [&](Progress progress) {
    progress.stage.insert(0, label);
    console.show(progress);
  };
  const RunHooks hooks{show, [&](const std::string& message) { show_once("", message); }, &interrupt};
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome;
  try {
    together([&] {
      fs::create_directories(folder);
      outcome = runner.run(spec, folder, hooks, resume);
    });
  } catch (const std::bad_alloc&) {
    outcome = {Status::failed, {"The machine ran out of memory. `riprap check` estimates what a case needs."}};
  } catch (const std::exception& error) {
    outcome = {Status::failed, {error.what()}};
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  for (std::size_t i = 0; i < outcome.warnings.size(); ++i) {
    show_once(i == 0 && outcome.status == Status::failed ? "error: " : "warning: ", outcome.warnings[i]);
  }
  std::string verdict =
      fmt::format("{}Status: {}, after {}", label, status_word(outcome.status), clock_text(taken.count()));
  for (const std::string& line : outcome.headline) verdict += "\n  " + line;
  console.tell(verdict);
  return outcome;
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

const Device* device_of(const CaseOptions& input) { return input.device == "cuda" ? &open_gpu() : nullptr; }

// Some ten thousand grains leave most of a GPU idle, so there runs go side by side, each with a thread of its own.
int runs_at_once(const Device* device, const std::vector<Estimate>& estimates) {
  constexpr double grains_that_fill_it = 2e6;
  if (device == nullptr || !files_suit_threads()) return 1;
  const auto grains = static_cast<double>(std::ranges::max(estimates, {}, &Estimate::grains).grains);
  const double bytes = std::ranges::max(estimates, {}, &Estimate::device_bytes).device_bytes;
  // Half the memory is for the specimens that later runs will want.
  const double most = std::min(device->free_bytes() / (2 * bytes), grains_that_fill_it / grains);
  return static_cast<int>(
      std::clamp<double>(most, 1, std::min<double>(thread_count(), static_cast<double>(estimates.size()))));
}

std::vector<Outcome> run_here(Runner& runner, const Study& study, const fs::path& folder, Console& console,
                              const Shown& shown, bool resume, int at_once) {
  if (!study.is_sweep()) return {run_one(runner, study.runs.front().spec, folder, console, shown, resume)};
  std::vector<Outcome> outcomes;
  std::mutex mutex;
  std::exception_ptr fault;
  const auto take_runs = [&] {
    try {
      std::unique_lock lock(mutex);
      while (outcomes.size() < study.runs.size() && !fault && (outcomes.empty() || !any_rank(interrupt))) {
        const std::size_t place = outcomes.size();
        const StudyRun& run = study.runs[place];
        outcomes.push_back({Status::interrupted});  // which it stays if the process is killed
        write_sweep_index(study, outcomes, folder);
        console.tell(fmt::format("Run {} of {}: {}", place + 1, study.runs.size(), to_text(run.swept)));
        lock.unlock();
        Outcome outcome = run_one(runner, run.spec, folder / run.folder, console, shown, resume,
                                  at_once > 1 ? fmt::format("[{}] ", place + 1) : "");
        lock.lock();
        outcomes[place] = std::move(outcome);
        write_sweep_index(study, outcomes, folder);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      fault = std::current_exception();
    }
  };
  if (at_once > 1) console.tell(fmt::format("{} runs at a time share the GPU.", at_once));
  std::vector<std::jthread> others;
  for (int thread = 1; thread < at_once; ++thread) others.emplace_back(take_runs);
  take_runs();
  others.clear();
  if (fault) std::rethrow_exception(fault);
  return outcomes;
}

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

// All runs count as begun, since any may be next.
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
              : run_here(runner, study, folder, console, notes, options.resume, runs_at_once(device, estimates));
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
