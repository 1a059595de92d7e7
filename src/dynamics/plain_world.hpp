#pragma once

#include <map>
#include <vector>

#include "dynamics/body.hpp"
#include "dynamics/contact.hpp"
#include "dynamics/inheritance.hpp"

namespace riprap {

// The plain twin of World, for tests to hold it against: double precision, every pair tried and its shapes searched
// at every step, no lanes, tiles or threads. It shares only the laws and the narrow phase.
class PlainWorld {
 public:
  PlainWorld(LawTable laws, std::vector<BodyDefinition> bodies, const Vec3& gravity);

  // Hard contact takes so many sweeps, and has neither walls on carriages nor a guard on rebounds.
  void step(double duration, int sweeps = 0);

  // Velocities are those of the last half step.
  [[nodiscard]] const BodyDefinition& body(BodyId id) const { return bodies_[id]; }
  [[nodiscard]] const Vec3& force(BodyId id) const { return forces_[id]; }

 private:
  struct Pair {
    Manifold manifold;
    Vec3 normals[most_points];
    History<double> histories[most_points];
  };

  void move(double duration);
  void load(double duration);
  void solve(double duration, int sweeps);
  Pair touch(std::size_t first, std::size_t second, const Pair& earlier, double duration);
  [[nodiscard]] Placed placed(std::size_t index) const;

  LawTable laws_;
  std::vector<BodyDefinition> bodies_;
  Vec3 gravity_;
  std::vector<Vec3> momenta_;  // angular
  std::vector<Vec3> forces_;
  std::vector<Vec3> torques_;
  std::map<std::pair<std::size_t, std::size_t>, Pair> pairs_;
  double last_step_ = 0;
};

}  // namespace riprap
