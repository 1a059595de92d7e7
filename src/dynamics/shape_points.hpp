#pragma once

#include "collision/shape_pair.hpp"
#include "core/cache.hpp"
#include "core/pool.hpp"
#include "dynamics/contact_lanes.hpp"
#include "dynamics/heirs.hpp"
#include "dynamics/pair_lanes.hpp"

namespace riprap {

// The points at which a tile's shapes touch or nearly do, from one refresh to the next. Those that may bear in that
// time have lanes: a pair's together under soft contact, and each its own under hard.
class ShapePoints {
  using Point = KeptPoint;
  using KeptPoints = Pool<Point, most_points>;

 public:
  ShapePoints(const LawTable& laws, std::uint32_t idle_body)
      : soft_(laws.rolls(), idle_body), hard_(true, laws.rolls(), idle_body) {}

  // A pair's share of them.
  struct Holding {
    KeptPoints::Run points;
    std::uint32_t seat = Bodies::none;  // under hard contact, zero if any point has a lane
  };
  // A pair's number among all that `holdings` has.
  struct Place {
    const Surroundings& around;
    const Territory& territory;
    BodyPair pair;
    std::span<Holding> holdings;
    std::uint32_t index;
  };

  [[nodiscard]] Span<Point> of(const Holding& holding) const {
    return {points_[holding.points].data(), holding.points.count};
  }
  void prefetch(const Holding& holding) const { ask_for(points_[holding.points].data()); }
  void prefetch(const Holding& holding, const ShapePair& shapes) const;
  // The new points inherit the history of the old. Returns the elastic energy that this adds, in internal units.
  double replace(const Place& place, const MarkedPair& pair, const ShapePair& shapes, const Finding& finding);
  void adopt(const Place& place, const ShapePoints& from, const Holding& earlier);

  Losses<double> load(const Kernels& kernels, const ContactJob& common) { return soft_.load(kernels, common); }
  [[nodiscard]] ContactJob hard_job(const ContactJob& common) { return hard_.job(common); }
  // Under soft contact, only those whose gap is under `widest`.
  void visit(const Surroundings& around, std::span<const Holding> holdings, float widest,
             const ContactVisitor& visitor) const;
  void edit(const Surroundings& around, std::span<const Holding> holdings, const ContactEditor& editor);
  [[nodiscard]] double energy(bool hertz) const { return soft_.energy(hertz); }
  [[nodiscard]] std::size_t used() const { return soft_.used() + hard_.used(); }
  [[nodiscard]] std::size_t vacant() const { return hard_.vacant(); }

  void keep(State& state);

 private:
  double replace_soft(const Place& place, const ShapePair& shapes, Heirs& heirs);
  void replace_hard(const Place& place, Heirs& heirs);
  void seat(const Place& place, const Patch& patch);

  KeptPoints points_;
  PairLanes soft_;
  ContactLanes hard_;
};

}  // namespace riprap
