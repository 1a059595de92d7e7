#include "dynamics/world.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "dynamics/burdens.hpp"
#include "dynamics/device.hpp"
#include "dynamics/tiles.hpp"

namespace riprap {
namespace {

// The rows of more bodies than this have left the cache before their contacts come to them.
constexpr std::uint32_t bodies_in_cache = 20000;

double power_of_two_near(double value) { return std::ldexp(1.0, std::ilogb(value)); }

}  // namespace

World::World(LawTable laws, const Kernels& kernels, const Device* device)
    : laws_(std::move(laws)), kernels_(&kernels), device_(device) {}
World::World(const World& other) = default;
World::World(World&& other) noexcept = default;
World& World::operator=(const World& other) = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

BodyId World::add(const BodyDefinition& body, BodyId id) {
  fetch_grains();
  const std::uint32_t index = bodies_.add(body, id);
  if (!body.name.empty()) names_[id] = body.name;
  const ShapeKind kind = body.shape->kind();
  if (kind == ShapeKind::sphere || kind == ShapeKind::solid) smallest_size_ = std::min(smallest_size_, body.size);
  longest_leverage_ = std::max(longest_leverage_, bodies_.leverage(index));
  has_meshes_ = has_meshes_ || kind == ShapeKind::solid;
  return id;
}

void World::admit(std::span<const SharedShape> shapes) {
  for (const SharedShape& shape : shapes) bodies_.admit(shape);
}

void World::choose_units() {
  if (!std::isfinite(smallest_size_)) return;
  if (laws_.hard()) {
    // The mass of so much water, and about its weight. They only keep floats in range.
    const double mass = power_of_two_near(1000 * volume_of_size(smallest_size_));
    units_ = {power_of_two_near(smallest_size_), 16 * mass, mass};
    return;
  }
  double stiffness = HUGE_VAL;
  for (int material = 0; material < laws_.materials(); ++material) {
    stiffness = std::min(stiffness, laws_.law(material, material, smallest_size_, 0).contact.stiffness);
  }
  const double overlap = 1e-3 * smallest_size_;
  units_ = {power_of_two_near(smallest_size_),
            power_of_two_near(secant_stiffness(laws_.hertz(), stiffness, overlap) * overlap)};
}

void World::assemble() {
  if (tiles_.empty()) choose_units();
  margins_.allowance = std::max(margins_.allowance, allowance_for(0));
  const double injected = ledger_.refresh_energy;
  if (device_) hand_over();
  rebuild(Mending::order);
  ledger_.refresh_energy = injected;
  std::ranges::fill(bodies_.loads, Row{});
  StepTally tally;
  if (laws_.hard()) {
    HardSolver::load(solver_parts(0));
  } else {
    tally.losses = load_bodies(HUGE_VAL);
  }
  book(tally);
  feel_carriages();
  speed_ = 0;
  for (std::uint32_t index = 0; index < bodies_.first_ghost(); ++index)
    speed_ = std::max(speed_, bodies_.outline_speed(index));
  speed_ = greatest_over_ranks(speed_);
  if (device_) device_.note_motion();
}

void World::step(double duration) {
  const Traffic traffic_before = traffic();
  if (cohesion_ != nullptr) release_bonded();
  look_ahead(duration);
  const double kick = kick_in(duration);
  const double power_before = pushed_power();
  apply_pushes(kick);
  load_burdens(bodies_, units_);
  if (cohesion_ != nullptr) cohesion_->kick(bodies_, time_, kick, duration, drag_, ledger_);
  // With the exponential, true rates that sum to nothing keep the volume exactly.
  const Tensor strain = -duration * strain_rate_;
  strain_ = {{std::expm1(strain.normal.x), std::expm1(strain.normal.y), std::expm1(strain.normal.z)}, strain.shear};
  const Tensor virial_before = virial();
  if (linkage_ != nullptr) linkage_->begin_step(kick, duration);
  if (laws_.hard()) {
    step_hard(duration);
  } else {
    step_softly(duration);
  }
  if (cohesion_ != nullptr) cohesion_->follow(bodies_, time_ + duration, duration, ledger_);
  ledger_.work += (power_before + pushed_power()) / 2 * kick - dot(virial_before + virial(), strain_) / 2;
  strain_ = {};
  time_ += duration;
  last_step_ = duration;
  ++counts_.steps;
  counts_.traffic = counts_.traffic + (traffic() - traffic_before);
}

void World::push(BodyId id, const Vec3& force) {
  const std::uint32_t index = bodies_.index_of(id);
  if (index >= pushes_.size()) pushes_.resize(index + 1);
  pushes_[index] = force;
}

void World::apply_pushes(double kick) {
  kick /= 1 - drag_.rate * kick / 2;  // the drag will take this kick for speed that the body had all through the step
  for (std::uint32_t index = 0; index < pushes_.size(); ++index) {
    bodies_.set_velocity(index, bodies_.velocity(index) + (kick * bodies_.facts(index).inverse_mass) * pushes_[index]);
  }
}

double World::pushed_power() const {
  double power = 0;
  for (std::uint32_t index = 0; index < pushes_.size(); ++index) power += dot(pushes_[index], bodies_.velocity(index));
  return power;
}

Tensor World::virial() const {
  if (!period()) return {};
  if (cohesion_ == nullptr) return units_.energy() * virial_;
  const Cohesion::Holdings bonds = cohesion_->holdings();
  return units_.energy() * virial_ + Tensor{bonds.virial, bonds.virial_across.z};
}

// The forces follow from where the bodies have come to.
void World::step_softly(double duration) {
  move_carriages(duration);
  const double power_before = driven_power();
  StepTally tally = move_bodies(duration);
  tally.losses = load_bodies(duration);
  book(tally);
  note_speed(tally, duration);
  feel_carriages();
  ledger_.work += (power_before + driven_power()) / 2 * duration;
}

// The forces follow from where the bodies may go.
void World::step_hard(double duration) {
  const HardSolver::Parts parts = solver_parts(duration);
  {
    const Stopwatch watch = time_in_step(Work::solver);
    counts_.sweeps += solver_.solve(parts);
  }
  feel_carriages();
  const double power_before = driven_power();
  move_carriages(duration);
  StepTally tally = move_bodies(duration);
  load_burdens(bodies_, units_, -1);
  const Stopwatch watch = time_in_step(Work::solver);
  bodies_.halo.spread(bodies_.motions);
  const Losses<double> losses = solver_.advance(parts);
  const double part = parts.job.kick / duration;
  tally.losses = {part * losses.damping, part * losses.friction};
  book(tally);
  note_speed(tally, duration);
  ledger_.work += (power_before + driven_power()) / 2 * parts.job.kick;
}

void World::StepTally::operator+=(const StepTally& other) {
  fastest2 = std::max(fastest2, other.fastest2);
  drag_loss += other.drag_loss;
  losses = {losses.damping + other.losses.damping, losses.friction + other.losses.friction};
  virial = virial + other.virial;
}

// The named bodies' loads share its message, unless the hard solver has summed them.
void World::book(StepTally& tally) {
  for (std::size_t index = 0; period() && index < tiles_.size(); ++index)
    tally.virial = tally.virial + tiles_[index].virial;
  // A device's grains report their motion with the contacts.
  if (const BodyTally& grains = tiles_.front().moved; device_) tally += {grains.fastest2, grains.drag_loss};
  std::span<Row> named_loads(bodies_.loads.data(), laws_.hard() ? 0 : bodies_.named());
  sum_over_ranks(tally, named_loads);
  virial_ = tally.virial;
  ledger_.drag_loss += tally.drag_loss;
  ledger_.damping_loss += tally.losses.damping * units_.energy();
  ledger_.friction_loss += tally.losses.friction * units_.energy();
}

void World::note_speed(const StepTally& tally, double duration) {
  if (!std::isfinite(tally.fastest2)) blame_fastest(duration);
  speed_ = std::sqrt(tally.fastest2);
  moved_ += speed_ * duration + magnitude(strain_) * longest_leverage_;
}

HardSolver::Parts World::solver_parts(double duration) {
  BodyJob job = body_job(kick_in(duration));
  job.step = duration;
  return {tiles_, bodies_, carriages_, *kernels_, job, units_.mass, linkage_, device_.get()};
}

std::size_t World::add_carriage(const Carriage& carriage) {
  carriages_.push_back(carriage);
  return carriages_.size() - 1;
}

void World::feel_carriages() {
  for (Carriage& carriage : carriages_) {
    carriage.resistance = carriage.force_of(bodies_.loads.data(), bodies_, units_);
  }
}

void World::move_carriages(double duration) {
  for (Carriage& carriage : carriages_) {
    carriage.speed = carriage.speed_under(carriage.resistance, kick_in(duration), duration);
    carriage.travel += duration * carriage.speed;
    for (const Carriage::Mount& mount : carriage.mounts) drive(mount.body, {});
  }
  for (const Carriage& carriage : carriages_) {
    for (const Carriage::Mount& mount : carriage.mounts) {
      const std::uint32_t index = bodies_.index_of(mount.body);
      drive(mount.body, bodies_.velocity(index) + carriage.speed * mount.linear,
            bodies_.driven_spin(index) + carriage.speed * mount.angular);
    }
  }
}

World::StepTally World::move_bodies(double duration) {
  const Stopwatch watch = time_in_step(Work::bodies);
  BodyJob common = body_job(kick_in(duration));
  common.step = duration;
  if (linkage_ != nullptr) ask_linkage(common.kick);
  for_each_tile(tiles_, [&](Tile& tile) {
    if (&tile != &tiles_.front() && !laws_.hard())
      tile.collect(bodies_.loads.data(), &bodies_.loads[tile.territory.begin]);
    tile.moved = kernels_->move_bodies(tile.body_job(bodies_, common));
  });
  if (linkage_ != nullptr) follow_linkage();
  if (device_) {
    device_->move(common, bodies_.motions.data());
    device_.note_motion();
  }
  StepTally tally;
  for (const Tile& tile : tiles_) {
    if (&tile == &tiles_.front() && !first_rank()) continue;
    tally += {std::isnan(tile.moved.fastest2) ? HUGE_VAL : tile.moved.fastest2, tile.moved.drag_loss};
  }
  if (const auto& period = bodies_.period()) bodies_.set_period(period->strained(strain_));
  return tally;
}

Losses<double> World::load_bodies(double duration) {
  if (near_contacts_ == 0 && bodies_.loads.size() == bodies_.slots() && !period() && !divided() && !device_) return {};
  const Stopwatch watch = time_in_step(Work::forces);
  const ContactJob common{.motions = bodies_.motions.data(),
                          .loads = bodies_.loads.data(),
                          .per_step = static_cast<float>(1 / duration),
                          .hertz = laws_.hertz(),
                          .periodic = period().has_value(),
                          .strain = strain_};
  if (device_) return load_on_device(common);
  const std::function<void(Tile&)> load = [&](Tile& tile) {
    ContactJob job = common;
    if (period()) job.virial = &(tile.virial = {});
    if (bodies_.slots() > bodies_in_cache) tile.prefetch(bodies_);
    std::fill_n(job.loads + tile.territory.first_stand_in, tile.territory.outsiders.size(), Row{});
    const Losses<double> spheres = tile.spheres.load(*kernels_, job);
    const Losses<double> shapes = tile.shapes.load(*kernels_, job);
    tile.losses = {spheres.damping + shapes.damping, spheres.friction + shapes.friction};
  };
  divided() ? load_across_ranks(load) : for_each_tile(tiles_, load);
  // A servo needs the named bodies' loads at once. The grains collect theirs when they next move.
  tiles_.front().collect(common.loads, common.loads);
  Losses<double> all{};
  for (const Tile& tile : tiles_) all = {all.damping + tile.losses.damping, all.friction + tile.losses.friction};
  return all;
}

double World::driven_power() const {
  double power = 0;
  for (std::uint32_t index = 0; index < bodies_.named(); ++index) {
    if (bodies_.facts(index).motion != Motion::prescribed) continue;
    const Row& load = bodies_.loads[index];
    power -= dot(cast<double>(load.linear), bodies_.velocity(index)) +
             units_.length * dot(cast<double>(load.angular), bodies_.driven_spin(index));
  }
  return power * units_.force;
}

void World::blame_fastest(double duration) const {
  fetch_grains();
  std::uint32_t fastest = 0;
  double stride = -1;
  for (std::uint32_t index = 0; index < bodies_.first_ghost(); ++index) {
    const double own = bodies_.outline_speed(index) * duration / smallest_size_;
    if (bodies_.facts(index).id < 0 || own <= stride || std::isinf(stride)) continue;
    fastest = index;
    stride = std::isnan(own) ? HUGE_VAL : own;
  }
  std::string message;
  if (stride == greatest_over_ranks(stride)) {
    message = std::isfinite(stride)
                  ? fmt::format("{} moves {:.2g} times the smallest body's size in one step", describe(fastest), stride)
                  : fmt::format("{} has no finite speed", describe(fastest));
  }
  throw BlowUp(agreed_text(message));
}

BodyJob World::body_job(double kick) const {
  return {.keep_loads = laws_.hard(),
          .kick = kick,
          .length_unit = units_.length,
          .force_unit = units_.force,
          .gravity = gravity_,
          .drag = drag_,
          .periodic = period().has_value(),
          .strain = strain_};
}

void World::drive(BodyId id, const Vec3& velocity, const Vec3& spin) {
  const std::uint32_t index = bodies_.index_of(id);
  bodies_.set_velocity(index, velocity);
  bodies_.set_driven_spin(index, spin);
  speed_ = std::max(speed_, bodies_.outline_speed(index));
}

void World::stir(const Vec3& strain_rate, const Vec3& centre) {
  fetch_grains();
  double work = 0;
  bodies_.for_own_grains([&](std::uint32_t index) {
    if (bodies_.facts(index).motion != Motion::free) return;
    const Vec3 before = bodies_.velocity(index);
    const Vec3 after = before + times(strain_rate, bodies_.position(index) - centre);
    bodies_.set_velocity(index, after);
    work += bodies_.ballast(index) * (norm2(after) - norm2(before)) / (2 * bodies_.facts(index).inverse_mass);
    speed_ = std::max(speed_, bodies_.outline_speed(index));
  });
  put_grains();
  ledger_.work += total_over_ranks(work);
  speed_ = greatest_over_ranks(speed_);
}

void World::launch_grains(const Vec3& velocity) {
  fetch_grains();
  bodies_.for_own_grains([&](std::uint32_t index) {
    bodies_.set_velocity(index, velocity);
    bodies_.set_momentum(index, {});
  });
  put_grains();
  speed_ = std::max(speed_, norm(velocity));
}

void World::open_books() {
  time_ = 0;
  ledger_ = {};
  deepest_overlap_ = 0;
}

double World::take_deepest_overlap() { return std::exchange(deepest_overlap_, 0); }

}  // namespace riprap
