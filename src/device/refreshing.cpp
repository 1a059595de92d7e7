#include "device/refreshing.hpp"

#include <algorithm>
#include <new>

#include "collision/kernels/solid_pair.hpp"
#include "collision/workspace.hpp"

namespace riprap {

RIPRAP_OUTLINE Manifold SolidKernels::search(const SolidJob& job, const Manifold& earlier, const Effort& effort) {
  using Room = device::NearSamples::Room;
  Workspace& workspace = *effort.workspace;
  if (workspace.samples == nullptr) workspace.samples = workspace.arena->take(sizeof(Room));
  if (workspace.samples == nullptr) return {};
  return device::SolidPair(job).search(earlier, effort, *static_cast<Room*>(workspace.samples));
}

RIPRAP_OUTLINE Manifold SolidKernels::follow(const SolidJob& job, const Manifold& earlier, const Effort& effort) {
  return device::SolidPair(job).follow(earlier, effort);
}

RIPRAP_OUTLINE double SolidKernels::ridge(const SolidJob& job, const ContactPoint& one, const ContactPoint& other) {
  return device::SolidPair(job).ridge(one, other);
}

namespace device {
namespace {

constexpr std::size_t most_arena_bytes = std::size_t{3} << 29U;  // of all workers

// The two bodies of a pair, with the second at its nearest image.
struct Meeting {
  Placed first;
  Placed second;
  MarkedPair pair;

  RIPRAP_KERNEL Meeting(const BodiesView& bodies, BodyPair two)
      : first(bodies.marked(two.first)),
        second(bodies.marked(two.second)),
        pair{first, second, bodies.offset(two), bodies.lane(two.first).turning_radius(),
             bodies.lane(two.second).turning_radius()} {
    if (bodies.space.periodic) second.position = first.position + pair.offset;
  }
};

// Whether a pair is due. Neighbouring threads had best do the same, so those that will surely search are told apart.
enum class Need : std::uint8_t { nothing, follow, search };

struct Verdicts {
  Buffer<Need> needs;
  Buffer<float> closings;
};

Verdicts judge_all(const RefreshJob& job) {
  const auto count = static_cast<Index>(job.dues.size);
  Verdicts verdicts{{}, Buffer<float>(count)};
  const Items<float> closings = verdicts.closings.items();
  verdicts.needs = tabulate<Need>(count, [=] RIPRAP_KERNEL(Index pair) {
    const BodyPair two = job.shapes.pairs.bodies(pair);
    if (job.bodies.travelled(two) < job.dues[pair]) return Need::nothing;
    const Holding holding = job.shapes.holdings[pair];
    const PairMemory& memory = job.memories[pair];
    const Meeting meeting(job.bodies, two);
    const PairMemory::Verdict verdict = memory.judge(meeting.pair, job.margins, holding.bearing > 0);
    if (!verdict.due) {
      job.dues[pair] = job.bodies.travelled(two) + verdict.distance;
      return Need::nothing;
    }
    closings[pair] = verdict.distance;
    const double bound = job.margins.refresh * pair_size(meeting.first, meeting.second);
    return holding.points == 0 || memory.until_search - verdict.distance < bound / 2 ? Need::search : Need::follow;
  });
  return verdicts;
}

struct Refresher {
  RefreshJob job;
  Items<Index> due;
  Items<float> closings;
  Items<Report> reports;
  Items<float> stage;
  Items<std::uint64_t> claimed;
  Items<char> arenas;
  Index workers;

  RIPRAP_KERNEL void operator()(Index worker) const {
    const std::size_t bytes = arenas.size / workers;
    Arena arena{arenas.data + worker * bytes, arenas.data + (worker + 1) * bytes};
    Workspace workspace(&arena);
    for (Index turn = worker; turn < due.size; turn += workers) {
      if (reports[turn].outcome == Report::Outcome::done) continue;
      arena.exhausted = false;
      reports[turn] = refresh(due[turn], workspace);
    }
  }

  // It changes nothing unless it has had room.
  RIPRAP_KERNEL Report refresh(Index pair, Workspace& workspace) const {
    const BodyPair two = job.shapes.pairs.bodies(pair);
    const Meeting meeting(job.bodies, two);
    const ShapePair shapes(meeting.first, meeting.second);
    const Holding holding = job.shapes.holdings[pair];
    PairMemory memory = job.memories[pair];
    Manifold earlier;
    recall_points(job.shapes.points_of(holding), earlier);
    const Finding finding = memory.refresh(meeting.pair, shapes, job.margins, closings[pair], earlier, &workspace);
    if (workspace.arena->exhausted) return {.outcome = Report::Outcome::lacks_arena};

    Report report{
        .overlap = static_cast<float>(finding.overlap), .outcome = Report::Outcome::done, .searched = finding.searched};
    if (finding.manifold.count + earlier.count > 0) {
      Heirs heirs(meeting.pair, finding, job.margins, job.bodies.conversion.units());
      report.injected = inherit(heirs, holding, two, shapes);
      report.points = static_cast<std::uint8_t>(finding.manifold.count);
      report.bearing = static_cast<std::uint8_t>(heirs.patch.count);
      if (report.points > 0 && !put_on_stage(heirs, report)) return {.outcome = Report::Outcome::lacks_stage};
    }
    job.memories[pair] = memory;
    job.dues[pair] = job.bodies.travelled(two) + memory.leeway();
    return report;
  }

