#include "collision/convex_pairs.hpp"

#include "collision/candidates.hpp"
#include "collision/overlay.hpp"

namespace riprap {
namespace {

// From the origin to a cylinder or a cone, worked out in the half-plane through its axis.
RIPRAP_PORTABLE Separation separation_from(const Cylinder& round, const Relative& pose) {
  const Vec3 p = pose.into({});
  const Vec3 flat{root(p.x * p.x + p.y * p.y), 0, p.z};
  const double top = round.middle + round.half_height;
  const Vec3 outline[]{round.apex(), Vec3{round.radius, 0, round.middle - round.half_height},
                       Vec3{round.radius, 0, top}, Vec3{0, 0, top}};
  double gap = -HUGE_VAL;
  Vec3 out;
  Vec3 nearest{HUGE_VAL, 0, 0};  // from the outline
  for (int side = 0; side < 3; ++side) {
    const Vec3 along = outline[side + 1] - outline[side];
    if (along == Vec3{}) continue;
    const Vec3 normal = normalized(Vec3{along.z, 0, -along.x});
    if (const double height = dot(normal, flat - outline[side]); height > gap) {
      gap = height;
      out = normal;
    }
    const Vec3 offset = flat - nearest_on_segment(outline[side], outline[side + 1], flat);
    if (norm2(offset) < norm2(nearest)) nearest = offset;
  }
  // Beyond a rim or the apex.
  if (gap > 0 && norm(nearest) > (1 + 1e-12) * gap) {
    gap = norm(nearest);
    out = nearest / gap;
  }
  const Vec3 radial = flat.x > 0 ? Vec3{p.x, p.y, 0} / flat.x : Vec3{1, 0, 0};
  return {-transposed_times(pose.rotation, out.x * radial + Vec3{0, 0, out.z}), pose.size * gap};
}

}  // namespace

RIPRAP_OUTLINE Manifold sphere_on_convex(const Shape& convex, const Relative& relative, std::uint64_t features,
                                         const Effort& effort) {
  constexpr double radius = 0.5;
  const PolyhedronView point = point_hull();
  const Separation centre = convex.round() != nullptr
                                ? separation_from(*convex.round(), relative)
                                : separation({&point}, convex_body(convex, relative), features, radius + effort.reach);
  const double gap = centre.gap - radius;
  Manifold result{.clearance = greater(gap, effort.reach), .features = centre.features};
  if (gap < effort.reach) result.add({(radius + gap / 2) * centre.normal, centre.normal, gap});
  return result;
}

RIPRAP_OUTLINE Manifold convex_on_convex(const Shape& first, const Shape& second, const Relative& relative,
                                         std::uint64_t features, const Effort& effort) {
  const ConvexBody a = convex_body(first);
  const ConvexBody b = convex_body(second, relative);
  const Separation parting = separation(a, b, features, effort.reach);
  Points& found = cleared_candidates(effort);
  if (parting.gap < effort.reach) add_overlay(a, b, parting, effort, found);
  Manifold result = outline_of(found, effort);
  result.clearance = greater(parting.gap, effort.reach);
  result.features = parting.features;
  return result;
}

RIPRAP_OUTLINE Manifold convex_on_plane(const Shape& convex, const Relative& plane, const Effort& effort) {
  Points& found = cleared_candidates(effort);
  const Vec3& up = plane.rotation.z;
  const double least = convex_body(convex).for_corners_over(
      up, dot(up, plane.centre), effort.reach,
      [&](const Vec3& corner, double gap) { found.push_back({corner - (gap / 2) * up, -up, gap}); });
  Manifold result = outline_of(found, effort);
  result.clearance = greater(least, effort.reach);
  return result;
}

}  // namespace riprap
