#include "dynamics/shape_contacts.hpp"

#include <algorithm>
#include <optional>

namespace riprap {
namespace {

MarkedPair marked(const Bodies& bodies, BodyPair pair) {
  return {bodies.marked(pair.first), bodies.marked(pair.second), bodies.offset(pair.first, pair.second),
          bodies.lane(pair.first).turning_radius(), bodies.lane(pair.second).turning_radius()};
}

float travelled(const Bodies& bodies, BodyPair pair) {
  return bodies.odometer(pair.first) + bodies.odometer(pair.second);
}

}  // namespace

void ShapeContacts::adopt(const Surroundings& around, const Territory& territory, std::span<const BodyPair> pairs,
                          const Recall& recall) {
  watches_.reserve(pairs.size());
  memories_.resize(pairs.size());
  holdings_.resize(pairs.size());
  for (std::uint32_t index = 0; index < pairs.size(); ++index) {
    watches_.push_back({pairs[index]});
    const Earlier earlier = recall(pairs[index]);
    if (earlier.owner == nullptr) continue;
    memories_[index] = earlier.owner->memories_[earlier.index];
    points_.adopt({around, territory, pairs[index], holdings_, index}, earlier.owner->points_,
                  earlier.owner->holdings_[earlier.index]);
  }
}

ShapeContacts::Earlier ShapeContacts::find(BodyPair pair) const {
  const auto found = std::ranges::lower_bound(watches_, pair, {}, &Watch::pair);
  if (found == watches_.end() || found->pair != pair) return {};
  return {this, static_cast<std::size_t>(found - watches_.begin())};
}

void ShapeContacts::list_due(const Surroundings& around, std::vector<Due>& due) {
  const Bodies& bodies = around.bodies;
  thread_local std::vector<std::uint32_t> rung;
  rung.resize(std::max(rung.size(), watches_.size()));
  std::uint32_t* const indices = rung.data();
  std::size_t count = 0;
  for (std::uint32_t index = 0; const Watch& watch : watches_) {
    indices[count] = index++;
    count += travelled(bodies, watch.pair) < watch.due ? 0 : 1;
  }
  constexpr std::size_t ahead = 8;
  for (std::size_t turn = 0; turn < count + ahead; ++turn) {
    if (turn < count) {
      ask_for(&memories_[indices[turn]]);
      ask_for(&memories_[indices[turn]].features);
      ask_for(&holdings_[indices[turn]]);
    }
    if (turn < ahead) continue;
    const std::uint32_t index = indices[turn - ahead];
    Watch& watch = watches_[index];
    const PairMemory::Verdict verdict =
        memories_[index].judge(marked(bodies, watch.pair), around.margins, holdings_[index].seat != Bodies::none);
    if (!verdict.due) {
      watch.due = travelled(bodies, watch.pair) + verdict.distance;
    } else {
      due.push_back({index, verdict.distance});
      points_.prefetch(holdings_[index]);
    }
  }
}

Findings ShapeContacts::inspect(const Surroundings& around, const Territory& territory) {
  const Bodies& bodies = around.bodies;
  thread_local std::vector<Due> due;
  due.clear();
  list_due(around, due);
  Findings findings;
  if (due.empty()) return findings;
  Manifold earlier;
  // Each pair waits for the next, so that its fields come from memory while the one before is worked on.
  std::array<std::optional<ShapePair>, 2> waiting;
  for (std::size_t turn = 0; turn <= due.size(); ++turn) {
    if (turn < due.size()) {
      const auto [first, second] = watches_[due[turn].index].pair;
      const ShapePair& shapes =
          waiting[turn % 2].emplace(bodies.marked(first), bodies.beside(first, second), *around.kernels.solids);
      if (shapes.can_follow()) points_.prefetch(holdings_[due[turn].index], shapes);
    }
    if (const std::optional<ShapePair>& shapes = waiting[1 - turn % 2]) {
      const auto [index, closed] = due[turn - 1];
      refresh({around, territory, watches_[index].pair, holdings_, index}, *shapes, closed, earlier, findings);
    }
  }
  return findings;
}

void ShapeContacts::refresh(const ShapePoints::Place& place, const ShapePair& shapes, double closed, Manifold& earlier,
                            Findings& findings) {
  const Surroundings& around = place.around;
  const MarkedPair pair = marked(around.bodies, place.pair);
  PairMemory& memory = memories_[place.index];
  recall_points(points_.of(holdings_[place.index]), earlier);
  const Finding finding = memory.refresh(pair, shapes, around.margins, closed, earlier);
  ++(finding.searched ? findings.searches : findings.follows);
  around.note_overlap(findings, place.pair, finding.overlap);
  if (finding.manifold.count + earlier.count > 0)
    findings.injected += around.units.energy() * points_.replace(place, pair, shapes, finding);
  watches_[place.index].due = travelled(around.bodies, place.pair) + memory.leeway();
}

void ShapeContacts::expire() {
  for (std::size_t index = 0; index < watches_.size(); ++index) {
    if (holdings_[index].points.count > 0) watches_[index].due = memories_[index].slack = 0;
  }
}

void ShapeContacts::hasten(float distance) {
  for (Watch& watch : watches_) watch.due -= distance;
  for (PairMemory& memory : memories_) memory.hasten(distance);
}

}  // namespace riprap
