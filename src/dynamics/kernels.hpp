#pragma once

#include <cstddef>

#include "dynamics/contact_law.hpp"
#include "dynamics/packs.hpp"
#include "dynamics/period.hpp"

namespace riprap {

// Pulls each free body towards a uniform stretching of space.
struct Drag {
  double rate = 0;
  double spin_rate = 0;
  Vec3 strain_rate;  // of extension, along each axis
  Vec3 centre;
};

struct BodyJob {
  BodyPack* packs = nullptr;
  Row* loads = nullptr;
  Row* motions = nullptr;
  std::size_t count = 0;    // of bodies
  bool round = false;       // no body has a preferred axis
  bool keep_loads = false;  // else they are cleared once read
  bool rehearse = false;    // only find the motions
  double kick = 0;          // the time from the last half step to the next
  double step = 0;
  double length_unit = 1;
  double force_unit = 1;
  Vec3 gravity;
  Drag drag;
  bool periodic = false;
  Tensor strain;  // of periodic space in this step, which carries the bodies along
};

struct BodyTally {
  double fastest2 = 0;  // a bound on the squared speed of any point of an outline
  double drag_loss = 0;
};

struct ContactJob {
  ContactPack* contacts = nullptr;
  RollingPack* rolling = nullptr;
  HardPack* hard = nullptr;
  const std::uint64_t* taken = nullptr;  // under hard contact, a bit for each slot
  std::size_t count = 0;                 // of contacts
  const Row* motions = nullptr;
  Row* loads = nullptr;
  float per_step = 0;  // scaled like the contacts' damping
  bool hertz = true;
  bool periodic = false;
  // There: where the contacts add their stress times the volume, and its strain in this step.
  Tensor* virial = nullptr;
  Tensor strain;
};

struct HardJob {
  ContactJob lanes;
  Row* motions = nullptr;
  const Row* mobilities = nullptr;  // the inverse inertia's diagonal, the inverse mass, and the rest of the former
  Row* loads = nullptr;
  float push = 0;      // the motion that a unit of force gives a unit of mass in a step
  float give = 0;      // the sag that is allowed for them
  float push_out = 0;  // the part of the overlap beyond that which is undone in a step, even at rest
  float bounce = 1;    // the part of the restitution that is given
  bool judged = false;
  bool backward = false;  // a sweep takes the groups from the last to the first
  bool rehearse = false;
};

// The squared size of a sweep's changes, and of what they changed.
struct SweepTally {
  double change2 = 0;
  double scale2 = 0;

  RIPRAP_INLINE void operator+=(const SweepTally& other) {
    change2 += other.change2;
    scale2 += other.scale2;
  }
};

// Pairs of up to `size` points. Each pack of them has that many packs of points and of rolling, and their links.
struct PairJob {
  PairPack* pairs = nullptr;
  PointPack* points = nullptr;
  const LinkPack* links = nullptr;
  RollingPack* rolling = nullptr;
  std::size_t count = 0;
  int size = 0;
};

struct SolidKernels;

// The inner loops of a step, for one instruction set.
struct Kernels {
  const char* name;
  const SolidKernels* solids;
  BodyTally (*move_bodies)(const BodyJob&);
  Losses<double> (*load_spheres)(const ContactJob&);
  Losses<double> (*load_pairs)(const ContactJob&, const PairJob&);
  void (*prepare_hard)(const HardJob&);
  SweepTally (*sweep_hard)(const HardJob&);
  void (*load_hard)(const HardJob&);
  Losses<double> (*advance_hard)(const HardJob&);
};

}  // namespace riprap
