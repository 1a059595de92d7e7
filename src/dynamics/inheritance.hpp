#pragma once

#include "collision/manifold.hpp"
#include "dynamics/contact.hpp"

namespace riprap {

// A new point, and its normal in world axes.
struct NewPoint {
  const ContactPoint* point = nullptr;
  Vec3 normal;
};

// Hands the history of a point that was found earlier to the nearest new one that touches. Where several arrive at one
// point, their energies add. `heirs(i)` is the history of site i.
template <class T, class HistoryOf>
RIPRAP_PORTABLE void bequeath(const Vec3& position, const Vec3& normal, const History<T>& history, Span<NewPoint> sites,
                              const HistoryOf& heirs) {
  int heir = -1;
  double nearest = HUGE_VAL;
  for (int i = 0; i < static_cast<int>(sites.size()); ++i) {
    // The normal tells apart the two sides of a crease.
    const double distance = norm2(sites[i].point->position - position) + 0.1 * norm2(sites[i].normal - normal);
    if (sites[i].point->gap >= 0 || distance >= nearest || dot(sites[i].normal, normal) < 0.5) continue;
    heir = i;
    nearest = distance;
  }
  if (heir < 0) return;

  const Vec3& to = sites[heir].normal;
  const auto add = [&](Vector3<T>& spring, const Vector3<T>& old) {
    const Vec3 tangent = cast<double>(old);
    const Vec3 turned = tangent - (dot(tangent, to) / (1 + dot(normal, to))) * (normal + to);
    const Vec3 sum = cast<double>(spring) + turned;
    const double most = norm2(cast<double>(spring)) + norm2(turned);
    spring = cast<T>(norm2(sum) > most ? root(most / norm2(sum)) * sum : sum);
  };
  add(heirs(heir).sliding, history.sliding);
  add(heirs(heir).rolling, history.rolling);
}

// Under hard contact the history is the force, from which the next sweeps start. Where several arrive, they add.
template <class T, class HistoryOf>
RIPRAP_PORTABLE void bequeath_force(const Vec3& position, const Vec3& normal, const History<T>& force,
                                    Span<NewPoint> sites, const HistoryOf& heirs) {
  int heir = -1;
  double nearest = HUGE_VAL;
  for (int i = 0; i < static_cast<int>(sites.size()); ++i) {
    const ContactPoint& point = *sites[i].point;
    const double distance =
        norm2(point.position - position) + 0.1 * norm2(sites[i].normal - normal) + 10 * greater(point.gap, 0.0);
    if (distance >= nearest || dot(sites[i].normal, normal) < 0.5) continue;
    heir = i;
    nearest = distance;
  }
  if (heir < 0) return;
  // The force keeps its direction in space, and the bodies their balance.
  const Vector3<T> to = cast<T>(sites[heir].normal);
  const Vector3<T> whole = force.sliding - force.pressing * cast<T>(normal);
  heirs(heir).pressing += greater(-dot(whole, to), T(0));
  heirs(heir).sliding += whole - dot(whole, to) * to;
  heirs(heir).rolling += force.rolling - dot(force.rolling, to) * to;
}

}  // namespace riprap
