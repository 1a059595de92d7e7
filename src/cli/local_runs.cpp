#include "cli/local_runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "core/parallel.hpp"
#include "core/ranks.hpp"
#include "io/hdf5_file.hpp"
#include "run/summary.hpp"
#include "run/sweep_index.hpp"

namespace riprap {
namespace {

namespace fs = std::filesystem;

// Where runs go on side by side, each has a `label` for what it says.
Outcome run_one(Runner& runner, const Case& spec, const fs::path& folder, RunContext context,
                const std::string& label = "") {
  Console& console = *context.console;
  const auto show_once = [&](std::string_view kind, const std::string& message) {
    if (context.shown.insert(message).second) console.warn(fmt::format("{}{}{}", label, kind, message));
  };
  const auto show = [&](Progress progress) {
    progress.stage.insert(0, label);
    console.show(progress);
  };
  const RunHooks hooks{show, [&](const std::string& message) { show_once("", message); }, context.interrupt};
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome;
  try {
    together([&] {
      fs::create_directories(folder);
      outcome = runner.run(spec, folder, hooks, context.resume);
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

}  // namespace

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

std::vector<Outcome> run_here(Runner& runner, const Study& study, const fs::path& folder, const RunContext& context,
                              int at_once) {
  if (!study.is_sweep()) return {run_one(runner, study.runs.front().spec, folder, context)};
  std::vector<Outcome> outcomes;
  std::mutex mutex;
  std::exception_ptr fault;
  const auto take_runs = [&] {
    try {
      std::unique_lock lock(mutex);
      while (outcomes.size() < study.runs.size() && !fault && (outcomes.empty() || !any_rank(*context.interrupt))) {
        const std::size_t place = outcomes.size();
        const StudyRun& run = study.runs[place];
        outcomes.push_back({Status::interrupted});  // which it stays if the process is killed
        write_sweep_index(study, outcomes, folder);
        context.console->tell(fmt::format("Run {} of {}: {}", place + 1, study.runs.size(), to_text(run.swept)));
        lock.unlock();
        Outcome outcome =
            run_one(runner, run.spec, folder / run.folder, context, at_once > 1 ? fmt::format("[{}] ", place + 1) : "");
        lock.lock();
        outcomes[place] = std::move(outcome);
        write_sweep_index(study, outcomes, folder);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      fault = std::current_exception();
    }
  };
  if (at_once > 1) context.console->tell(fmt::format("{} runs at a time share the GPU.", at_once));
  std::vector<std::jthread> others;
  for (int thread = 1; thread < at_once; ++thread) others.emplace_back(take_runs);
  take_runs();
  others.clear();
  if (fault) std::rethrow_exception(fault);
  return outcomes;
}

}  // namespace riprap
