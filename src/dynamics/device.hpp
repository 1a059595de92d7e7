#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "dynamics/contact_sums.hpp"
#include "geometry/flat_shape.hpp"

// What a world asks of a GPU. A module that is built from src/device answers it. Every pointer and index here is the
// host's, and the device keeps an order of its own.

namespace riprap {

struct DeviceBody {
  BodyFacts facts;
  double size = 1;
  std::uint32_t shape = 0;  // its number
  std::uint32_t home = 0;   // its index on the host
};

struct Space {
  bool periodic = false;
  Period period;
};

// Of the bodies that have bounds.
struct Extent {
  Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec3 high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  double smallest_radius = HUGE_VAL;
  double largest_radius = 0;
  double reach = 0;  // from the origin, of those that a plane can meet

  RIPRAP_INLINE void operator+=(const Extent& other) {
    low = lesser(low, other.low);
    high = greater(high, other.high);
    smallest_radius = lesser(smallest_radius, other.smallest_radius);
    largest_radius = greater(largest_radius, other.largest_radius);
    reach = greater(reach, other.reach);
  }
};

struct StepSums {
  BodyTally grains;
  Losses<double> losses;
  Tensor virial;

  RIPRAP_INLINE void operator+=(const StepSums& other) {
    grains = {greater(grains.fastest2, other.grains.fastest2), grains.drag_loss + other.grains.drag_loss};
    losses = {losses.damping + other.losses.damping, losses.friction + other.losses.friction};
    virial = virial + other.virial;
  }
};

// A carriage's speed in this step is `free_speed` + `gain` × the contacts' force on it, within `limit`.
struct CarriageAnswer {
  std::uint32_t first_mount = 0;
  std::uint32_t end_mount = 0;
  double free_speed = 0;
  double gain = 0;
  double limit = HUGE_VAL;
};

struct DeviceMount {
  std::uint32_t body = 0;
  Vec3 linear;
  Vec3 angular;
};

// A world's grains and all its contacts. The named bodies move on the host, and their copies follow.
class DeviceWorld {
 public:
  // Is given each array in turn, to save it or to fill it.
  using Keeper = std::function<void(std::vector<std::uint8_t>&)>;

  virtual ~DeviceWorld() = default;
  [[nodiscard]] virtual std::unique_ptr<DeviceWorld> copy() const = 0;
  // Shapes and laws are not kept.
  virtual void keep(bool loading, const Keeper& keeper) = 0;

  virtual void set_shapes(Span<FlatShape> shapes) = 0;
  virtual void set_laws(const LawView& laws, const Units& units) = 0;
  // Replaces the bodies, which are in whole packs. Contacts carry over by id at the next `list`.
  virtual void take(Span<DeviceBody> bodies, const BodyPack* packs, std::uint32_t named) = 0;
  virtual void put_named(const BodyPack* packs) = 0;
  virtual void put_grains(const BodyPack* packs) = 0;
  virtual void fetch_grains(BodyPack* packs, Row* loads, Row* motions) = 0;
  virtual void set_lightness(Span<float> lightness) = 0;

  virtual Extent extent(const Space& space) = 0;
  // Sorts the grains and lists the pairs, in the space of that. An inspection must follow.
  virtual void list(const Extent& extent, double skin) = 0;
  virtual Travel mark(const Space& space) = 0;
  virtual Findings inspect(const Margins& margins, bool every_lane) = 0;
  [[nodiscard]] virtual std::size_t near_pairs() const = 0;
  virtual void hasten(float distance) = 0;
  virtual void expire() = 0;

  // Of a job, these read all but the arrays. They only begin their work.
  virtual void move(const BodyJob& job, const Row* named_motions) = 0;
  virtual void load_softly(const ContactJob& job) = 0;
  virtual void load_hard(const HardJob& job) = 0;
  // Takes the motions of the last `move`, or those of the sweeps if the job only rehearses.
  virtual void advance_hard(const HardJob& job) = 0;
  // Waits for all of them since the last call, and gives the named bodies' loads too if there is a place for those.
  virtual StepSums sums(Row* named_loads) = 0;

  // The parts of the hard solver, as HardSolver has them.
  virtual std::vector<double> points_on_named() = 0;
  virtual void set_carriages(Span<CarriageAnswer> carriages, Span<DeviceMount> mounts) = 0;
  virtual void predict(const BodyJob& job) = 0;
  virtual void prepare(const HardJob& job, Span<Row> wall_mobilities) = 0;
  virtual SweepTally sweep(const HardJob& job, double step) = 0;

  // Bodies without contacts have no vibration.
  virtual StiffnessSums stiffness(double least_overlap, std::vector<Support>& named, std::vector<Vibration>& all) = 0;
  virtual LoadingSums loading() = 0;
  virtual std::vector<double> strongest_forces() = 0;
  // Of all contacts, and of the grains.
  virtual SurveySums survey(const BodyJob& job, double grain_size, Span<PlaneAt> planes) = 0;
  virtual double elastic_energy() = 0;  // in internal units

  virtual void visit(float widest, const ContactVisitor& visitor) = 0;
  virtual void edit(const ContactEditor& editor) = 0;
};

// Worlds on one device may be stepped from several threads at once.
class Device {
 public:
  virtual ~Device() = default;
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual double free_bytes() const = 0;
  [[nodiscard]] virtual double peak_bytes() const = 0;  // of all its worlds together
  [[nodiscard]] virtual double bandwidth() const = 0;   // in bytes a second, read and written by a timed copy
  [[nodiscard]] virtual std::unique_ptr<DeviceWorld> make_world() const = 0;
};

// What the module exports under this name. It throws InputError if it is of another engine, or finds no device.
using OpenDevice = const Device*(const char* engine_digest);
inline constexpr const char* device_opener = "riprap_open_device";

}  // namespace riprap
