#pragma once

#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/pose.hpp"
#include "dynamics/body.hpp"
#include "dynamics/body_lane.hpp"
#include "dynamics/halo.hpp"

namespace riprap {

class Cohesion;

// What a model beside the world puts on a body.
struct Burden {
  BodyId id = 0;
  Vec3 force;
  Vec3 torque;

  void keep(State& state) {
    state("id", id);
    state("force", force);
    state("torque", torque);
  }
};

// The bodies in the order in which the kernels take them: those with names, then the grains along a space-filling
// curve. Each part is padded to whole packs with blanks. In a divided run every rank has the named bodies and its own
// grains, and after those its ghosts.
class Bodies {
 public:
  static constexpr std::uint32_t none = no_index;
  using Facts = BodyFacts;

  // Returns its index.
  std::uint32_t add(const BodyDefinition& body, BodyId id);
  // Ranks know a shape by its place among those admitted, so they must all admit their grains' shapes in one order.
  void admit(const SharedShape& shape);
  [[nodiscard]] const std::vector<SharedShape>& shapes() const { return shapes_; }
  void set_shapes(std::vector<SharedShape> shapes) { shapes_ = std::move(shapes); }
  // After each rank has added grains of its own.
  void recount() { count_ = greatest_over_ranks(count_); }

  // Sends grains to the ranks that are given by index, and drops the ghosts. Returns how many have left.
  std::int64_t migrate(std::span<const int> ranks);
  // Adds the ghosts that have come within `skin`. Earlier ones stay. Loads must have no stand-ins.
  void borrow(double skin);

  // Puts the bodies in order. Returns each one's earlier index.
  std::vector<std::uint32_t> arrange(const Units& units);
  // For bodies that are marked or have just been arranged.
  void clear_odometers();
  // A plane's outline matters only as far from the origin as there are bodies.
  void bound_planes(double reach);
  void reserve(std::size_t bodies);

  // Notes where bodies are now, and advances their odometers. When all have been marked, call `end_marking`.
  Travel mark(std::uint32_t begin, std::uint32_t end);
  void mark_ghosts();
  void end_marking() { marked_period_ = period_.value_or(Period{}); }

  // In periodic space positions are never wrapped, and velocities are those relative to its straining.
  void set_period(const Period& period) { period_ = period; }
  [[nodiscard]] const std::optional<Period>& period() const { return period_; }
  // From one marked body to the nearest image of another, and that image.
  [[nodiscard]] Vec3 offset(std::uint32_t from, std::uint32_t to) const {
    const Vec3 direct = marks_[to].position - marks_[from].position;
    return period_ ? period_->nearest(direct) : direct;
  }
  [[nodiscard]] Placed beside(std::uint32_t from, std::uint32_t to) const {
    Placed image = marks_[to];
    if (period_) image.position = marks_[from].position + offset(from, to);
    return image;
  }
  [[nodiscard]] Vec3 wrapped(const Vec3& point) const { return period_ ? period_->wrapped(point) : point; }
  [[nodiscard]] double leverage(std::uint32_t index) const { return leverage_of(marks_[index]); }

  void shift_all(const Vec3& offset);
  // Gives a free body this many times its own mass and inertia.
  void set_ballast(std::uint32_t index, double factor) {
    BodyLane<BodyPack>{pack(index), index % pack_size}.set_lightness(facts_[index], static_cast<float>(1 / factor));
  }
  void set_position(std::uint32_t index, const Vec3& position) {
    pack(index).position.set(index % pack_size, position);
  }
  void set_velocity(std::uint32_t index, const Vec3& velocity) {
    pack(index).velocity.set(index % pack_size, velocity);
  }
  void set_orientation(std::uint32_t index, const Quat& orientation);
  // Of a free body that turns.
  [[nodiscard]] Vec3 momentum_under(std::uint32_t index, const Vec3& spin) const;
  void set_momentum(std::uint32_t index, const Vec3& momentum) {
    pack(index).momentum.set(index % pack_size, momentum);
  }
  // Impulses on a free body.
  void kick(std::uint32_t index, const Vec3& linear, const Vec3& angular) {
    BodyPack& lanes = pack(index);
    const std::uint32_t at = index % pack_size;
    lanes.velocity.set(at, lanes.velocity.get(at) + lanes.inverse_mass[at] * linear);
    lanes.momentum.set(at, lanes.momentum.get(at) + static_cast<double>(lanes.turns[at]) * angular);
  }
  // It counts from the next arrangement, and leaves the mass.
  void set_size(std::uint32_t index, double size) { marks_[index].size = size; }
  // Another body takes this one's id.
  void replace(BodyId id, const BodyDefinition& body);
  void set_driven_spin(std::uint32_t index, const Vec3& spin) { pack(index).momentum.set(index % pack_size, spin); }

