#include "run/run.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/error.hpp"
#include "core/suggest.hpp"
#include "dynamics/device.hpp"
#include "io/text_file.hpp"
#include "run/device_check.hpp"
#include "run/estimate.hpp"
#include "run/experiment.hpp"
#include "run/mechanism_run.hpp"
#include "run/mechanism_setup.hpp"

namespace riprap {
namespace {

void check_columns(const Case& spec) {
  std::vector<std::string> columns = history_columns(spec);
  columns.emplace_back("time");
  for (const StageSpec& stage : spec.stages) {
    if (!stage.until || std::ranges::count(columns, stage.until->column) > 0) continue;
    throw InputError(fmt::format("stage.{}.until: the history has no column '{}'. {}", stage.name, stage.until->column,
                                 suggest(stage.until->column, columns)));
  }
}

std::string failure_message(const Case& spec, const RunError& error, const World* world) {
  if (dynamic_cast<const BlowUp*>(&error) == nullptr) return error.what();
  const std::string when =
      world != nullptr ? fmt::format("at {:.6g} s", world->time()) : "while the specimen was prepared";
  return fmt::format("The run stopped {}: {}. {}", when, error.what(),
                     spec.step_is_given() && world != nullptr ? "Lower run.step, or leave it out."
                                                              : "The contacts may be too soft for their load.");
}

Outcome conclude(const Summary& summary, const std::filesystem::path& folder) {
  try {
    summary.write(folder / "summary.json");
  } catch (const RunError&) {
    // On a full disk the first failure says more.
    if (summary.status != Status::failed) throw;
  }
  return {summary.status, summary.warnings, summary.headline(), summary.results};
}

// Gives the summary its status from how the work ends. `world` is the one under way, if any.
void see_through(const Case& spec, Summary& summary, World* const& world, const std::function<void()>& work) {
  try {
    together([&] {
      try {
        work();
        summary.status = summary.warnings.empty() ? Status::ok : Status::suspect;
      } catch (const Interrupted&) {
        summary.status = Status::interrupted;
      } catch (const RunError& error) {
        throw RunError(failure_message(spec, error, world));
      }
    });
  } catch (const RunError& error) {
    summary.status = Status::failed;
    summary.warnings = {error.what()};
    summary.state_hash.reset();
  }
}

std::vector<ShareRecord> shares_of(const Bodies& bodies) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  ShareRecord own{.ghosts = bodies.slots() - bodies.first_ghost(), .memory = 1024 * usage.ru_maxrss};
  bodies.for_own_grains([&](std::uint32_t /*index*/) { ++own.grains; });
  return of_all_ranks(own);
}

void check_divisible(const Case& spec) {
  const std::pair<bool, const char*> parts[] = {{spec.mechanism, "Joints, springs, loads and flexible parts"},
                                                {!spec.solids.empty(), "Bonded bodies"},
                                                {spec.crushable.has_value(), "Crushable grains"},
                                                {spec.cement.has_value(), "Cemented grains"},
                                                {!spec.eulerians.empty(), "Eulerian bodies"},
                                                {!spec.specimen, "Scenes without a specimen"}};
  for (const auto& [present, name] : parts) {
    if (!present || !divided()) continue;
    throw InputError(
        fmt::format("{} cannot be shared among {} ranks. Run this case without mpirun.", name, rank_count()));
  }
  // Every rank moves its own copy of the walls, and they must not part by a bit.
  if (const std::string own = chosen_kernels().name, first = agreed_text(own); own != first) {
    throw InputError(
        fmt::format("Rank {} has the instruction set {}, and the first has {}. Give them one with "
                    "RIPRAP_INSTRUCTION_SET.",
                    own_rank(), own, first));
  }
}

}  // namespace

struct Runner::Kept {
  struct Prepared {
    std::mutex mutex;          // the first run that wants it makes it, and the others wait
    std::atomic<int> awaited;  // by so many runs that have been checked
    double device_bytes = 0;
    std::optional<std::pair<Laboratory, PreparationRecord>> specimen;
  };

  const Device* device;
  std::mutex mutex;  // for the rest
  ShapeLibrary library;
  std::map<std::string, Prepared> specimens;
  std::map<std::string, std::vector<std::string>> notes;  // by resolved case

  double disk_bytes = 0;
  double room;  // for specimens on the device, whose other half is for the runs

  explicit Kept(const Device* chosen) : device(chosen), room(chosen != nullptr ? chosen->free_bytes() / 2 : 0) {}

  auto locked(const auto& work) {
    const std::scoped_lock lock(mutex);
    return work();
  }

  Prepared& prepared_for(const Case& spec) {
    return *locked([&] { return &specimens[spec.preparation_key]; });
  }

