#pragma once

#include <cstdint>
#include <string>

#include "dynamics/pair_rules.hpp"

namespace riprap {

// Position and orientation are those of the shape's own frame, so for a solid of its centre of mass and principal axes.
struct BodyDefinition {
  SharedShape shape = Shape::sphere();
  double size = 1;
  int material = 0;
  double mass = 0;
  Vec3 inertia;
  Vec3 position;
  Quat orientation;
  Vec3 velocity;
  Vec3 spin;
  Motion motion = Motion::free;
  bool spin_locked = false;
  bool confines = false;  // a wall of an apparatus, which fixed, driven and jointed bodies pass through
  bool collides = true;
  bool jointed = false;  // a linkage moves it
  bool bonded = false;   // a cohesion may tie it to others
  std::string name;      // a grain has none

  // Takes mass and inertia from the shape.
  BodyDefinition& fill(double density) {
    mass = density * volume_of_size(size);
    inertia = (mass * size * size) * shape->inertia();
    return *this;
  }
};

// A body at the world's present time.
struct BodyState {
  BodyId id = 0;
  std::uint32_t index = 0;  // among a world's bodies
  bool grain = false;
  Motion motion = Motion::free;
  double mass = 0;
  double ballast = 0;  // mass added to lengthen the step
  Placed placed;
  Vec3 velocity;
  Vec3 spin;
  Vec3 force;   // of all its contacts
  Vec3 torque;  // about its position
  Vec3 bond_force;
  double kinetic_energy = 0;
};

}  // namespace riprap
