#include "run/mechanism_run.hpp"

#include <fmt/core.h>

#include "core/digest.hpp"
#include "io/state_file.hpp"
#include "mechanism/observer.hpp"
#include "run/event_table.hpp"
#include "run/mechanism_setup.hpp"
#include "run/pacer.hpp"
#include "run/scene_stage.hpp"

namespace riprap {
namespace {

// Moments that are evenly spaced from the start, and the end.
struct Timetable {
  double interval = HUGE_VAL;
  double end = 0;
  std::int64_t done = 0;
  double last = -1;

  [[nodiscard]] double next() const {
    if (last >= end) return HUGE_VAL;
    const double time =
        done == 0 && interval < HUGE_VAL ? 0 : static_cast<double>(std::max<std::int64_t>(done, 1)) * interval;
    return time < end * (1 - 1e-12) ? time : end;
  }
  void keep(State& state) {
    state("done", done);
    state("last", last);
  }
};

std::uint64_t hash_of(const Phase& phase) {
  Digest digest;
  for (const Pose& pose : phase.poses) {
    digest.add(pose.position);
    digest.add(pose.orientation.v);
  }
  for (const std::vector<double>* values : {&phase.deflections, &phase.velocity}) {
    for (const double value : *values) digest.add(value);
  }
  return digest.value();
}

class MechanismRun {
 public:
  MechanismRun(const Case& spec, const Setup& setup, const std::filesystem::path& folder, bool resumed,
               Summary& summary)
      : spec_(spec),
        setup_(setup),
        mechanism_(*setup.mechanism),
        summary_(summary),
        stepper_(mechanism_.model, mechanism_.settings, mechanism_.start),
        observer_(mechanism_.model),
        history_(folder / "history.csv", history_columns(spec), resumed),
        events_(mechanism_.model, folder, resumed),
        gallery_(setup.shapes),
        checkpointer_(folder / "checkpoint", spec, setup.shapes),
        rows_{spec.output.history_every.value_or(spec.run.duration / rows_a_scene), spec.run.duration},
        pictures_{spec.output.frame_rate ? 1 / *spec.output.frame_rate : spec.run.duration / (spec.output.frames - 1),
                  spec.run.duration} {
    if (spec.output.frame_rate || spec.output.frames > 0) frames_.emplace(folder / "frames", gallery_.meshes());
    if (resumed) {
      State state = read_state(folder / "checkpoint", "checkpoint");
      keep(state);
    } else {
      record(false);
    }
  }

  void run(const RunHooks& hooks) {
    Pacer pacer(hooks, "scene", stepper_.now().phase.time / spec_.run.duration);
    const double seconds = seconds_;
    const auto save = [&] {
      seconds_ = seconds + pacer.seconds();
      checkpointer_.write([&](State& state) { keep(state); });
    };
    // A step of one link costs as much as a hundred of a grain.
    const auto work = static_cast<std::int64_t>(100 * setup_.bodies.size());
    try {
      while (!stepper_.over()) {
        const bool interrupted = pacer.interrupted();
        if (interrupted || checkpointer_.due(work, false)) save();
        if (interrupted) throw Interrupted();
        stepper_.advance();
        events_.take(stepper_.log());
        record(stepper_.smooth());
        pacer.tick(std::ssize(setup_.bodies), stepper_.now().phase.time,
                   stepper_.now().phase.time / spec_.run.duration);
      }
    } catch (...) {
      events_.take(stepper_.log());
      conclude(seconds + pacer.seconds());
      throw;
    }
    conclude(seconds + pacer.seconds());
    if (checkpointer_.periodic()) save();
  }

 private:
  // Event-driven steps are read at the very times. Time-stepping has no motion within a step, and gives its next end.
  template <class Write>
  void for_each_due(Timetable& table, bool smooth, const Write& write) {
    const Knot& now = stepper_.now();
    const double early = smooth || now.phase.time == 0 ? 0 : (now.phase.time - stepper_.before().phase.time) / 2;
    for (double time = table.next(); time <= now.phase.time + (time < table.end ? early : 0); time = table.next()) {
      ++table.done;
      if (!smooth && table.last == now.phase.time) continue;
      const bool within = smooth && stepper_.before().phase.time < now.phase.time;
      write(within ? observer_.within(stepper_, mechanism_.settings.integrator, time) : observer_.at(now));
      table.last = within ? time : now.phase.time;
    }
  }

  void record(bool smooth) {
    for_each_due(rows_, smooth, [&](const Snapshot& snapshot) {
      history_.append(snapshot.time, "scene", sample_of(snapshot).values());
    });
    if (frames_) for_each_due(pictures_, smooth, [&](const Snapshot& snapshot) { frames_->write(frame_of(snapshot)); });
  }

