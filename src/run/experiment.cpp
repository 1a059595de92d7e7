#include "run/experiment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "run/coupled_grids.hpp"
#include "run/coupled_mechanism.hpp"
#include "run/coupled_solids.hpp"
#include "run/scene_stage.hpp"
#include "run/steady_stage.hpp"

namespace riprap {
namespace {

// Returns the id of the first.
BodyId add_bodies(World& world, const Case& spec, const Setup& setup) {
  const BodyId first = setup.add_bodies(world);
  world.set_gravity(spec.gravity);
  try {
    world.assemble();
  } catch (const BlowUp& error) {
    // A scene has been checked for this, but where a specimen's grains lie is known only now.
    throw RunError(
        fmt::format("At the start, {}. A body must begin inside the box and clear of the grains.", error.what()));
  }
  world.open_books();
  return first;
}

// What bonded bodies hold at a strain of 1e-10. At rest they have only round-off, which is no fault.
double least_energy_of(const Case& spec, const Setup& setup) {
  double sum = 0;
  for (std::size_t index = 0; index < spec.solids.size(); ++index) {
    const double modulus = spec.materials[spec.solids[index].material].young_modulus;
    for (const Decomposition::Cell& cell : setup.solids.solids[index].parts.cells) sum += 1e-20 * modulus * cell.volume;
  }
  return sum;
}

// A servo that cannot reach its stress would draw back for ever. No soil dilates so far.
void check_swelling(const Sample& first, const Sample& now) {
  if (!first.readout || !now.readout || !(1 + now.readout->void_ratio > 2 * (1 + first.readout->void_ratio))) return;
  throw RunError(
      "The specimen's volume has doubled, and the walls still draw back. The grains' own weight, or a body among them, "
      "presses harder than the stress that is asked for. Raise the stress, or leave out gravity.");
}

double weight_of(const StageSpec& stage) {
  if (const auto* triaxial = stage.as<TriaxialSpec>()) return std::abs(triaxial->strain);
  if (const auto* shear = stage.as<SimpleShearSpec>()) return shear->strain;
  if (const auto* shear = stage.as<ShearSpec>()) return shear->displacement;
  return stage.as<ConsolidateSpec>() != nullptr ? 0 : 0.1;
}

// A stage's part of the run's frames.
double part_of_run(const Case& spec, std::size_t index) {
  if (spec.stages.empty()) return 1;
  if (index >= spec.stages.size()) return 0;  // a pilot's, whose length is not known
  double total = 0;
  for (const StageSpec& stage : spec.stages) total += weight_of(stage);
  return total > 0 ? weight_of(spec.stages[index]) / total : 0;
}

}  // namespace

Experiment::Experiment(const Case& spec, const Setup& setup, const Bench& bench, double grain_size,
                       Checkpointer& checkpointer, const RunHooks& hooks, std::optional<Resumption> resumed,
                       const std::filesystem::path& folder)
    : spec_(spec),
      setup_(setup),
      bench_(bench),
      world_(bench.world),
      checkpointer_(checkpointer),
      hooks_(hooks),
      solids_(spec.has_bonds()
                  ? std::make_unique<CoupledSolids>(spec, setup.solids, world_, folder, resumed.has_value())
                  : nullptr),
      grids_(spec.eulerians.empty() ? nullptr : std::make_unique<CoupledGrids>(spec, setup.grids, folder)),
      sampler_(spec, world_, bench.lab, setup.bodies, resumed ? 0 : add_bodies(world_, spec, setup), grain_size),
      quality_(spec, least_energy_of(spec, setup) + (grids_ ? grids_->least_energy() : 0)),
      columns_(history_columns(spec)) {
  if (setup.mechanism) {
    if (resumed) resumed->state("first_jointed", first_jointed_);
    if (!resumed) first_jointed_ = sampler_.first_body();
    mechanism_ = std::make_unique<CoupledMechanism>(*setup.mechanism, first_jointed_, folder, resumed.has_value());
    sampler_.add_first_energy(mechanism_->bodies.inner_energies().total());
    world_.set_linkage(&mechanism_->bodies);
  }
  if (grids_) sampler_.add_first_energy(grids_->energies().energy());
  if (resumed) keep(resumed->state, resumed->exact);
  bench_.recorder.finish_frame = [this](Frame& frame, const std::string& stage) {
    if (solids_) solids_->add_to(frame, stage);
    if (grids_) grids_->add_to(frame, world_);
  };
}

Experiment::~Experiment() {
  world_.set_linkage(nullptr);
  bench_.recorder.finish_frame = nullptr;
}

void Experiment::run() {
  for (; index_ < stage_count(); ++index_) {
    const bool begins = stage_ == nullptr;
    if (begins) set_up_stage(true);
    run_stage(bench_.lab != nullptr ? spec_.stages[index_].name : "scene", begins);
    stage_.reset();
  }
  if (hooks_.pilot != nullptr) run_pilots_stages();
  if (checkpointer_.periodic()) save(0);
  bench_.recorder.write_last_frame(world_, bench_.lab);
  if (mechanism_) mechanism_->events.conclude(bench_.summary);
  if (solids_) solids_->conclude(bench_.summary);
  if (grids_) grids_->conclude(bench_.summary);
  // A run that is resumed from its last checkpoint has been through no stage.
  if (grids_) bench_.summary.state_hash = grids_->bodies.state_hash();
}

ClockSettings Experiment::wanted_clock() const {
  const bool bounded = world_.cohesive_step() < HUGE_VAL || grids_;
  ClockSettings settings = stage_->clock({.step = bounded ? std::nullopt : spec_.run.step,
                                          .tolerance = spec_.run.tolerance,
                                          .refresh_tolerance = spec_.contact.refresh_tolerance});
  if (!bounded) return settings;
  // Bonds and grids take as many steps within the user's as they need, and mass that is added for contacts would gain
  // little.
  settings.longest_step = std::min(settings.longest_step, spec_.run.step.value_or(HUGE_VAL));
  settings.mass_budget = 1;
  return settings;
}

// One that does not begin here is about to be loaded.
void Experiment::set_up_stage(bool begins) {
  if (bench_.lab == nullptr) {
    world_.set_drag({.rate = spec_.run.drag});
    if (spec_.run.steady) stage_ = std::make_unique<SteadyStage>(spec_, setup_.grids, grids_->bodies);
    if (!spec_.run.steady) stage_ = std::make_unique<SceneStage>(world_, spec_);
    return;
  }
  const StageSpec& stage = spec_.stages[index_];
  if (begins) drive_bodies(stage);
  if (begins && solids_) solids_->begin_stage(index_);
  stage_ = begins ? begin_stage(stage, *bench_.lab) : make_stage(stage, *bench_.lab);
}

// In a case with a hold, prescribed bodies and a mechanism wait for it.
void Experiment::drive_bodies(const StageSpec& stage) {
  if (std::ranges::none_of(spec_.stages, &StageSpec::as<HoldSpec>)) return;
  const double moving = stage.as<HoldSpec>() != nullptr ? 1 : 0;
  if (mechanism_) mechanism_->bodies.set_waiting(moving == 0);
  for (BodyId id = sampler_.first_body(); const BodySpec& body : spec_.bodies) {
    if (body.motion == Motion::prescribed) world_.drive(id, moving * body.velocity, moving * body.spin);
    ++id;
  }
}

void Experiment::run_pilots_stages() {
  for (; std::optional<Pilot::OwnStage> own = hooks_.pilot->next_stage(view()); ++index_) {
    stage_ = std::move(own->stage);
    if (solids_) solids_->begin_stage(index_);
    begin_stage(*stage_, *bench_.lab);
    run_stage(own->name, true);
  }
}

void Experiment::run_stage(const std::string& name, bool begins) {
  if (begins) {
    clock_ = Clock(wanted_clock());
    seen_.clear();
    first_counts_ = world_.counts();
    next_sample_ = start_ = world_.time();
    seconds_ = step_ = 0;
    bench_.recorder.begin_stage(name, start_);
    if (stage_->loads()) bench_.recorder.write_orientations(world_);
  }
  const double weight = part_of_run(spec_, index_);
  Pacer pacer(hooks_, name, stage_->progress());
  const auto conclude = [&] {
    bench_.summary.stages.push_back(
        {name, stage_->type(), world_.time() - start_, seconds_ + pacer.seconds(), world_.counts() - first_counts_});
    if (grids_) bench_.summary.state_hash = grids_->bodies.state_hash();
    judge();
  };
  try {
    // A checkpoint lies between taking stock and the next step, so that is where a resumed stage goes on.
    for (bool over = begins && take_stock(weight); !over; over = take_stock(weight)) {
      if (hooks_.pilot != nullptr) hooks_.pilot->before_step(view());
      const std::int64_t work = world_.roster().count() + (grids_ ? grids_->cells() : 0);
      const bool interrupted = pacer.interrupted();
      if (interrupted || checkpointer_.due(work, step_ == 0)) save(pacer.seconds());
      if (interrupted) {
        bench_.recorder.write_last_frame(world_, bench_.lab);
        throw Interrupted();
      }
      pacer.tick(work, world_.time(), stage_->progress(), bench_.lab);
      grids_ ? step_with_grids() : step();
    }
  } catch (...) {
    conclude();
    throw;
  }
  if (stage_->loads()) bench_.recorder.write_orientations(world_);
  conclude();
  stage_->finish();
  done_ += weight;
}

void Experiment::step() {
  double offered = clock_.next_step(world_);
  if (mechanism_ && !spec_.run.step) offered = std::min(offered, mechanism_->bodies.longest_step());
  step_ratio_ = std::max(step_ratio_, clock_.step_ratio());
  step_ = stage_->steer(clock_.limits(), offered);
  world_.step(step_);
  if (mechanism_)
    mechanism_->events.take(mechanism_->bodies.log(), world_.time() - mechanism_->bodies.now().phase.time);
}

// Stiff bodies need shorter steps than a soft grid, and take several equal ones within each of its.
void Experiment::step_with_grids() {
  eulerian::SoftBodies& bodies = grids_->bodies;
  step_ = stage_->steer(clock_.limits(), std::min(bodies.next_step(world_), wanted_clock().longest_step));
  bodies.begin(world_, step_);
  double part = step_;
  for (std::int64_t parts = 1; parts > 0; --parts) {
    if (const double offered = clock_.next_step(world_); offered < part * (1 - 2e-3)) {
      const double left = static_cast<double>(parts) * part;
      parts = static_cast<std::int64_t>(std::ceil(left / offered));
      part = left / static_cast<double>(parts);
    }
    step_ratio_ = std::max(step_ratio_, clock_.step_ratio());
    bodies.press(world_, part);
    world_.step(part);
  }
  bodies.finish(world_);
  ++grid_steps_;
}

// Whether the run is judged at this step.
bool Experiment::observes(double progress) const {
  if (progress >= 1) return true;
  if (grids_) return grid_steps_ % 8 == 0;
  return bench_.lab == nullptr ? step_ == 0 || clock_.reviewed() : world_.time() + step_ / 2 >= next_sample_;
}

// Samples and records what is due. Returns whether the stage is over.
bool Experiment::take_stock(double weight) {
  Recorder& recorder = bench_.recorder;
  const bool scene = bench_.lab == nullptr;
  const double progress = stage_->progress();
  const bool observed = observes(progress);
  if (observed || recorder.wants_row(world_.time(), step_)) {
    const Stopwatch watch = world_.time_spent_on(Work::samples);
    Sample sample =
        sampler_.take(*stage_, mechanism_ ? &mechanism_->bodies : nullptr, grids_ ? grids_->energies() : Survey{});
    if (observed) {
      observe(sample);
      clock_.retune(wanted_clock());
      recorder.set_interval(scene ? (spec_.run.steady ? setup_.grids.ramp * 2 : spec_.run.duration) / rows_a_scene
                                  : stage_->sample_interval());
      next_sample_ = next_tick(start_, stage_->sample_interval(), world_.time() + step_ / 2);
    }
    const std::optional<UntilSpec>& until = index_ < spec_.stages.size() ? spec_.stages[index_].until : std::nullopt;
    const auto add_solids = [&] {
      if (!sample.solids.empty()) return;
      if (solids_) sample.solids = solids_->values();
      if (grids_) std::ranges::copy(grids_->values(), std::back_inserter(sample.solids));
    };
    if (until) add_solids();
    const bool over = observed && (stage_->progress() >= 1 || (until && reached(*until, sample)));
    if (over || step_ == 0 || recorder.wants_row(world_.time(), step_)) {
      add_solids();
      recorder.write_row(sample, step_);
    }
    if (over && stage_->progress() < 1) {
      bench_.summary.notes.push_back(fmt::format("The stage '{}' ended early, at {:.4g} s, by its bound on {}.",
                                                 spec_.stages[index_].name, world_.time(),
                                                 until.value_or(UntilSpec{}).column));
    }
    if (over) return true;
  }
  // The first frame shows the specimen as its loading begins.
  const bool loading_to_come = weight == 0 && done_ == 0 && std::ranges::any_of(spec_.stages, weight_of);
  if (!loading_to_come || spec_.output.frame_rate)
    recorder.offer_frame(world_, bench_.lab, done_ + weight * progress, step_);
  return false;
}

void Experiment::save(double seconds) {
  const double before = std::exchange(seconds_, seconds_ + seconds);
  checkpointer_.write(bench_, [&](State& state) { keep(state, true); });
  seconds_ = before;
}

void Experiment::keep(State& state, bool exact) {
  if (mechanism_ && !state.loading()) state("first_jointed", first_jointed_);
  state.within("experiment", [&] {
    if (mechanism_) state("mechanism", *mechanism_);
    if (solids_) state("solids", *solids_);
    if (grids_) state("grids", *grids_);
    if (grids_) state("grid_steps", grid_steps_);
    state("sampler", sampler_);
    state("quality", quality_);
    state("complaints", complaints_);
    state("index", index_);
    state("done", done_);
    if (index_ >= stage_count()) return;
    if (state.loading()) set_up_stage(false);
    state("stage", *stage_);
    if (state.loading()) clock_ = Clock(wanted_clock());
    if (exact) state("clock", clock_);
    seen_.resize(state.count("samples", seen_.size()), {blank_sample(spec_)});
    for (Observation& one : seen_) state("seen", one);
    state("first_counts", first_counts_);
    state("start", start_);
    state("seconds", seconds_);
    state("step", step_);
    state("next_sample", next_sample_);
    state("step_ratio", step_ratio_);
  });
}

void Experiment::observe(const Sample& sample) {
  if (sample.readout && !seen_.empty()) check_swelling(seen_.front().sample, sample);
  stage_->review(sample.survey);
  Observation now{sample, stage_->stress_error(), std::exchange(step_ratio_, 0), world_.take_deepest_overlap(),
                  world_.solver().residual()};
  now.sample.bodies = {};
  now.sample.joints = {};
  if (solids_) quality_.add(solids_->figures());
  if (grids_) quality_.add(grids_->figures());
  if (solids_ && sample.readout && stage_->loads()) solids_->observe(sample.readout->stress);
  // A scene may have millions of samples, and needs no smoothing, so it is judged a piece at a time.
  if (bench_.lab == nullptr && seen_.size() == 1024) {
    quality_.add_scene(seen_);
    seen_.resize(1);
  }
  seen_.push_back(std::move(now));
}

bool Experiment::reached(const UntilSpec& until, const Sample& sample) const {
  const auto column = std::ranges::find(columns_, until.column);
  const double value = column == columns_.end() ? sample.time : sample.values()[column - columns_.begin()];
  return value > until.above.value_or(HUGE_VAL) || value < until.below.value_or(-HUGE_VAL);
}

void Experiment::judge() {
  const Stage& stage = *stage_;
  Summary& summary = bench_.summary;
  if (seen_.empty()) return;
  seen_.back().step_ratio = std::max(seen_.back().step_ratio, step_ratio_);
  const Sample& last = seen_.back().sample;
  if (!last.readout) {
    quality_.add_scene(seen_);
  } else if (stage.loads()) {
    quality_.add_loading(seen_, bench_.lab->specimen);
    summary.set_results(stage, seen_);
  } else {
    quality_.add_settling(seen_);
    if (!summary.results.contains("final_coordination")) {
      summary.specimen = {bench_.lab->specimen.mean_diameter, last.readout->size, last.readout->void_ratio,
                          last.survey.max_overlap};
      summary.results["initial_void_ratio"] = last.readout->void_ratio;
      const Specimen& specimen = bench_.lab->specimen;
      if (specimen.least_void_ratio) summary.results["min_void_ratio"] = *specimen.least_void_ratio;
      if (specimen.greatest_void_ratio) summary.results["max_void_ratio"] = *specimen.greatest_void_ratio;
    }
    summary.results["final_void_ratio"] = last.readout->void_ratio;
  }
  if (!stage.complaint().empty()) complaints_.push_back(stage.complaint());
  if (mechanism_) quality_.add(mechanism_->bodies.tally().joint_figures(mechanism_->model));
  summary.take_verdict(quality_);
  summary.warnings.insert(summary.warnings.end(), complaints_.begin(), complaints_.end());
}

}  // namespace riprap
