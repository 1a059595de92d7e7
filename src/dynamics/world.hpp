#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "dynamics/carriage.hpp"
#include "dynamics/cohesion.hpp"
#include "dynamics/device_link.hpp"
#include "dynamics/hard_solver.hpp"
#include "dynamics/instruction_sets.hpp"
#include "dynamics/ledger.hpp"
#include "dynamics/partition.hpp"
#include "dynamics/surroundings.hpp"
#include "dynamics/work_counts.hpp"
#include "geometry/shape_store.hpp"

namespace riprap {

// What a touching point remembers, apart from how the world is laid out.
struct ContactRecord {
  BodyId first = 0;
  BodyId second = 0;
  Vec3 arm;  // from the first
  History<double> history;

  void keep(State& state);
};

void keep_body(State& state, ShapeStore& shapes, BodyDefinition& body);

// The bodies of a saved world, in no order.
void read_saved_bodies(State& state, ShapeStore& shapes, const std::function<void(BodyId, BodyDefinition&)>& visit);

// The motion has left the range in which the contact laws mean anything. The message says where.
class BlowUp : public RunError {
 public:
  using RunError::RunError;
};

// Rigid bodies under soft or hard contact, advanced by leapfrog steps. Copying a world copies its exact state.
//
// In a divided run each rank has a share of the grains and their contacts, and a copy of all the rest. All ranks make
// the same calls, and get the same answers, except from the visits and from `bodies`.
//
// With a device, the grains and all contacts are there, and the grains are fetched when something reads them. Such a
// world has neither linkage, cohesion, burdens nor compounds.
class World {
 public:
  explicit World(LawTable laws, const Kernels& kernels = chosen_kernels(), const Device* device = nullptr);
  World(LawTable laws, const Device* device) : World(std::move(laws), chosen_kernels(), device) {}
  // Out of line, so that the tiles' layout is no concern of a world's users.
  World(const World& other);
  World(World&& other) noexcept;
  World& operator=(const World& other);
  World& operator=(World&& other) noexcept;
  ~World();

  // After adding or placing bodies or changing the laws, call `assemble` before anything else.
  BodyId add(const BodyDefinition& body) { return add(body, bodies_.count()); }
  // This rank's share of them. Their ids follow those of the earlier ranks, and their shapes must have been admitted.
  void add_grains(std::span<const BodyDefinition> grains);
  void admit(std::span<const SharedShape> shapes);
  void set_grip(double grip) { laws_.set_grip(grip); }
  void set_period(const Period& period) { bodies_.set_period(period); }
  void place(BodyId id, const Vec3& position) {
    fetch_grains();
    bodies_.set_position(bodies_.index_of(id), position);
  }
  void keep_apart(BodyId one, BodyId other) { bodies_.apart.insert(std::minmax(one, other)); }
  void assemble();
  // It moves the jointed bodies from now on, and must outlive the steps. It is not saved.
  void set_linkage(Linkage* linkage) { linkage_ = linkage; }
  // The same for the bonded ones. Until it is set they do not collide with each other.
  void set_cohesion(Cohesion* cohesion);
  void replace(BodyId id, const BodyDefinition& sphere);

  // Throws BlowUp if the motion has blown up.
  void step(double duration);

  // For a model that steps beside the world, before a step of this duration.
  [[nodiscard]] double kick_in(double duration) const { return (last_step_ + duration) / 2; }
  void collect_loads();
  // After that: the velocity and the spin that a body would have without its burden.
  [[nodiscard]] std::pair<Vec3, Vec3> outlook(BodyId id, double duration) const;
  // They last until the next call. What they do is for the caller to book.
  void bear(std::vector<Burden> burdens);
  [[nodiscard]] Ledger& books() { return ledger_; }
  [[nodiscard]] Stopwatch time_spent_on(Work part) { return {counts_, part, 1}; }