  [[nodiscard]] Sample sample_of(const Snapshot& snapshot) const {
    Sample sample{.time = snapshot.time,
                  .survey = {.kinetic_energy = snapshot.energies.kinetic,
                             .elastic_energy = snapshot.energies.elastic,
                             .potential_energy = snapshot.energies.potential,
                             .mean_overlap = snapshot.mean_overlap,
                             .max_overlap = snapshot.max_overlap},
                  .ledger = snapshot.ledger,
                  .energy_gap = stepper_.tally().gap_of(snapshot.energies, snapshot.ledger),
                  .bodies = snapshot.bodies,
                  .joints = snapshot.joints};
    for (BodyState& body : sample.bodies)
      body.placed.orientation = body.placed.orientation * inverse(setup_.bodies[body.id].axes);
    return sample;
  }

  [[nodiscard]] Frame frame_of(const Snapshot& snapshot) const {
    std::vector<BodyState> shown = snapshot.bodies;
    for (const Snapshot::Segment& segment : snapshot.segments) {
      const Shape::Part& piece = setup_.bodies[segment.link - 1].segment;
      BodyState& body = shown.emplace_back(snapshot.bodies[segment.link - 1]);
      body.placed = {segment.pose.position, segment.pose.orientation * piece.axes, piece.size, piece.shape.get()};
    }
    Frame frame = gallery_.frame(snapshot.time, shown);
    for (const Snapshot::Pressure& contact : snapshot.contacts) {
      const int link = mechanism_.model.links[contact.first].free() ? contact.first : contact.second;
      frame.contacts.push_back({snapshot.bodies[link - 1].placed.position, contact.point, contact.normal_force,
                                contact.shear_force, contact.sliding});
    }
    return frame;
  }

  void conclude(double seconds) {
    const Tally& tally = stepper_.tally();
    summary_.stages.push_back({"scene", "scene", stepper_.now().phase.time, seconds, {.steps = tally.steps}});
    summary_.mechanism->rejected_steps = tally.rejected;
    summary_.state_hash = hash_of(stepper_.now().phase);
    events_.conclude(summary_);
    Quality quality(spec_);
    quality.add(tally.joint_figures(mechanism_.model));
    quality.add(
        {{"energy_error", tally.stake > 0 ? tally.energy_gap / tally.stake : 0}, {"solver_residual", tally.residual}});
    if (spec_.run.step && mechanism_.settings.integrator != Integrator::moreau_jean)
      quality.add({{"step_error", tally.step_error}});
    summary_.take_verdict(quality);
    summary_.warnings.insert(summary_.warnings.end(), mechanism_.warnings.begin(), mechanism_.warnings.end());
    if (tally.jams == 0) return;
    summary_.warnings.push_back(fmt::format(
        "From {:.6g} s the contacts' laws had no answer in finite forces, as when friction jams a sliding body, or "
        "events came without end. Time-stepping took the run through, for {:.3g} s in all; events.csv says where. "
        R"(Compare with integrator = "moreau-jean".)",
        tally.first_jam, tally.time_stepped));
  }

  void keep(State& state) {
    state.within("mechanism", [&] {
      state("stepper", stepper_);
      state("history", history_);
      state("events", events_);
      if (frames_) state("frames", *frames_);
      state("rows", rows_);
      state("pictures", pictures_);
      state("seconds", seconds_);
    });
  }

  const Case& spec_;
  const Setup& setup_;
  const MechanismSetup& mechanism_;
  Summary& summary_;
  Stepper stepper_;
  Observer observer_;
  HistoryFile history_;
  EventTable events_;
  Gallery gallery_;
  std::optional<FrameWriter> frames_;
  Checkpointer checkpointer_;
  Timetable rows_;
  Timetable pictures_;
  double seconds_ = 0;  // before it was resumed
};

}  // namespace

void run_mechanism(const Case& spec, const Setup& setup, const std::filesystem::path& folder, const RunHooks& hooks,
                   bool resume, Summary& summary) {
  MechanismRun(spec, setup, folder, resume && std::filesystem::exists(folder / "checkpoint"), summary).run(hooks);
}

void estimate_mechanism(const Case& spec, const Setup& setup, Estimate& result) {
  const MechanismSetup& mechanism = *setup.mechanism;
  Stepper stepper(mechanism.model, mechanism.settings, mechanism.start);
  try {
    // An adaptive step starts short, and has found its length after a few.
    const std::size_t trials = spec.run.step || setup.bodies.size() > 1000 ? 0 : 30;
    for (std::size_t trial = 0; trial < trials && !stepper.over(); ++trial) stepper.advance();
  } catch (const RunError& error) {
    result.warnings.emplace_back(error.what());
  }
  result.step = std::min(stepper.proposed_step(), spec.run.step.value_or(spec.run.duration / 200));
  result.steps = spec.run.duration / result.step;
}

}  // namespace riprap
