#pragma once

#include "dynamics/body_lane.hpp"
#include "dynamics/contact.hpp"
#include "dynamics/vibration.hpp"

// What the clock and the survey add up over contacts and bodies, on the CPU or on a device.

namespace riprap {

// How the contacts on a body resist its motion along their normals.
struct Support {
  double stiffness = 0;
  double viscosity = 0;
  double mass = 0;  // of the layer of grains on it

  RIPRAP_INLINE void operator+=(const Support& other) {
    stiffness += other.stiffness;
    viscosity += other.viscosity;
    mass += other.mass;
  }
};

// The springs and dashpots of a soft contact, which counts as `least_overlap` deep at least.
class ContactSprings {
 public:
  RIPRAP_PORTABLE ContactSprings(const Contact& contact, bool hertz, double least_overlap) : contact_(contact) {
    const double secant = secant_stiffness(hertz, contact.law.stiffness, greater(-contact.gap, least_overlap));
    const double tangent = secant * (hertz ? 1.5 : 1.0);
    normal_ = contact.share * tangent;
    // Points that share a patch trade force as it rocks, which stiffens it.
    trading_ = contact.share * (1 - contact.share) * tangent;
    viscosity_ = contact.share * contact.law.damping * root(secant);
    shear_ = contact.share * secant * contact.law.shear * contact.law.shear;
  }

  [[nodiscard]] RIPRAP_INLINE Support support() const { return {normal_, viscosity_}; }

  // To the suspension of one of its bodies.
  RIPRAP_PORTABLE void add_to(Suspension& suspension, const Vec3& arm, double size, const BodyFacts& own,
                              const BodyFacts& other) const {
    const double factor = (own.inverse_mass * other.inverse_mass > 0 ? 2 : 1) * own.inverse_mass;
    if (factor == 0) return;
    const double grips = contact_.law.friction > 0 ? 1 : 0;
    const double per_size = 1 / size;
    const double rolling = contact_.rolling_radius * per_size;
    const auto scaled = [&](double value) { return static_cast<float>(factor * value); };
    suspension.add(
        cast<float>(per_size * arm), cast<float>(contact_.normal),
        {scaled(normal_ + trading_), scaled(grips * shear_), scaled(shear_ * rolling * rolling + 0.3 * trading_),
         scaled(viscosity_), scaled(grips * shear_damping * contact_.law.shear * viscosity_)});
  }

 private:
  const Contact& contact_;
  double normal_;
  double trading_;
  double viscosity_;
  double shear_;
};

// The inverse of a free body's principal radii of gyration, over its size.
RIPRAP_INLINE Vec3f agility_of(const Vec3& inverse_inertia, double inverse_mass, double size) {
  const Vec3f squares = cast<float>((size * size / inverse_mass) * inverse_inertia);
  return {root(squares.x), root(squares.y), root(squares.z)};
}

struct StiffnessSums {
  Vec3 cell_stiffness;
  Vec3 cell_viscosity;
  double overlap = 0;  // over the pair's size, times the force
  double force = 0;

  RIPRAP_INLINE void add(const Contact& contact, const Support& support, bool hertz, double size) {
    const Vec3 branch = contact.first_arm - contact.second_arm;
    cell_stiffness += support.stiffness * times(branch, branch);
    cell_viscosity += support.viscosity * times(branch, branch);
    overlap -= contact.normal_force(hertz) * contact.gap / size;
    force += contact.normal_force(hertz);
  }
  RIPRAP_INLINE void operator+=(const StiffnessSums& other) {
    cell_stiffness += other.cell_stiffness;
    cell_viscosity += other.cell_viscosity;
    overlap += other.overlap;
    force += other.force;
  }
};

// Of hard contacts: the force over the mass, over the pair's size.
struct LoadingSums {
  double sum = 0;
  double count = 0;

  RIPRAP_INLINE void add(const Contact& contact, double size) {
    if (!contact.touches() || contact.mass == 0) return;
    sum += contact.history.pressing / (contact.mass * size);
    ++count;
  }
  RIPRAP_INLINE void operator+=(const LoadingSums& other) {
    sum += other.sum;
    count += other.count;
  }
};

struct PlaneAt {
  Vec3 position;
  Vec3 normal;
};

struct SurveySums {
  double overlap = 0;
  double max_overlap = 0;
  double force = 0;
  double lifting_energy = 0;
  double points = 0;
  double pairs = 0;
  double grain_sides = 0;  // of those pairs
  double kinetic_energy = 0;
  double potential_energy = 0;
  double grains = 0;  // the rest are of these alone
  double mass = 0;
  double ballast = 0;
  double net_force = 0;
  double escaped = 0;

  RIPRAP_PORTABLE void add_contact(const Contact& contact, const BodyFacts& a, const BodyFacts& b, bool hertz,
                                   double own_size, double grain_size) {
    if (!contact.touches() || a.inverse_mass + b.inverse_mass == 0) return;
    // Two coarse grains of a wide grading are judged by their own size, and not by that of the many fines.
    const double size = greater(a.grain || b.grain ? grain_size : 0, own_size);
    overlap -= lesser(contact.gap, 0.0) / size;
    max_overlap = greater(-contact.gap / size, max_overlap);
    force += norm(contact.shear_force(hertz) - contact.normal_force(hertz) * contact.normal);
    lifting_energy += contact.normal_force(hertz) * size;
    ++points;
    if (!contact.opens_pair) return;
    ++pairs;
    grain_sides += (a.grain ? 1 : 0) + (b.grain ? 1 : 0);
  }
  RIPRAP_INLINE void add_body(const PresentMotion& motion, const Vec3& position, const Vec3& gravity) {
    kinetic_energy += motion.kinetic_energy;
    potential_energy -= motion.mass * dot(gravity, position);
  }
  RIPRAP_PORTABLE void add_grain(const PresentMotion& motion, const Vec3& position, const Vec3& gravity,
                                 const Vec3& load, Span<PlaneAt> planes) {
    add_body(motion, position, gravity);
    ++grains;
    mass += motion.mass;
    ballast += motion.ballast;
    net_force += norm(load + motion.mass * gravity);
    escaped +=
        any_of(planes, [&](const PlaneAt& plane) { return dot(position - plane.position, plane.normal) < 0; }) ? 1 : 0;
  }
  RIPRAP_INLINE void operator+=(const SurveySums& other) {
    overlap += other.overlap;
    max_overlap = greater(other.max_overlap, max_overlap);
    force += other.force;
    lifting_energy += other.lifting_energy;
    points += other.points;
    pairs += other.pairs;
    grain_sides += other.grain_sides;
    kinetic_energy += other.kinetic_energy;
    potential_energy += other.potential_energy;
    grains += other.grains;
    mass += other.mass;
    ballast += other.ballast;
    net_force += other.net_force;
    escaped += other.escaped;
  }
};

}  // namespace riprap