  [[nodiscard]] std::uint32_t slots() const { return static_cast<std::uint32_t>(facts_.size()); }
  [[nodiscard]] std::uint32_t named() const { return named_; }
  [[nodiscard]] std::uint32_t first_grain() const { return padded(named_); }
  [[nodiscard]] std::uint32_t first_ghost() const { return std::min(first_ghost_, slots()); }
  template <class Visit>
  void for_own_grains(const Visit& visit) const {
    for (std::uint32_t index = first_grain(); index < first_ghost(); ++index) {
      if (facts_[index].grain) visit(index);
    }
  }
  [[nodiscard]] std::int64_t count() const { return count_; }  // on all ranks
  // In a divided run, only of a named body.
  [[nodiscard]] std::uint32_t index_of(BodyId id) const {
    return index_of_id_.empty() ? index_of_named_.at(id) : index_of_id_[id];
  }
  [[nodiscard]] const Facts& facts(std::uint32_t index) const { return facts_[index]; }
  [[nodiscard]] const Placed& marked(std::uint32_t index) const { return marks_[index]; }
  [[nodiscard]] float odometer(std::uint32_t index) const { return odometers_[index]; }
  [[nodiscard]] Vec3 position(std::uint32_t index) const { return pack(index).position.get(index % pack_size); }
  [[nodiscard]] Vec3 velocity(std::uint32_t index) const { return pack(index).velocity.get(index % pack_size); }
  [[nodiscard]] Vec3 driven_spin(std::uint32_t index) const { return pack(index).momentum.get(index % pack_size); }
  [[nodiscard]] Vec3 momentum(std::uint32_t index) const { return driven_spin(index); }  // angular, of a free body
  [[nodiscard]] BodyLane<const BodyPack> lane(std::uint32_t index) const { return {pack(index), index % pack_size}; }
  [[nodiscard]] Vec3 spin(std::uint32_t index) const { return lane(index).spin(); }
  [[nodiscard]] double ballast(std::uint32_t index) const { return lane(index).ballast(); }
  [[nodiscard]] Quat orientation(std::uint32_t index) const { return lane(index).orientation(); }
  [[nodiscard]] Pose pose(std::uint32_t index) const { return {position(index), orientation(index)}; }
  [[nodiscard]] Vec3 inverse_inertia(std::uint32_t index) const { return lane(index).inverse_inertia(); }
  [[nodiscard]] double turning_radius(std::uint32_t index) const { return lane(index).turning_radius(); }
  [[nodiscard]] double outline_speed(std::uint32_t index) const;
  // Whether no body of the range has a preferred axis or a turning outline.
  [[nodiscard]] bool round(std::uint32_t begin, std::uint32_t end) const;

  // The stored velocities lag half a step, and `job.kick` makes that up.
  [[nodiscard]] BodyState state(std::uint32_t index, const Row& load, const BodyJob& job) const;

  // Where each body was when its stage began, or else forgets that.
  void note_starts(bool wanted);
  [[nodiscard]] bool started() const { return started_; }
  [[nodiscard]] const Pose& start(std::uint32_t index) const { return starts_[index]; }
  // Of those bodies that this rank has.
  void set_starts(std::span<const std::pair<BodyId, Pose>> starts);

  [[nodiscard]] BodyPack* packs_from(std::uint32_t index) { return packs_.data() + index / pack_size; }
  // For bodies whose packs have been written from elsewhere.
  void mark_all();

  // As it could be added again, but without its name and its ballast.
  [[nodiscard]] BodyDefinition definition(std::uint32_t index) const;
  // Their layout. The shapes must have been admitted in the same order.
  void keep(State& state);

  std::set<std::pair<BodyId, BodyId>> apart;  // named bodies that pass through each other, the lower id first
  const Cohesion* cohesion = nullptr;         // and so do those that it ties
  std::vector<Burden> burdens;                // by ascending id
  std::vector<Row> motions;
  std::vector<Row> loads;  // one a body, and after those the tiles' stand-ins
  Halo halo;

 private:
  struct Traveller;

  static std::uint32_t padded(std::uint32_t count) { return (count + pack_size - 1) / pack_size * pack_size; }
  [[nodiscard]] BodyPack& pack(std::uint32_t index) { return packs_[index / pack_size]; }
  [[nodiscard]] const BodyPack& pack(std::uint32_t index) const { return packs_[index / pack_size]; }
  [[nodiscard]] std::vector<std::uint32_t> wanted_order();
  void resize(std::size_t count);
  void register_id(std::uint32_t index);
  [[nodiscard]] std::unordered_map<const Shape*, std::uint32_t> shape_numbers() const;
  [[nodiscard]] std::map<int, std::vector<Traveller>> send(const Halo::Links& grains) const;
  void lodge(const Traveller& grain, std::uint32_t index);

  std::vector<BodyPack> packs_;
  std::vector<Facts> facts_;
  std::vector<Placed> marks_;
  std::vector<float> odometers_;
  std::vector<Vec3f> drifts_;
  std::vector<Pose> starts_;
  std::vector<std::uint32_t> index_of_id_;
  std::unordered_map<BodyId, std::uint32_t> index_of_named_;  // in its place, where no rank may list every id
  std::vector<SharedShape> shapes_;                           // keeps alive what the marks point to
  std::int64_t count_ = 0;
  std::uint32_t named_ = 0;
  std::uint32_t first_ghost_ = none;
  bool started_ = false;
  std::optional<Period> period_;
  Period marked_period_;
  Period arranged_period_;
};

}  // namespace riprap
