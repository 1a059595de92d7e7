#include "dynamics/shape_points.hpp"

#include <algorithm>

namespace riprap {
namespace {

constexpr std::uint32_t none = Bodies::none;

}  // namespace

void ShapePoints::prefetch(const Holding& holding, const ShapePair& shapes) const {
  for (const Point& point : points_[holding.points]) shapes.prefetch(point.position);
}

double ShapePoints::replace(const Place& place, const MarkedPair& pair, const ShapePair& shapes,
                            const Finding& finding) {
  Heirs heirs(pair, finding, place.around.margins, place.around.units);
  double added = 0;
  if (place.around.laws.hard()) {
    replace_hard(place, heirs);
  } else {
    added = replace_soft(place, shapes, heirs);
  }
  KeptPoints::Run& run = place.holdings[place.index].points;
  points_.resize(run, finding.manifold.count);
  std::copy_n(heirs.kept, run.count, points_[run].begin());
  return added;
}

void ShapePoints::replace_hard(const Place& place, Heirs& heirs) {
  Holding& holding = place.holdings[place.index];
  Patch& patch = heirs.patch;
  std::array<std::uint32_t, most_points> spare{};
  int spares = 0;
  for (const Point& point : points_[holding.points]) {
    if (point.slot == none) continue;
    spare[spares++] = point.slot;
    heirs.take_force(point, hard_.view().normal(point.slot), hard_.view().history(point.slot));
  }
  for (int i = 0; i < patch.count; ++i) {
    const Patch::Point& point = patch.points[i];
    const std::uint32_t slot = heirs.record_of(i).slot =
        i < spares ? spare[i] : hard_.acquire(place.around, place.territory, place.pair.first, place.pair.second);
    hard_.view().place(slot, point.normal, point.gap);
    hard_.view().set_arms(slot, point.arm, point.arm - patch.offset);
    hard_.view().set_history(slot, point.history);
  }
  for (int i = patch.count; i < spares; ++i) hard_.release(spare[i]);
  holding.seat = patch.count > 0 ? 0 : none;
}

double ShapePoints::replace_soft(const Place& place, const ShapePair& shapes, Heirs& heirs) {
  const Holding& holding = place.holdings[place.index];
  const bool hertz = place.around.laws.hertz();
  Patch& patch = heirs.patch;
  Patch earlier;
  if (holding.seat != none) soft_.read(holding.seat, earlier);
  const double before = earlier.count > 0 ? earlier.energy(hertz, soft_.stiffness(holding.seat)) : 0;
  heirs.take_springs(of(holding), earlier, shapes);
  seat(place, patch);
  return (patch.count > 0 ? patch.energy(hertz, soft_.stiffness(holding.seat)) : 0) - before;
}

void ShapePoints::seat(const Place& place, const Patch& patch) {
  std::uint32_t& seat = place.holdings[place.index].seat;
  if (seat != none && (patch.count == 0 || !PairLanes::suits(seat, patch.count))) {
    if (const std::uint32_t moved = soft_.release(seat); moved != none) place.holdings[moved].seat = seat;
    seat = none;
  }
  if (patch.count == 0) return;
  if (seat == none) seat = soft_.acquire(place.around, place.territory, place.pair, patch.count, place.index);
  soft_.write(seat, patch);
}

void ShapePoints::adopt(const Place& place, const ShapePoints& from, const Holding& earlier) {
  Holding& holding = place.holdings[place.index];
  points_.resize(holding.points, earlier.points.count);
  std::ranges::copy(from.points_[earlier.points], points_[holding.points].begin());
  if (earlier.seat == none) return;
  if (!place.around.laws.hard()) {
    Patch patch;
    from.soft_.read(earlier.seat, patch);
    seat(place, patch);
    return;
  }
  holding.seat = 0;
  for (Point& point : points_[holding.points]) {
    const std::uint32_t source = point.slot;
    if (source == none) continue;
    point.slot = hard_.acquire(place.around, place.territory, place.pair.first, place.pair.second);
    hard_.view().copy_state(point.slot, from.hard_.view(), source);
  }
}

void ShapePoints::visit(const Surroundings& around, std::span<const Holding> holdings, float widest,
                        const ContactVisitor& visitor) const {
  soft_.visit(around, widest, visitor);
  if (hard_.used() == 0) return;
  const Conversion conversion = around.conversion();
  for (const Holding& holding : holdings) {
    bool opened = false;
    for (const Point& point : points_[holding.points]) {
      if (point.slot == none) continue;
      Contact contact = hard_.contact(around, conversion, point.slot);
      contact.opens_pair = !opened;
      opened = opened || contact.touches();
      visitor(contact);
    }
  }
}

void ShapePoints::edit(const Surroundings& around, std::span<const Holding> holdings, const ContactEditor& editor) {
  soft_.edit(around, editor);
  if (hard_.used() == 0) return;
  const Conversion conversion = around.conversion();
  for (const Holding& holding : holdings) {
    for (const Point& point : points_[holding.points]) {
      if (point.slot != none)
        hard_.view().set_history(point.slot, conversion.inside(editor(hard_.contact(around, conversion, point.slot))));
    }
  }
}

}  // namespace riprap