  Laboratory laboratory(const Case& spec, Setup& setup, const RunHooks& hooks, Summary& summary) {
    if (!setup.preparation) {
      Laboratory lab = enclose(setup.laws, *setup.apparatus, std::exchange(setup.packing, {}),
                               setup.saved ? std::optional(setup.saved->size) : std::nullopt, setup.shapes, device);
      if (setup.saved) lab.world.recall(setup.saved->contacts);
      return lab;
    }
    Prepared& prepared = prepared_for(spec);
    const std::scoped_lock lock(prepared.mutex);
    const bool wanted_again = --prepared.awaited > 0;
    if (prepared.specimen) {
      Laboratory lab = prepared.specimen->first;
      summary.preparation = prepared.specimen->second;
      summary.preparation->reused = true;
      if (wanted_again) return lab;
      prepared.specimen.reset();
      locked([&] { room += prepared.device_bytes; });
      return lab;
    }
    setup.preparation->device = device;
    Pacer pacer(hooks, "prepare");
    PreparationRecord record;
    Laboratory lab =
        prepare(setup.laws, *setup.apparatus, *setup.preparation, [&](const Laboratory& now, double fraction) {
          ++record.steps;
          if (pacer.interrupted()) throw Interrupted();
          pacer.tick(now.world, &now, fraction);
        });
    record.seconds = pacer.seconds();
    summary.preparation = record;
    // One that finds no room is prepared again, to the same bits.
    const auto take_room = [&] { return room >= prepared.device_bytes && (room -= prepared.device_bytes) >= 0; };
    if (wanted_again && locked(take_room)) prepared.specimen.emplace(lab, record);
    return lab;
  }
};

Runner::Runner(const Device* device) : kept_(std::make_unique<Kept>(device)) {}
Runner::~Runner() = default;

Estimate Runner::check(const Case& spec) {
  std::ignore = chosen_kernels();
  check_columns(spec);
  check_divisible(spec);
  Setup setup(spec, kept_->library);
  const double device_bytes = kept_->device != nullptr ? check_for_device(spec, setup, *kept_->device) : 0;
  Estimate result = estimate(spec, std::move(setup));
  result.device_bytes = device_bytes;
  kept_->disk_bytes += result.disk_bytes;
  ++kept_->prepared_for(spec).awaited;
  kept_->prepared_for(spec).device_bytes = device_bytes;
  kept_->notes[spec.resolved] = result.warnings;
  return result;
}

double Runner::disk_bytes() const { return kept_->disk_bytes; }

Outcome Runner::run(const Case& spec, const std::filesystem::path& folder, const RunHooks& hooks, bool resume) {
  if (resume) {
    const auto outcome = finished_outcome(folder / "summary.json");
    if (any_rank(outcome.has_value())) {
      --kept_->prepared_for(spec).awaited;
      return outcome.value_or(Outcome{});
    }
  }
  const Device* const device = kept_->device;
  Setup setup = kept_->locked([&] { return Setup(spec, kept_->library); });
  Summary summary{.title = spec.title, .notes = spec.notes, .grains = setup.grains, .device = device};
  const auto add_note = [&](const std::string& note) {
    summary.notes.push_back(note);
    if (hooks.message) hooks.message("note: " + note);
  };
  for (const std::string& note : kept_->locked([&] { return kept_->notes[spec.resolved]; })) add_note(note);
  if (setup.mechanism) summary.mechanism = setup.mechanism->record;
  if (spec.mechanism_alone) {
    write_file_atomically(folder / "case.toml", spec.resolved);
    see_through(spec, summary, nullptr, [&] { run_mechanism(spec, setup, folder, hooks, resume, summary); });
    return conclude(summary, folder);
  }
  std::optional<Resumption> resumed;
  if (resume && std::filesystem::exists(folder / "checkpoint")) resumed.emplace(folder / "checkpoint", setup.shapes);
  write_file_atomically(folder / "case.toml", spec.resolved);
  if (spec.measured) {
    summary.measured = &*spec.measured;
    spec.measured->write(folder / "measured.csv");
  }
  Recorder recorder(spec, setup, folder, resumed.has_value());
  Checkpointer checkpointer(folder / "checkpoint", spec, setup.shapes);

  std::optional<Laboratory> lab;
  std::optional<World> scene;
  World* world = nullptr;
  see_through(spec, summary, world, [&] {
    Specimen specimen;
    if (resumed) {
      --kept_->prepared_for(spec).awaited;
      world = setup.apparatus ? &lab.emplace(World(setup.laws, device), Specimen(), *setup.apparatus).world
                              : &scene.emplace(setup.laws, device);
      resumed->load({*world, lab ? &*lab : nullptr, recorder, summary});
      if (!resumed->exact) {
        add_note(
            "The checkpoint is from another version, device or number of ranks. The run goes on from the same physical "
            "state, but not to the last bit.");
      }
    } else if (spec.stages.empty()) {
      world = &scene.emplace(setup.laws, device);
      specimen = Specimen(setup.packing);
      world->admit(setup.shapes);
      world->add_grains(std::exchange(setup.packing, {}));
      summary.grains = specimen.count;
    } else {
      world = &lab.emplace(kept_->laboratory(spec, setup, hooks, summary)).world;
      specimen = lab->specimen;
      summary.grains = specimen.count;
      if (const std::string note = lab->apparatus->remark(*world); !note.empty()) add_note(note);
      if (setup.preparation && setup.preparation->stress > 0) save_specimen(folder / "specimen", spec, *lab);
    }
    std::size_t notes_shown = summary.notes.size();
    Experiment experiment(spec, setup, {*world, lab ? &*lab : nullptr, recorder, summary}, specimen.mean_diameter,
                          checkpointer, hooks, std::exchange(resumed, std::nullopt), folder);
    experiment.run();
    for (; hooks.message && notes_shown < summary.notes.size(); ++notes_shown)
      hooks.message("note: " + summary.notes[notes_shown]);
  });
  if (world != nullptr) summary.fetches = world->fetches();
  if (world != nullptr && summary.status != Status::failed)
    summary.state_hash = summary.state_hash.value_or(0) + state_hash(*world);
  if (world != nullptr && summary.status != Status::failed && divided()) summary.shares = shares_of(world->bodies());
  return conclude(summary, folder);
}

}  // namespace riprap
