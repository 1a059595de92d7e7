#include "collision/candidates.hpp"
#include "collision/piece_pairs.hpp"

namespace riprap {
namespace {

// Gaps are known this far beyond the reach, so that a pair that is apart can wait.
constexpr double look_ahead = 0.15;

RIPRAP_PORTABLE Span<ClumpSphere> spheres_of(const Shape& shape) {
  static constexpr ClumpSphere alone{{}, 0.5};
  return shape.spheres().empty() ? Span<ClumpSphere>(&alone, 1) : Span<ClumpSphere>(shape.spheres());
}

// A fine clump has many spheres near any contact. Most are too far behind the deepest to bear before the next look, or
// lie buried in their neighbours. `burial_of(a)(b)` tells whether b's spheres hide the point a.
template <class Burial>
RIPRAP_PORTABLE Manifold manifold_of(Points& found, double clearance, const Effort& effort, const Burial& burial_of) {
  if (found.size() > 1) {
    const ContactPoint deepest = found[deepest_of(found)];
    const double yielding = effort.reach / 5 + greater(-deepest.gap, 0.0);
    found.erase_if([&](const ContactPoint& point) { return lead_over(point, deepest) + yielding < 0; });
    found.sort([](const ContactPoint& a, const ContactPoint& b) {
      if (a.gap != b.gap) return a.gap < b.gap;
      return a.first_sphere != b.first_sphere ? a.first_sphere < b.first_sphere : a.second_sphere < b.second_sphere;
    });
    int kept = 1;
    for (int i = 1; i < found.size(); ++i) {
      ContactPoint point = found[i];
      const auto is_buried_by = burial_of(point);
      bool hopeless = false;
      for (int j = 0; j < kept && !hopeless; ++j) {
        if (!is_buried_by(found[j])) continue;
        point.support = true;
        hopeless = lead_over(point, found[j]) < 0;
      }
      if (!hopeless) found[kept++] = point;
    }
    found.resize(kept);
  }
  if (found.size() > 1) return choose_among(found, 0, effort, [&](int index) { return !found[index].support; });
  Manifold result{.clearance = greater(clearance, effort.reach)};
  if (!found.empty()) result.add(found[0]);
  return result;
}

RIPRAP_PORTABLE bool holds(const ClumpSphere& sphere, const Vec3& p) {
  return norm2(p - sphere.centre) < (1 - 1e-9) * sphere.radius * sphere.radius;
}

RIPRAP_PORTABLE Vec3 on_first(const ContactPoint& point) { return point.position - (point.gap / 2) * point.normal; }
RIPRAP_PORTABLE Vec3 on_second(const ContactPoint& point) { return point.position + (point.gap / 2) * point.normal; }

RIPRAP_PORTABLE std::int16_t number_of(const ClumpSphere& sphere, Span<ClumpSphere> spheres) {
  return static_cast<std::int16_t>(&sphere - spheres.data());
}

}  // namespace

RIPRAP_OUTLINE Manifold spheres_on_spheres(const Shape& first, const Shape& second, const Relative& relative,
                                           std::uint64_t features, const Effort& effort) {
  double limit = effort.reach + look_ahead;
  const double apart = norm(relative.centre) - first.bounding_radius() - relative.size * second.bounding_radius();
  if (apart > limit) return {.clearance = apart};

  const Span<ClumpSphere> firsts = spheres_of(first);
  const Span<ClumpSphere> seconds = spheres_of(second);
  // Along any axis, only spheres that pass the other clump's front can touch it. The last normal leaves the fewest.
  Vec3 axis = relative.centre;
  if (features != 0) {
    const ClumpSphere& a = firsts[(features - 1) % most_clump_spheres];
    const ClumpSphere& b = seconds[(features - 1) / most_clump_spheres];
    axis = relative.out_of(b.centre) - a.centre;
    limit = clamped(norm(axis) - a.radius - relative.size * b.radius, effort.reach, limit);
  }
  axis = axis != Vec3{} ? normalized(axis) : Vec3{0, 0, 1};
  const double distance = dot(axis, relative.centre);
  double front = -HUGE_VAL;
  for (const auto& [centre, radius] : firsts) front = greater(front, dot(axis, centre) + radius);
  auto& others = workspace_of(effort).spheres.clear();
  const Vec3 own_axis = relative.rotation * axis;
  double back = HUGE_VAL;
  for (const ClumpSphere& sphere : seconds) {
    const double nearest = distance + relative.size * (dot(own_axis, sphere.centre) - sphere.radius);
    back = lesser(back, nearest);
    if (nearest >= front + limit) continue;
    others.push_back({{relative.out_of(sphere.centre), relative.size * sphere.radius}, number_of(sphere, seconds)});
  }
  if (back - front > limit) return {.clearance = back - front};

  Points& found = cleared_candidates(effort);
  double least = HUGE_VAL;
  for (const ClumpSphere& sphere : firsts) {
    const auto [centre, radius] = sphere;
    if (dot(axis, centre) + radius + limit < back) continue;
    for (const auto& [other, number] : others) {
      const Vec3 offset = other.centre - centre;
      const double touching = radius + other.radius;
      if (norm2(offset) >= (touching + limit) * (touching + limit)) continue;
      const double gap = norm(offset) - touching;
      limit = greater(gap, effort.reach);
      if (gap < least) features = 1 + number_of(sphere, firsts) + most_clump_spheres * number;
      least = lesser(least, gap);
      if (gap >= effort.reach) continue;
      const Vec3 normal = offset != Vec3{} ? normalized(offset) : axis;
      found.push_back({centre + (radius + gap / 2) * normal, normal, gap, false, number_of(sphere, firsts), number});
    }
  }
  Manifold result = manifold_of(found, limit, effort, [&](const ContactPoint& point) {
    return [&, a = on_first(point), b = relative.into(on_second(point))](const ContactPoint& deeper) {
      return holds(firsts[deeper.first_sphere], a) || holds(seconds[deeper.second_sphere], b);
    };
  });
  result.features = features;
  return result;
}

RIPRAP_OUTLINE Manifold clump_on_plane(const Shape& clump, const Relative& plane, const Effort& effort) {
  Points& found = cleared_candidates(effort);
  const Vec3& up = plane.rotation.z;
  double least = HUGE_VAL;
  for (const ClumpSphere& sphere : clump.spheres()) {
    const double gap = dot(up, sphere.centre - plane.centre) - sphere.radius;
    least = lesser(least, gap);
    if (gap >= effort.reach) continue;
    found.push_back(
        {sphere.centre - (sphere.radius + gap / 2) * up, -up, gap, false, number_of(sphere, clump.spheres())});
  }
  return manifold_of(found, least, effort, [&](const ContactPoint& point) {
    return
        [&, a = on_first(point)](const ContactPoint& deeper) { return holds(clump.spheres()[deeper.first_sphere], a); };
  });
}

}  // namespace riprap
