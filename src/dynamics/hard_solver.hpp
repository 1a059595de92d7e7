#pragma once

#include <span>
#include <vector>

#include "dynamics/carriage.hpp"
#include "dynamics/linkage.hpp"

namespace riprap {

class DeviceWorld;
struct Tile;

struct SolverSettings {
  int sweeps = 4;
  // Above zero, the sweeps go on until the residual is below it, and `sweeps` is the most that they may take.
  double tolerance = 0;
  bool pushes_out = false;  // overlaps, even at rest. That makes energy, so it is only for preparing a specimen.
  // Every other sweep runs backward. Sweeps that stop short act as springs, which are then reciprocal. Those of one-way
  // sweeps are not, and can feed a vibration where several bodies ride on one that is no heavier.
  bool to_and_fro = false;
};

// Finds the forces of hard contact for one Moreau-Jean step, by projected Gauss-Seidel sweeps from the last step's.
//
// Tiles sweep at the same time. A body that several of them touch is split among them: each has a copy with its share
// of the mass, and the copies are averaged after every sweep. Walls stand still through a sweep, and then their
// carriages answer to all the contacts at once. Jointed bodies are free through a sweep, and then their joints are
// solved directly. Tiles of other ranks have copies in the same way. A device takes all contacts by colours,
// and splits only the bodies that have many.
class HardSolver {
 public:
  // The parts of the world that it works on. `job` has the step.
  struct Parts {
    std::vector<Tile>& tiles;
    Bodies& bodies;
    const std::vector<Carriage>& carriages;
    const Kernels& kernels;
    BodyJob job;
    double mass_unit;
    Linkage* linkage = nullptr;
    DeviceWorld* device = nullptr;
  };

  SolverSettings settings;

  // Contacts have come, gone or moved.
  void forget() { prepared_for_ = 0; }
  // Leaves the forces in the bodies' loads. Returns the number of sweeps.
  int solve(const Parts& parts);
  // Follows the bodies' motion in the step, and returns the losses in internal units.
  Losses<double> advance(const Parts& parts) { return advance(parts, parts.bodies.motions.data(), false); }
  // Sums the contacts' forces into the bodies' own rows.
  static void load(const Parts& parts);

  // The size of the last sweep's changes over that of the forces, as of the last time that it was judged.
  [[nodiscard]] double residual() const { return residual_; }

  void keep(State& state);

 private:
  // A body that stands in other tiles too, with its rows there.
  struct Shared {
    std::uint32_t body;
    std::uint32_t begin;  // in `rows`
    std::uint32_t end;
    float copies;  // on all ranks, its own row included
  };
  struct Copies {
    std::vector<Shared> bodies;
    std::vector<std::uint32_t> rows;
  };

  void prepare(const Parts& parts);
  void list_copies(const Parts& parts);
  [[nodiscard]] Copies copies_among(std::span<const Delivery> deliveries, std::uint32_t first_body,
                                    std::uint32_t first_remote) const;
  void count_named_copies(const Parts& parts);
  void weigh_walls(const Parts& parts);
  void weigh_walls(const Parts& parts, const std::vector<double>& contacts);
  static void brief_device(const Parts& parts);
  void predict(const Parts& parts, double kick);
  void sweep(const Parts& parts, bool judged, bool backward);
  [[nodiscard]] SweepTally sweep_tiles(const Parts& parts, bool judged, bool backward);
  [[nodiscard]] Row sum_of(const Copies& copies, const Shared& shared, Row sum) const;
  void set_copies(const Copies& copies, const Shared& shared, const Row& row);
  void merge(const Parts& parts);
  void merge_named(const Parts& parts);
  void renew_ghosts(const Parts& parts);
  void move_walls(const Parts& parts);
  void move_linkage(const Parts& parts, bool swept);
  int converge(const Parts& parts);
  Losses<double> advance(const Parts& parts, Row* motions, bool rehearse);
  [[nodiscard]] HardJob job_for(const Parts& parts, Tile& tile);

  std::vector<Row> trial_;  // the motions that the present forces would give, with the stand-ins' after them
  std::vector<Row> mobilities_;
  std::vector<std::uint32_t> users_;  // how many contacts load each row
  std::vector<Copies> copies_;        // by tile, and last the ghosts'
  std::vector<float> named_copies_;   // on all ranks
  std::vector<char> named_in_use_;    // whether a named body's own row counts as one of those
  std::vector<Row> named_sums_;
  std::vector<Row> wall_loads_;
  std::vector<SweepTally> tallies_;
  double prepared_for_ = 0;  // the step
  double bounce_ = 1;        // the part of the restitution that is given
  double residual_ = 0;
  double scale2_ = 0;
  std::int64_t solves_ = 0;
};

}  // namespace riprap
