#pragma once

#include <cstdint>

#include "core/rotation.hpp"

// The records that the vector kernels work on. Floats are in the world's internal units of length and force.

namespace riprap {

// The same for every instruction set, so that the layout and the order of sums never depend on it.
inline constexpr int pack_size = 16;
// Under hard contact, no free body is twice in a group of this many slots.
inline constexpr int colour_size = 64;

template <class T>
struct VectorPack {
  T x[pack_size], y[pack_size], z[pack_size];

  [[nodiscard]] RIPRAP_INLINE Vector3<T> get(std::uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
  RIPRAP_INLINE void set(std::uint32_t lane, const Vector3<T>& value) {
    x[lane] = value.x;
    y[lane] = value.y;
    z[lane] = value.z;
  }
};

// What a contact reads of a body (its motion in this step, and its radius), or adds to it (force and torque). Rows are
// loaded whole and transposed in registers, which beats gather instructions.
struct alignas(32) Row {
  Vec3f linear;
  float radius = 0;
  Vec3f angular;
  float unused = 0;
};
static_assert(sizeof(Row) == 32);

RIPRAP_INLINE void operator+=(Row& sum, const Row& other) {
  sum.linear += other.linear;
  sum.angular += other.angular;
}

RIPRAP_INLINE Row divided_by(const Row& row, float by) {
  return {.linear = row.linear / by, .angular = row.angular / by};
}

// In SI. Velocities are those of the last half step.
struct alignas(64) BodyPack {
  VectorPack<double> position;
  VectorPack<double> velocity;
  VectorPack<double> momentum;  // angular, in world axes; the spin itself where no torque acts
  double orientation_w[pack_size];
  VectorPack<double> orientation_v;
  double inverse_mass[pack_size];   // with ballast, as is the inertia; zero unless free
  float lightness[pack_size];       // its own mass over that with ballast, which has no weight; zero unless free
  float turns[pack_size];           // one if torque acts, else zero
  float turning_radius[pack_size];  // how far its outline moves for each radian
  float radius[pack_size];          // in internal units
  VectorPack<double> inverse_inertia;
};

// A soft contact between two spheres, or a point of hard contact. A lane without stiffness is empty.
struct alignas(64) ContactPack {
  std::uint32_t first[pack_size];
  std::uint32_t second[pack_size];
  std::uint32_t second_row[pack_size];  // where its load goes: its own row, or the tile's stand-in for it
  VectorPack<float> normal;
  float gap[pack_size];
  VectorPack<float> spring;
  float stiffness[pack_size];
  float damping[pack_size];
  float shear[pack_size];
  float friction[pack_size];
};
static_assert(sizeof(ContactPack) == std::size_t{56} * pack_size);

// What the soft contact of two bodies has once, unless they are spheres. It has several points.
struct alignas(64) PairPack {
  std::uint32_t first[pack_size];
  std::uint32_t second[pack_size];
  std::uint32_t second_row[pack_size];
  VectorPack<float> offset;  // from the first's centre to the second's
  float stiffness[pack_size];
  float damping[pack_size];
  float shear[pack_size];
  float friction[pack_size];
};

// One point of each pair of a pack. A place without a point has no normal, and stays open.
struct alignas(64) PointPack {
  VectorPack<float> normal;
  VectorPack<float> arm;  // from the first body
  float gap[pack_size];
  VectorPack<float> spring;
  float root_share[pack_size];
};

// What lies between two points of each pair.
struct alignas(64) LinkPack {
  float ridge[pack_size];
  float fading[pack_size];
};
RIPRAP_INLINE constexpr int links_among(int points) { return points * (points - 1) / 2; }
RIPRAP_INLINE constexpr int link_of(int i, int j) { return i > j ? links_among(i) + j : links_among(j) + i; }

struct MobilityPack {
  float linear[pack_size];
  VectorPack<float> diagonal;
  VectorPack<float> across;
};

// What hard contact needs besides. There a contact's `spring` is its shear force, and a rolling one its torque.
struct alignas(64) HardPack {
  VectorPack<float> first_arm;
  VectorPack<float> second_arm;
  float pressing[pack_size];
  std::uint32_t second_source[pack_size];  // the row that has the second body's motion during a sweep
  VectorPack<float> aim;
  float normal_mass[pack_size];
  float shear_mass[pack_size];
  VectorPack<float> coupling;
  MobilityPack first;
  MobilityPack second;
  float rolling_mass[pack_size];
  float second_moves[pack_size];  // one unless it is a wall
  float second_feels[pack_size];  // one for a wall on a carriage
  VectorPack<float> before;       // the relative motion in the last step
  float round[pack_size];         // one between two spheres
  float restitution[pack_size];
  float tangential_restitution[pack_size];
};

// Present only where some material resists rolling.
struct alignas(64) RollingPack {
  VectorPack<float> spring;
  float friction[pack_size];
  float radius[pack_size];
};

}  // namespace riprap
