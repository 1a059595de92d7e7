#pragma once

#include "device/shapes.hpp"

namespace riprap::device {

// The parts of HardSolver, on a device. Walls and carriages answer there, so no sweep waits for the host unless it is
// judged.
class Sweeps {
 public:
  // What it works on.
  struct Parts {
    Bodies& bodies;
    const Shapes& shapes;
  };

  void set_carriages(Span<CarriageAnswer> carriages, Span<DeviceMount> mounts);
  void predict(const Parts& parts, const BodyJob& job);
  void prepare(const Parts& parts, const HardJob& common, Span<Row> wall_mobilities);
  SweepTally sweep(const Parts& parts, const HardJob& common, double step);
  void advance(const Parts& parts, const HardJob& common, Sum<StepSums>& sums);
  // Into the rows of the pairs.
  static void load(const Parts& parts, const HardJob& common, Sum<StepSums>& sums);
  static std::vector<double> points_on_named(const Parts& parts);

  void move_walls(const Bodies& bodies, double step);

 private:
  // None of these outlasts a step.
  Buffer<Row> trial_;  // the motions that the present forces would give, with the copies' after them
  Buffer<Row> wall_loads_;
  Buffer<CarriageAnswer> carriages_;
  Buffer<DeviceMount> mounts_;
};

}  // namespace riprap::device
