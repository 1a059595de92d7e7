#pragma once

#include "core/vector.hpp"

// Hard contact, written once for any number type. Motions are what bodies move in one step, and the unknowns are the
// forces over that step. A sweep takes each contact in turn to the force that its own law wants:
//
//   Signorini   pressing >= 0,  opening >= aim,  and one of the two is tight
//   Coulomb     |shear| <= friction * pressing,  and where it slips the shear is at that limit, along the slip

namespace riprap {

template <class T>
struct Twist {
  Vector3<T> linear;
  Vector3<T> angular;
};

// How a body answers to a force and a torque: its inverse mass, and its inverse inertia in world axes.
template <class T>
struct Mobility {
  T linear;
  Vector3<T> diagonal;
  Vector3<T> across;  // yz, zx, xy

  [[nodiscard]] RIPRAP_INLINE Vector3<T> turn(const Vector3<T>& t) const {
    return times(diagonal, t) + Vector3<T>{across.z * t.y + across.y * t.z, across.z * t.x + across.x * t.z,
                                           across.y * t.x + across.x * t.y};
  }
  [[nodiscard]] RIPRAP_INLINE Twist<T> under(const Vector3<T>& force, const Vector3<T>& arm) const {
    return {linear * force, turn(cross(arm, force))};
  }
};

template <class T>
struct ContactFrame {
  Vector3<T> normal;
  Vector3<T> first_arm;
  Vector3<T> second_arm;

  [[nodiscard]] RIPRAP_INLINE Vector3<T> relative(const Twist<T>& a, const Twist<T>& b) const {
    return b.linear - a.linear + cross(b.angular, second_arm) - cross(a.angular, first_arm);
  }
  [[nodiscard]] RIPRAP_INLINE Vector3<T> tangential(const Vector3<T>& v) const { return v - dot(v, normal) * normal; }
};

// One mass serves all tangents, so that friction has no preferred heading.
template <class T>
struct ContactMass {
  T normal;
  T shear;
  T rolling;
  Vector3<T> coupling;  // the slip that a unit of pressing makes
};

// Of a symmetric 2 by 2 matrix.
template <class T>
RIPRAP_INLINE T larger_eigenvalue(const T& uu, const T& uv, const T& vv) {
  const T half = T(0.5) * (uu - vv);
  return T(0.5) * (uu + vv) + root(half * half + uv * uv);
}

template <class T>
RIPRAP_INLINE ContactMass<T> contact_mass(const ContactFrame<T>& frame, const Mobility<T>& a, const Mobility<T>& b) {
  const auto answer = [&](const Vector3<T>& force) {
    return frame.relative(a.under(-force, frame.first_arm), b.under(force, frame.second_arm));
  };
  const auto inverse = [](const T& x) { return if_positive(x, T(1) / greater(x, T(1e-30))); };
  const Vector3<T>& n = frame.normal;
  const T steep = if_positive(n.x * n.x - T(0.5), T(1));
  const Vector3<T> u = normalized(cross(n, Vector3<T>{T(1) - steep, steep, T(0)}));
  const Vector3<T> v = cross(n, u);
  const Vector3<T> to_n = answer(n);
  const Vector3<T> to_u = answer(u);
  const Vector3<T> turn_u = a.turn(u) + b.turn(u);
  return {inverse(dot(to_n, n)), inverse(larger_eigenvalue(dot(to_u, u), dot(to_u, v), dot(answer(v), v))),
          inverse(larger_eigenvalue(dot(turn_u, u), dot(turn_u, v), dot(a.turn(v) + b.turn(v), v))),
          frame.tangential(to_n)};
}

template <class T>
struct Rebound {
  T normal;
  T tangential;
};

// The steepest ramp on which an overlap that the solver has not made is worked off. Nothing at rest is ever pushed.
inline constexpr double climb_rate = 0.02;

// The relative motion that a contact aims at, from that of the step before: Newton's rebound if it is about to close,
// and otherwise no more closing than its gap. `excess` is overlap to be worked off, and `stir` how much the pair moves.
template <class T>
RIPRAP_INLINE Vector3<T> aim_of(const Vector3<T>& normal, const T& gap, const Vector3<T>& before,
                                const Rebound<T>& rebound, const T& excess, const T& stir) {
  const T opening = dot(before, normal);
  const T open = greater(gap, T(0));
  const T strikes = if_positive(-opening - open, T(1));
  const T bounce = -strikes * rebound.normal * opening;
  const T climb = lesser(greater(excess, T(0)), T(climb_rate) * stir);
  return (greater(bounce, climb) - open + if_positive(bounce, open)) * normal -
         (strikes * rebound.tangential) * (before - opening * normal);
}

template <class T>
RIPRAP_INLINE Vector3<T> within(const T& limit, const Vector3<T>& v) {
  return lesser(T(1), limit / greater(norm(v), T(1e-30))) * v;
}

// Takes one contact to its law, with all others held. `miss` is its relative motion less its aim, and `per_push` the
// force that moves a unit mass by one in a step. Returns the change in the force on the second body.
template <class T>
RIPRAP_INLINE Vector3<T> relax(const Vector3<T>& normal, const ContactMass<T>& mass, const T& friction,
                               const T& per_push, const Vector3<T>& miss, T& pressing, Vector3<T>& shear) {
  const T opening = dot(miss, normal);
  const T pressed = greater(pressing - per_push * mass.normal * opening, T(0));
  const T more = pressed - pressing;
  const Vector3<T> slip = per_push * (miss - opening * normal) + more * mass.coupling;
  const Vector3<T> sheared = within(friction * pressed, shear + mass.shear * slip);
  const Vector3<T> change = more * normal + shear - sheared;
  pressing = pressed;
  shear = sheared;
  return change;
}

// The same for rolling. `turn` is the second body's rotation less the first's, and `torque` acts on the first.
template <class T>
RIPRAP_INLINE Vector3<T> relax_rolling(const Vector3<T>& normal, const T& mass, const T& limit, const T& per_push,
                                       const Vector3<T>& turn, Vector3<T>& torque) {
  const Vector3<T> before = torque;
  torque = within(limit, torque + (per_push * mass) * (turn - dot(turn, normal) * normal));
  return before - torque;
}

}  // namespace riprap