  void set_gravity(const Vec3& gravity) { gravity_ = gravity; }
  void set_drag(const Drag& drag) { drag_ = drag; }
  // The most that a pair moves between looks at its shapes, over its size.
  void set_refresh_bound(double bound);
  void set_solver(const SolverSettings& settings) { solver_.settings = settings; }
  void drive(BodyId id, const Vec3& velocity, const Vec3& spin = {});
  // A force on a free named body, until it is changed. What it does is booked as work.
  void push(BodyId id, const Vec3& force);
  // Of periodic space, as true rates with compression positive.
  void set_strain_rate(const Tensor& rate) { strain_rate_ = rate; }
  // Returns its number. Any of its values may be changed between steps.
  std::size_t add_carriage(const Carriage& carriage);
  [[nodiscard]] Carriage& carriage(std::size_t number) { return carriages_[number]; }
  [[nodiscard]] const Carriage& carriage(std::size_t number) const { return carriages_[number]; }
  // Adds a uniform stretching to the grains' velocities, and books the energy as work.
  void stir(const Vec3& strain_rate, const Vec3& centre);
  void launch_grains(const Vec3& velocity);
  // Gives each grain factor(index) times its own mass.
  template <class Factor>
  void set_ballast(const Factor& factor) {
    bodies_.for_own_grains([&](std::uint32_t index) { bodies_.set_ballast(index, factor(index)); });
    if (device_) put_ballast();
    solver_.forget();
  }
  void note_starts(bool wanted) {
    fetch_grains();
    bodies_.note_starts(wanted);
  }
  void set_starts(std::span<const std::pair<BodyId, Pose>> starts) {
    fetch_grains();
    bodies_.set_starts(starts);
  }
  // Call `assemble` after it.
  void shift_all(const Vec3& offset) {
    fetch_grains();
    bodies_.shift_all(offset);
  }
  // Starts the clock and the ledger again.
  void open_books();

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] const Vec3& gravity() const { return gravity_; }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] const WorkCounts& counts() const { return counts_; }
  [[nodiscard]] const LawTable& laws() const { return laws_; }
  [[nodiscard]] const Bodies& bodies() const {
    fetch_grains();
    return bodies_;
  }
  // The same, for what is read at every step. Where the grains are, and how they move, may be out of date.
  [[nodiscard]] const Bodies& roster() const { return bodies_; }
  [[nodiscard]] DeviceWorld* device() const { return device_.get(); }
  [[nodiscard]] std::int64_t fetches() const { return fetches_; }  // of the grains, from the device
  // What turns a body's stored motion into its present one.
  [[nodiscard]] BodyJob present_job() const { return body_job(last_step_ / 2); }
  [[nodiscard]] const std::optional<Period>& period() const { return bodies_.period(); }
  [[nodiscard]] Tensor virial() const;  // in periodic space, the contacts' stress times the volume
  [[nodiscard]] const char* instruction_set() const { return kernels_->name; }
  [[nodiscard]] double smallest_size() const { return smallest_size_; }  // infinite if nothing has a volume
  [[nodiscard]] double fastest_speed() const { return speed_; }          // a bound, over all outlines
  // How far each body may move in the next step with no contact arising; zero if some are near already.
  [[nodiscard]] double free_path() const { return near_contacts_ == 0 ? margins_.allowance / 4 : 0; }
  [[nodiscard]] const HardSolver& solver() const { return solver_; }
  // The deepest overlap, over the pair's size, that inspections have seen since the last call.
  double take_deepest_overlap();

  [[nodiscard]] BodyState named_body(BodyId id) const;
  [[nodiscard]] Vec3 force_on_named(BodyId id) const;
  // The named ones first, and no ghosts.
  void for_each_body(const std::function<void(const BodyState&)>& visit) const;
  // Under soft contact it leaves out those whose gap is `widest` or more.
  void for_each_contact(const ContactVisitor& visit, double widest = HUGE_VAL) const;
  // Of the second body's point over the first's, in the last step.
  [[nodiscard]] Vec3 contact_velocity(const Contact& contact) const;
  [[nodiscard]] double elastic_energy() const;  // of the contacts
  [[nodiscard]] Cohesion::Holdings cohesive_holdings() const;
  [[nodiscard]] double cohesive_step() const { return cohesion_ != nullptr ? cohesion_->stable_step() : HUGE_VAL; }
  // "grain 12 at (x, y, z)", or the body's name.
  [[nodiscard]] std::string describe(std::uint32_t index) const;

  [[nodiscard]] BodyDefinition definition(BodyId id) const;
  // `id_of(index)` may number the bodies otherwise.
  [[nodiscard]] std::vector<ContactRecord> contact_records(
      const std::function<BodyId(std::uint32_t)>& id_of = {}) const;
  // Gives an assembled world's contacts their history. Each record goes to the nearest point of its pair, on
  // whichever rank that is.
  void recall(std::span<const ContactRecord> records);
  // Saves the world, or loads it into an empty one. Its physical state serves any version. With it goes its layout,
  // which only the same engine reads. Returns whether that was read, so that the motion goes on to the last bit.
  bool keep(State& state, ShapeStore& shapes);

 private:
  // What the ranks tell each other once a step.
  struct StepTally {
    double fastest2 = 0;
    double drag_loss = 0;
    Losses<double> losses{};
    Tensor virial;

    void operator+=(const StepTally& other);
  };

  BodyId add(const BodyDefinition& body, BodyId id);
  void fetch_grains() const;
  void put_grains();
  void put_ballast();
  void hand_over();
  [[nodiscard]] Travel mark_on_device();
  void list_on_device();
  [[nodiscard]] Losses<double> load_on_device(const ContactJob& job);
  void keep_device(State& state);
  [[nodiscard]] std::string engine_name() const;
  void pool_grains();
  void load_across_ranks(const std::function<void(Tile&)>& load);
  [[nodiscard]] bool unbalanced() const;
  [[nodiscard]] std::vector<int> choose_ranks();
  [[nodiscard]] std::vector<ContactRecord> fetch_records(std::span<const ContactRecord> records) const;
  void save(State& state, ShapeStore& shapes);
  [[nodiscard]] bool load(State& state, ShapeStore& shapes);
  void keep_settings(State& state);
  void keep_layout(State& state);
  void choose_units();
  // A step of a few bodies takes little longer than reading the clock, so there one step stands for several.
  [[nodiscard]] Stopwatch time_in_step(Work part) {
    constexpr int several = 17;
    return {counts_, part, bodies_.count() > 200 ? 1 : (counts_.steps % several == several - 1 ? several : 0)};
  }
  [[nodiscard]] double allowance_for(double stride) const;
  void look_ahead(double duration);
  enum class Mending : std::uint8_t { none, lists, order };
  [[nodiscard]] Travel mark();
  [[nodiscard]] Mending inspect(bool every_lane);
  void rebuild(Mending mending);
  void gather_findings();
  void apply_pushes(double kick);
  [[nodiscard]] double pushed_power() const;
  void step_softly(double duration);
  void step_hard(double duration);
  [[nodiscard]] HardSolver::Parts solver_parts(double duration);
  void move_carriages(double duration);
  void feel_carriages();
  [[nodiscard]] StepTally move_bodies(double duration);
  void ask_linkage(double kick);
  void follow_linkage();
  void release_bonded();
  [[nodiscard]] Losses<double> load_bodies(double duration);
  void book(StepTally& tally);
  void note_speed(const StepTally& tally, double duration);
  [[nodiscard]] double driven_power() const;
  [[noreturn]] void blame_fastest(double duration) const;
  [[nodiscard]] BodyJob body_job(double kick) const;
  [[nodiscard]] Surroundings surroundings() const { return {bodies_, laws_, units_, margins_, *kernels_}; }

  LawTable laws_;
  const Kernels* kernels_;
  mutable Bodies bodies_;
  mutable DeviceLink device_;
  mutable std::int64_t fetches_ = 0;
  std::vector<Tile> tiles_;
  std::map<BodyId, std::string> names_;
  std::vector<Carriage> carriages_;
  Linkage* linkage_ = nullptr;
  Cohesion* cohesion_ = nullptr;
  std::vector<ContactRecord> unrecalled_;  // loaded, and waiting for the cohesion
  HardSolver solver_;
  Partition partition_;
  Units units_;
  Vec3 gravity_;
  Drag drag_;
  std::vector<Vec3> pushes_;  // by index, on the first named bodies
  Tensor strain_rate_;
  Tensor virial_;  // in internal units
  Tensor strain_;  // of periodic space in the step that is under way

  double smallest_size_ = HUGE_VAL;
  double longest_leverage_ = 0;
  bool has_meshes_ = false;
  Margins margins_{.refresh = ContactSettings().refresh_tolerance};
  double loosest_refresh_ = margins_.refresh;  // that some pair may still be waiting on
  double skin_ = 0;
  double disorder_ = 0;         // the most that a body can have drifted since the bodies were arranged
  std::int64_t listed_at_ = 0;  // the step of the last lists of neighbours
  std::int64_t arranged_at_ = 0;
  double speed_ = 0;
  double moved_ = 0;  // the most that a body can have moved since the last inspection
  std::size_t near_contacts_ = 0;
  double deepest_overlap_ = 0;

  double time_ = 0;
  double last_step_ = 0;
  Ledger ledger_;
  WorkCounts counts_;
};

}  // namespace riprap
