// The module's answer to dynamics/device.hpp.

#include <chrono>
#include <cstring>

#include "core/error.hpp"
#include "device/readings.hpp"
#include "device/sweeps.hpp"

namespace riprap::device {
namespace {

class Pipeline final : public DeviceWorld {
 public:
  Pipeline() = default;
  Pipeline(const Pipeline&) = default;
  Pipeline& operator=(const Pipeline&) = delete;
  // After an error kernels may still be reading the shapes, which another thread is then free to release.
  ~Pipeline() override { wait_quietly(); }

  // Another thread may take the copy over, and has a stream of its own.
  [[nodiscard]] std::unique_ptr<DeviceWorld> copy() const override {
    auto other = std::make_unique<Pipeline>(*this);
    wait();
    return other;
  }
  void keep(bool loading, const Keeper& keeper) override {
    const Keeping keeping{loading, keeper};
    bodies_.keep(keeping);
    spheres_.keep(keeping);
    shapes_.keep(keeping);
  }

  void set_shapes(Span<FlatShape> shapes) override { bodies_.set_shapes(shapes); }
  void set_laws(const LawView& laws, const Units& units) override { bodies_.set_laws(laws, units); }
  void take(Span<DeviceBody> bodies, const BodyPack* packs, std::uint32_t named) override {
    bodies_.take(bodies, packs, named);
  }
  void put_named(const BodyPack* packs) override { bodies_.put_named(packs); }
  void put_grains(const BodyPack* packs) override { bodies_.put_grains(packs); }
  void fetch_grains(BodyPack* packs, Row* loads, Row* motions) override { bodies_.fetch_grains(packs, loads, motions); }
  void set_lightness(Span<float> lightness) override { bodies_.set_lightness(lightness); }

  Extent extent(const Space& space) override { return bodies_.extent(space); }
  void list(const Extent& extent, double skin) override {
    const Buffer<Index> earlier = bodies_.arrange(extent);
    NearPairs pairs = device::near_pairs(bodies_, extent, skin);
    spheres_.relist(std::move(pairs.spheres), earlier);
    shapes_.relist(std::move(pairs.shapes), earlier);
  }
  Travel mark(const Space& space) override { return bodies_.mark(space); }
  Findings inspect(const Margins& margins, bool every_lane) override {
    Findings findings = spheres_.inspect(bodies_, margins, every_lane);
    findings += shapes_.inspect(bodies_, margins);
    return findings;
  }
  [[nodiscard]] std::size_t near_pairs() const override { return spheres_.pairs().seats() + shapes_.pairs().seats(); }
  void hasten(float distance) override {
    spheres_.hasten(distance);
    shapes_.hasten(distance);
  }
  void expire() override { shapes_.expire(); }

  void move(const BodyJob& job, const Row* named_motions) override {
    bodies_.motions.write(named_motions, bodies_.named());
    bodies_.move(job, sums_);
  }
  void load_softly(const ContactJob& given) override {
    const ContactJob job{.motions = bodies_.motions.data(),
                         .per_step = given.per_step,
                         .hertz = given.hertz,
                         .periodic = given.periodic,
                         .strain = given.strain};
    spheres_.load(job, sums_);
    shapes_.load_softly(job, sums_);
    gather_loads(spheres_.pairs(), shapes_.pairs(), bodies_);
  }
  void load_hard(const HardJob& job) override {
    Sweeps::load(parts(), job, sums_);
    gather_loads(spheres_.pairs(), shapes_.pairs(), bodies_);
  }
  void advance_hard(const HardJob& job) override { sweeps_.advance(parts(), job, sums_); }
  StepSums sums(Row* named_loads) override {
    const StepSums all = sums_.total();
    if (named_loads != nullptr) bodies_.loads.read(named_loads, bodies_.named());
    return all;
  }

  std::vector<double> points_on_named() override { return Sweeps::points_on_named(parts()); }
  void set_carriages(Span<CarriageAnswer> carriages, Span<DeviceMount> mounts) override {
    sweeps_.set_carriages(carriages, mounts);
  }
  void predict(const BodyJob& job) override { sweeps_.predict(parts(), job); }
  void prepare(const HardJob& job, Span<Row> wall_mobilities) override {
    sweeps_.prepare(parts(), job, wall_mobilities);
  }
  SweepTally sweep(const HardJob& job, double step) override { return sweeps_.sweep(parts(), job, step); }

  StiffnessSums stiffness(double least_overlap, std::vector<Support>& named, std::vector<Vibration>& all) override {
    return stiffness_of(contacts(), least_overlap, named, all);
  }
  LoadingSums loading() override { return loading_of(contacts()); }
  std::vector<double> strongest_forces() override { return strongest_forces_of(contacts()); }
  SurveySums survey(const BodyJob& job, double grain_size, Span<PlaneAt> planes) override {
    return survey_of(contacts(), bodies_.loads.items(), job, grain_size, planes);
  }
  double elastic_energy() override { return elastic_energy_of(contacts()); }
  void visit(float widest, const ContactVisitor& visitor) override { visit_contacts(contacts(), widest, visitor); }
  void edit(const ContactEditor& editor) override { edit_contacts(contacts(), editor); }

 private:
  [[nodiscard]] Sweeps::Parts parts() { return {bodies_, shapes_}; }
  [[nodiscard]] ContactsView contacts() const { return {bodies_.view(), spheres_.view(), shapes_.view()}; }

  Bodies bodies_;
  Spheres spheres_;
  Shapes shapes_;
  Sweeps sweeps_;
  Sum<StepSums> sums_;
};

class OnlyDevice final : public Device {
 public:
  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] double free_bytes() const override { return device::free_bytes(); }
  [[nodiscard]] double peak_bytes() const override { return static_cast<double>(most_held_bytes); }
  [[nodiscard]] double bandwidth() const override {
    constexpr std::size_t half = std::size_t{1} << 28U;
    constexpr int rounds = 20;
    char* const block = static_cast<char*>(allocate(2 * half));
    wait();
    const auto begun = std::chrono::steady_clock::now();
    for (int round = 0; round < rounds; ++round) duplicate(block + half, block, half);
    wait();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begun;
    release(block);
    return 2.0 * half * rounds / taken.count();
  }
  [[nodiscard]] std::unique_ptr<DeviceWorld> make_world() const override { return std::make_unique<Pipeline>(); }

 private:
  std::string name_ = start();
};

}  // namespace
}  // namespace riprap::device

extern "C" RIPRAP_API const riprap::Device* riprap_open_device(const char* engine_digest) {
  if (std::strcmp(engine_digest, RIPRAP_ENGINE_DIGEST) != 0)
    throw riprap::InputError("The program's part for the GPU is of another version. Build it again with `make cuda`.");
  static const riprap::device::OnlyDevice only;
  return &only;
}