  // Returns the elastic energy that this adds.
  RIPRAP_KERNEL double inherit(Heirs& heirs, const Holding& holding, BodyPair two, const ShapePair& shapes) const {
    const Conversion& conversion = job.bodies.conversion;
    Patch earlier;
    job.shapes.read(holding, earlier);
    if (conversion.laws().hard) {
      for (const KeptPoint& point : job.shapes.points_of(holding)) {
        if (point.slot != no_index)
          heirs.take_force(point, earlier.points[point.slot].normal, earlier.points[point.slot].history);
      }
      return 0;
    }
    heirs.take_springs(job.shapes.points_of(holding), earlier, shapes);
    const bool hertz = conversion.laws().hertz;
    const auto stiffness = static_cast<float>(job.bodies.law_between(two).contact.stiffness);
    return conversion.units().energy() * (heirs.patch.energy(hertz, stiffness) - earlier.energy(hertz, stiffness));
  }

  RIPRAP_KERNEL bool put_on_stage(const Heirs& heirs, Report& report) const {
    report.first_word = claim(claimed[0], Staged::words(report));
    if (report.first_word + Staged::words(report) > stage.size) return false;
    const Staged staged(stage, report);
    for (int i = 0; i < report.points; ++i) staged.kept[i] = heirs.kept[i];
    *staged.offset = heirs.patch.offset;
    for (int i = 0; i < report.bearing; ++i) staged.points[i] = heirs.patch.points[i];
    for (int i = 0; i < links_among(report.bearing) && !job.bodies.conversion.laws().hard; ++i) {
      staged.ridges[i] = heirs.patch.ridges[i];
      staged.fadings[i] = heirs.patch.fadings[i];
    }
    return true;
  }
};

struct Lacks {
  Index arena = 0;
  Index stage = 0;

  RIPRAP_INLINE void operator+=(const Lacks& other) {
    arena += other.arena;
    stage += other.stage;
  }
};

}  // namespace

Refreshed refresh_due(const RefreshJob& job, std::size_t& arena_bytes, std::size_t& words_a_refresh) {
  const Verdicts verdicts = judge_all(job);
  const Items<Need> needs = verdicts.needs.items();
  Refreshed result{
      chosen(lay_out(verdicts.needs.size(), [=] RIPRAP_KERNEL(Index pair) { return needs[pair] != Need::nothing; }))};
  const Index count = result.due.size();
  if (count == 0) return result;
  const Items<Index> due = result.due.items();
  Buffer<std::uint8_t> kinds =
      tabulate<std::uint8_t>(count, [=] RIPRAP_KERNEL(Index turn) { return needs[due[turn]]; });
  sort_by_key(kinds, result.due);

  result.reports = tabulate<Report>(count, [] RIPRAP_KERNEL(Index /*turn*/) { return Report{}; });
  result.stage.resize(words_a_refresh * count + 4096);
  const Items<Report> reports = result.reports.items();
  const Buffer<std::uint64_t> claimed(std::vector<std::uint64_t>(1));
  // A small run leaves room for others.
  const std::size_t wanted = std::min<std::size_t>({count, most_workers, job.bodies.records.size});
  while (true) {
    const auto workers = static_cast<Index>(std::clamp<std::size_t>(most_arena_bytes / arena_bytes, 1, wanted));
    const Buffer<char> arenas(workers * arena_bytes);
    for_each(workers, Refresher{job, due, verdicts.closings.items(), reports, result.stage.items(), claimed.items(),
                                arenas.items(), workers});
    const auto lacks_of = [=] RIPRAP_KERNEL(Index turn) {
      return Lacks{reports[turn].outcome == Report::Outcome::lacks_arena,
                   reports[turn].outcome == Report::Outcome::lacks_stage};
    };
    const Lacks lacks = Sum<Lacks>().add(count, lacks_of).total();
    if (lacks.arena + lacks.stage == 0) return result;
    if (lacks.arena > 0) arena_bytes *= 2;
    if (lacks.stage == 0) continue;
    const std::size_t words = claimed.at(0);
    words_a_refresh = std::min<std::size_t>(std::max(words_a_refresh, 5 * words / count / 4 + 1), 256);
    result.stage.resize(2 * words);
  }
}

}  // namespace device
}  // namespace riprap
