#include "run/checkpoint.hpp"

#include "io/state_file.hpp"

namespace riprap {
namespace {

bool keep_bench(State& state, ShapeStore& shapes, const Bench& bench) {
  bool exact = false;
  state.within("world", [&] { exact = bench.world.keep(state, shapes); });
  if (bench.lab != nullptr) state("laboratory", *bench.lab);
  state("summary", bench.summary);
  state("recorder", bench.recorder);
  return exact;
}

}  // namespace

Checkpointer::Checkpointer(std::filesystem::path file, const Case& spec, const std::vector<SharedShape>& gallery)
    : file_(std::move(file)), case_(spec.resolved), interval_(spec.output.checkpoint_every), gallery_(gallery) {}

bool Checkpointer::due(std::int64_t work, bool stage_begins) {
  constexpr double short_wait = 2;
  constexpr double most_cost = 0.05;  // of the run's time
  // Reading the time costs as much as a step of a few bodies.
  work_ += work;
  if (!periodic() || (!stage_begins && (work_ < 1000 || !consultation_.due()))) return false;
  work_ = 0;
  const double wait = std::max(stage_begins ? std::min(interval_, short_wait) : interval_, cost_ / most_cost);
  return !any_rank(std::chrono::duration<double>(Time::now() - last_).count() < wait);
}

void Checkpointer::write(const Bench& bench, const std::function<void(State&)>& keep_progress) {
  write([&](State& state) {
    ShapeStore shapes;
    shapes.refer(state, "gallery", gallery_);
    keep_bench(state, shapes, bench);
    state("shapes", shapes);
    keep_progress(state);
  });
}

void Checkpointer::write(const std::function<void(State&)>& keep_all) {
  const Time::time_point start = Time::now();
  State state;
  state("case", case_);
  keep_all(state);
  write_state(file_, "checkpoint", state);
  last_ = Time::now();
  cost_ = std::chrono::duration<double>(last_ - start).count();
}

Resumption::Resumption(const std::filesystem::path& file, std::vector<SharedShape>& gallery)
    : state(read_state(file, "checkpoint")), shapes(gallery) {
  state("shapes", shapes);
  shapes.refer(state, "gallery", gallery);
}

void Resumption::load(const Bench& bench) { exact = keep_bench(state, shapes, bench); }

}  // namespace riprap
