#include "dynamics/bodies.hpp"

#include <algorithm>
#include <tuple>

#include "collision/cells.hpp"
#include "dynamics/cohesion.hpp"

namespace riprap {
namespace {

BodyPack blank_pack() {
  BodyPack pack{};
  std::ranges::fill(pack.orientation_w, 1.0);
  return pack;
}

void copy_lane(const BodyPack& from, std::uint32_t source, BodyPack& to, std::uint32_t lane) {
  BodyLane<BodyPack>{to, lane}.copy(from, source);
}

// Gives place i what was in place order[i], without a second copy of it all. `move(from, to)` takes `none` for a spare
// place, and the order must be a permutation.
template <class Move>
void permute(const std::vector<std::uint32_t>& order, const Move& move) {
  std::vector<bool> done(order.size());
  for (std::uint32_t start = 0; start < order.size(); ++start) {
    if (done[start] || order[start] == start) continue;
    move(start, Bodies::none);
    std::uint32_t to = start;
    for (; order[to] != start; to = order[to]) {
      move(order[to], to);
      done[to] = true;
    }
    move(Bodies::none, to);
    done[to] = true;
  }
}

}  // namespace

std::uint32_t Bodies::add(const BodyDefinition& body, BodyId id) {
  const std::uint32_t index = slots();
  const std::uint32_t lane = index % pack_size;
  if (lane == 0) packs_.push_back(blank_pack());
  const bool free = body.motion == Motion::free;
  const bool turns = free && !body.spin_locked;
  const Vec3 inertia = turns ? body.inertia : Vec3{1, 1, 1};
  const ShapeKind kind = body.shape->kind();

  BodyPack& lanes = packs_.back();
  lanes.position.set(lane, body.position);
  lanes.velocity.set(lane, body.velocity);
  lanes.momentum.set(lane, rotate(body.orientation, times(inertia, rotate(inverse(body.orientation), body.spin))));
  lanes.orientation_w[lane] = body.orientation.w;
  lanes.orientation_v.set(lane, body.orientation.v);
  lanes.inverse_mass[lane] = free ? 1 / body.mass : 0;
  lanes.inverse_inertia.set(lane, {1 / inertia.x, 1 / inertia.y, 1 / inertia.z});
  lanes.lightness[lane] = free ? 1 : 0;
  lanes.turns[lane] = turns ? 1 : 0;
  if (kind == ShapeKind::solid || kind == ShapeKind::surface) {
    lanes.turning_radius[lane] = static_cast<float>(body.size * body.shape->bounding_radius());
  }

  facts_.push_back({id, lanes.inverse_mass[lane], body.material, body.motion, body.name.empty(), body.confines,
                    body.collides, body.jointed, body.bonded});
  marks_.push_back({body.position, body.orientation, body.size, body.shape.get()});
  if (started_) starts_.push_back(pose(index));
  count_ = std::max(count_, id + 1);
  register_id(index);
  admit(body.shape);
  return index;
}

void Bodies::admit(const SharedShape& shape) {
  if (std::ranges::find(shapes_, shape) == shapes_.end()) shapes_.push_back(shape);
}

std::unordered_map<const Shape*, std::uint32_t> Bodies::shape_numbers() const {
  std::unordered_map<const Shape*, std::uint32_t> numbers;
  for (std::uint32_t number = 0; const SharedShape& shape : shapes_) numbers.emplace(shape.get(), number++);
  return numbers;
}

void Bodies::register_id(std::uint32_t index) {
  const Facts& facts = facts_[index];
  if (facts.id < 0) return;
  if (!divided()) {
    index_of_id_.resize(count_);
    index_of_id_[facts.id] = index;
  } else if (!facts.grain) {
    index_of_named_[facts.id] = index;
  }
}

// The old one becomes a blank, which the next arrangement drops with its contacts.
void Bodies::replace(BodyId id, const BodyDefinition& body) {
  facts_[index_of(id)] = {};
  add(body, id);
}

// New places are blanks.
void Bodies::resize(std::size_t count) {
  // Bodies are much of a large run's memory, so they grow by less than a vector would.
  if (count > facts_.capacity()) reserve(count - slots() + count / 16);
  packs_.resize((count + pack_size - 1) / pack_size, blank_pack());
  facts_.resize(count);
  marks_.resize(count);
  loads.resize(count);
  if (started_) starts_.resize(count);
}

void Bodies::note_starts(bool wanted) {
  started_ = wanted;
  starts_ = std::vector<Pose>(wanted ? slots() : 0);
  for (std::uint32_t index = 0; index < starts_.size(); ++index) starts_[index] = pose(index);
}

void Bodies::set_starts(std::span<const std::pair<BodyId, Pose>> starts) {
  if (!started_) note_starts(true);
  std::unordered_map<BodyId, std::uint32_t> indices;
  for (std::uint32_t index = 0; index < slots(); ++index) indices[facts_[index].id] = index;
  for (const auto& [id, start] : starts) {
    if (const auto found = indices.find(id); found != indices.end()) starts_[found->second] = start;
  }
}

std::vector<std::uint32_t> Bodies::wanted_order() {
  std::vector<std::uint32_t> order;
  Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec3 high = -low;
  double smallest = HUGE_VAL;
  for (std::uint32_t index = 0; index < slots(); ++index) {
    if (facts_[index].id < 0) continue;
    if (!facts_[index].grain) {
      order.push_back(index);
      continue;
    }
    low = lesser(low, wrapped(position(index)));
    high = greater(high, wrapped(position(index)));
    smallest = std::min(smallest, marks_[index].size);
  }
  named_ = static_cast<std::uint32_t>(order.size());
  order.resize(padded(named_), none);

  const double cell = morton_cell(high - low, smallest);
  std::vector<std::pair<std::uint64_t, std::uint32_t>> keys;
  keys.reserve(slots());
  for (std::uint32_t index = 0; index < slots(); ++index) {
    if (facts_[index].grain) keys.emplace_back(morton_key(wrapped(position(index)), low, cell), index);
  }
  std::ranges::sort(keys);
  for (const auto& key : keys) order.push_back(key.second);
  order.resize(padded(static_cast<std::uint32_t>(order.size())), none);
  return order;
}

std::vector<std::uint32_t> Bodies::arrange(const Units& units) {
  std::vector<std::uint32_t> order = wanted_order();
  const std::uint32_t all = std::max(padded(slots()), static_cast<std::uint32_t>(order.size()));
  resize(all);
  std::vector<std::uint32_t> whole = order;
  whole.resize(all, none);
  std::uint32_t blank = 0;
  for (std::uint32_t& source : whole) {
    for (; source == none; ++blank) source = facts_[blank].id < 0 ? blank : none;
  }
  BodyPack spare_pack = blank_pack();
  std::tuple<Facts, Placed, Row> spare;
  Pose spare_start;
  const auto record = [&](std::uint32_t index) {
    return index == none ? std::apply([](auto&... parts) { return std::tie(parts...); }, spare)
                         : std::tie(facts_[index], marks_[index], loads[index]);
  };
  permute(whole, [&](std::uint32_t from, std::uint32_t to) {
    copy_lane(from == none ? spare_pack : pack(from), from % pack_size, to == none ? spare_pack : pack(to),
              to % pack_size);
    record(to) = record(from);
    if (started_) (to == none ? spare_start : starts_[to]) = from == none ? spare_start : starts_[from];
  });
  resize(order.size());
  spare_pack = blank_pack();
  for (std::uint32_t index = 0; index < slots(); ++index) {
    if (order[index] != none) continue;
    copy_lane(spare_pack, 0, pack(index), index % pack_size);
    record(index) = std::tuple(Facts{}, Placed{.shape = Shape::point().get()}, Row{});
  }
  motions.assign(order.size(), {});

  for (std::uint32_t index = 0; index < slots(); ++index) {
    if (facts_[index].id < 0) continue;
    register_id(index);
    Placed& mark = marks_[index];
    mark.position = position(index);
    mark.orientation = orientation(index);
    motions[index].radius = pack(index).radius[index % pack_size] = static_cast<float>(mark.size / 2 / units.length);
  }
  return order;
}

void Bodies::clear_odometers() {
  odometers_.assign(slots(), 0);
  drifts_.assign(slots(), {});
  marked_period_ = arranged_period_ = period_.value_or(Period{});
  double reach = 0;
  for (std::uint32_t index = 0; index < slots(); ++index) {
    const Placed& mark = marks_[index];
    if (facts_[index].id < 0 || facts_[index].confines || mark.shape->kind() == ShapeKind::plane) continue;
    reach = std::max(reach, norm(mark.position) + 2 * mark.size);
  }
  bound_planes(greatest_over_ranks(reach));
}

void Bodies::bound_planes(double reach) {
  for (std::uint32_t index = 0; index < named_; ++index) {
    if (marks_[index].shape->kind() != ShapeKind::plane) continue;
    pack(index).turning_radius[index % pack_size] = static_cast<float>(reach + norm(position(index)));
  }
}

void Bodies::reserve(std::size_t bodies) {
  // With room for the blanks, for some named bodies, and for ghosts.
  const std::size_t count = slots() + bodies + std::size_t{16} * pack_size + (divided() ? bodies / 4 : 0);
  packs_.reserve(count / pack_size);
  facts_.reserve(count);
  marks_.reserve(count);
  if (!divided()) index_of_id_.reserve(count);
}

void Bodies::mark_all() {
  for (std::uint32_t index = 0; index < slots(); ++index) {
    marks_[index].position = position(index);
    marks_[index].orientation = orientation(index);
  }
}

Travel Bodies::mark(std::uint32_t begin, std::uint32_t end) {
  Travel travel;
  float drift2 = 0;
  double longest = 0;
  const Tensor strain = period_ ? period_->strain_since(marked_period_) : Tensor{};
  for (std::uint32_t index = begin; index < end; ++index) {
    const double own = period_ ? leverage(index) : 0;
    longest = std::max(longest, own);
    lane(index).advance(marks_[index], strain, magnitude(strain) * own, odometers_[index], drifts_[index]);
    drift2 = std::max(drift2, norm2(drifts_[index]));
    travel.odometer = std::max<double>(travel.odometer, odometers_[index]);
  }
  travel.drift = std::sqrt(drift2);
  if (period_) travel.drift += longest * magnitude(period_->strain_since(arranged_period_));
  return travel;
}

void Bodies::shift_all(const Vec3& offset) {
  for (std::uint32_t index = 0; index < slots(); ++index) {
    pack(index).position.set(index % pack_size, position(index) + offset);
    marks_[index].position += offset;
  }
}

void Bodies::set_orientation(std::uint32_t index, const Quat& orientation) {
  pack(index).orientation_w[index % pack_size] = orientation.w;
  pack(index).orientation_v.set(index % pack_size, orientation.v);
}

Vec3 Bodies::momentum_under(std::uint32_t index, const Vec3& spin) const {
  const Vec3 light = inverse_inertia(index);
  return lane(index).weighed({1 / light.x, 1 / light.y, 1 / light.z}, spin);
}

double Bodies::outline_speed(std::uint32_t index) const {
  return norm(velocity(index)) + turning_radius(index) * norm(spin(index));
}

bool Bodies::round(std::uint32_t begin, std::uint32_t end) const {
  for (std::uint32_t index = begin; index < end; ++index) {
    const Vec3 inverse = inverse_inertia(index);
    if (turning_radius(index) > 0 || inverse.x != inverse.y || inverse.x != inverse.z) return false;
  }
  return true;
}

BodyState Bodies::state(std::uint32_t index, const Row& load, const BodyJob& job) const {
  const Facts& fact = facts_[index];
  BodyState state{.id = fact.id,
                  .index = index,
                  .grain = fact.grain,
                  .motion = fact.motion,
                  .placed = {position(index), orientation(index), marks_[index].size, marks_[index].shape},
                  .force = job.force_unit * cast<double>(load.linear),
                  .torque = (job.force_unit * job.length_unit) * cast<double>(load.angular)};
  if (const auto burden = std::ranges::lower_bound(burdens, fact.id, {}, &Burden::id);
      burden != burdens.end() && burden->id == fact.id) {
    state.force += burden->force;
    state.torque += burden->torque;
  }
  Vec3 bond_torque;
  if (cohesion != nullptr) std::tie(state.bond_force, bond_torque) = cohesion->load_on(fact.id);
  const PresentMotion now = lane(index).present(fact, state.force + state.bond_force, state.torque + bond_torque,
                                                lag_of(fact, load, job), job);
  state.mass = now.mass;
  state.ballast = now.ballast;
  state.velocity = now.velocity;
  state.spin = now.spin;
  state.kinetic_energy = now.kinetic_energy;
  return state;
}

BodyDefinition Bodies::definition(std::uint32_t index) const {
  const Facts& fact = facts_[index];
  const bool turns = pack(index).turns[index % pack_size] > 0;
  const Vec3 inverse = inverse_inertia(index);
  return {.shape = *std::ranges::find(shapes_, marks_[index].shape, &SharedShape::get),
          .size = marks_[index].size,
          .material = fact.material,
          .mass = fact.inverse_mass > 0 ? 1 / fact.inverse_mass : 0,
          .inertia = turns ? Vec3{1 / inverse.x, 1 / inverse.y, 1 / inverse.z} : Vec3{},
          .position = position(index),
          .orientation = orientation(index),
          .velocity = velocity(index),
          .spin = spin(index),
          .motion = fact.motion,
          .spin_locked = fact.motion == Motion::free && !turns,
          .confines = fact.confines,
          .collides = fact.collides,
          .jointed = fact.jointed,
          .bonded = fact.bonded};
}

}  // namespace riprap
