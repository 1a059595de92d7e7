#include "api/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "api/document.hpp"
#include "core/forms.hpp"
#include "run/pacer.hpp"

namespace riprap::v1 {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t all_steps = std::numeric_limits<std::int64_t>::max();

fs::path make_scratch_folder() {
  std::string pattern = fs::temp_directory_path() / "riprap-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw RunError(fmt::format("{} cannot be made. Give a folder.", pattern));
  return pattern;
}

riprap::Case spec_of(const Study& study, bool scratch) {
  if (study.is_sweep()) throw InputError("A world is one run, and this case has a sweep. Erase it, or set its paths.");
  riprap::Case spec = study.runs.front().spec;
  if (spec.mechanism_alone) {
    throw InputError("A mechanism without grains has integrators of its own, and no world to step. Run it as a whole.");
  }
  spec.output.checkpoint_every = 0;  // none could hold the program that is in charge
  if (scratch) spec.output = {.history_every = spec.output.history_every, .frames = 0, .checkpoint_every = 0};
  return spec;
}

// It must suit the history's column, and differ from those before it.
std::string stage_name(const std::string& wanted, const std::vector<StageRecord>& before) {
  Value value = wanted;
  value.origin = "steer";
  Reading reading;
  std::string name = form::name().read(Entry(value, "name", reading));
  for (int count = 2; std::ranges::count(before, name, &StageRecord::name) > 0; ++count)
    name = fmt::format("{}-{}", wanted, count);
  return name;
}

Command command_of(const Control& control) {
  const auto& [x, y, z] = control.strain_rate;
  return {{control.stress[0], control.stress[1], control.stress[2], control.shear_stress},
          {{x, y, z}, control.shear_rate}};
}

}  // namespace

Readings readings_of(const Pilot::View& view) {
  Readings readings{{"time", view.bench.world.time()}};
  if (view.bench.lab == nullptr) return readings;
  for (const auto& [name, value] : view.bench.lab->read().columns) readings.emplace(name, value);
  return readings;
}

void add_note(const Pilot::View& view, const std::string& note) {
  std::vector<std::string>& notes = view.bench.summary.notes;
  if (std::ranges::count(notes, note) == 0) notes.push_back(note);
}

World::Session::Scratch::~Scratch() {
  std::error_code ignored;
  if (!folder.empty()) fs::remove_all(folder, ignored);
}

World::Session::Visit::Visit(Session& session) : lock_(session.visitor_, std::try_to_lock) {
  if (!lock_) throw RunError("Another thread is using this world.");
  if (session.moving_) throw RunError("The world is moving, so a watch cannot use it.");
  if (session.view_ == nullptr) throw RunError("The world has ended. What is left of it is its results.");
  view_ = session.view_;
}

World::Session::Session(const Case& wanted, const Options& options)
    : scratch_{options.folder.empty() ? make_scratch_folder() : fs::path()},
      folder_(fs::absolute(options.folder.empty() ? scratch_.folder : options.folder)),
      worker_(options) {
  if (options.resume) throw InputError("A world cannot be resumed, since no checkpoint holds the program that ran it.");
  worker_.hooks.pilot = this;
  // What it has by reference it uses before its first pause.
  const auto work = [&] {
    Runner runner;
    const Study study = Document::checked_study(wanted, runner);
    const riprap::Case spec = spec_of(study, options.folder.empty());
    if (worker_.interrupt) return;
    const FolderLock lock = claim_folder(study, folder_, options, runner);
    outcome_ = runner.run(spec, folder_, worker_.hooks);
    outcome_of(outcome_, folder_, false);
  };
  try {
    worker_.start(work, [&] { worker_.interrupt = true; });
  } catch (...) {
    abandoned_ = true;
    worker_.end();
    throw;
  }
}

World::Session::~Session() {
  abandoned_ = true;
  worker_.end();
}

void World::Session::wait_at(const View& view) {
  view_ = &view;
  worker_.pause();
  view_ = nullptr;
}

void World::Session::before_step(const View& view) {
  while (!abandoned_ && (steps_left_ == 0 || view.bench.world.time() >= until_ || halt_)) wait_at(view);
  if (abandoned_) throw Interrupted();
  --steps_left_;
}

std::optional<Pilot::OwnStage> World::Session::next_stage(const View& view) {
  stages_over_ = true;
  if (!abandoned_) wait_at(view);
  stages_over_ = false;
  return std::exchange(next_, std::nullopt);
}

void World::Session::take_turn(std::int64_t steps, double until) {
  steps_left_ = steps;
  until_ = until;
  halt_ = false;
  moving_ = true;
  try {
    worker_.go_on([&] { halt_ = true; });
  } catch (...) {
    moving_ = false;
    throw;
  }
  moving_ = false;
}

void World::Session::run_out() {
  if (!stages_over_) take_turn(all_steps, HUGE_VAL);
}

void World::Session::refuse_in_steering() const {
  if (steering_) throw RunError("A steering may read the world and drive its bodies, but not step it.");
}

bool World::Session::proceed(std::int64_t steps, double duration) {
  const Visit view(*this);
  refuse_in_steering();
  if (!stages_over_) take_turn(steps, view->bench.world.time() + duration);
  return !stages_over_;
}

void World::Session::steer(const Steering& steering, const std::string& name, std::int64_t every) {
  const Visit first(*this);
  refuse_in_steering();
  if (every < 1) throw InputError(fmt::format("every is a number of steps, at least 1, not {}.", every));
  Laboratory* const lab = first->bench.lab;
  if (lab == nullptr) throw InputError("A scene has no apparatus to steer. Step it, and drive its bodies.");
  // What can be refused is refused before the wait.
  stage_name(name, {});
  std::ignore = SteeredStage(*lab);
  run_out();

  auto stage = std::make_unique<SteeredStage>(*lab);
  SteeredStage& steered = *stage;
  next_ = {stage_name(name, view_->bench.summary.stages), std::move(stage)};
  add_note(*view_, fmt::format("A program steered the stage '{}', which is not in case.toml.", next_->name));
  std::exception_ptr objection;
  steering_ = true;
  try {
    take_turn(0, HUGE_VAL);
    while (const std::optional<Control> control = steering(readings_of(*view_))) {
      steered.command(command_of(*control));
      take_turn(every, HUGE_VAL);
    }
  } catch (...) {
    objection = std::current_exception();
  }
  steering_ = false;
  if (view_ != nullptr) {
    steered.end();
    run_out();
  }
  if (objection) std::rethrow_exception(objection);
}

Outcome World::Session::finish() {
  const Visit view(*this);
  refuse_in_steering();
  run_out();
  take_turn(0, 0);
  return outcome_of(outcome_, folder_, false);
}

}  // namespace riprap::v1
