#include "collision/convex_pairs.hpp"

#include "collision/candidates.hpp"
#include "collision/overlay.hpp"

namespace riprap {
namespace {

// From the origin to a cylinder.
Separation separation_from(const Cylinder& cylinder, const Relative& pose) {
  const Vec3 p = pose.into({});
  const double off_axis = root(p.x * p.x + p.y * p.y);
  const Vec3 radial = off_axis > 0 ? Vec3{p.x, p.y, 0} / off_axis : Vec3{1, 0, 0};
  const Vec3 axial{0, 0, std::copysign(1.0, p.z)};
  const double beside = off_axis - cylinder.radius;
  const double above = std::abs(p.z) - cylinder.half_height;
  const bool at_rim = beside > 0 && above > 0;
  const double gap = at_rim ? root(beside * beside + above * above) : greater(beside, above);
  const Vec3 out = at_rim ? (beside * radial + above * axial) / gap : (beside > above ? radial : axial);
  return {-transposed_times(pose.rotation, out), pose.size * gap};
}

}  // namespace

Manifold sphere_on_convex(const Shape& convex, const Relative& relative, std::uint64_t features, const Effort& effort) {
  constexpr double radius = 0.5;
  const Separation centre =
      convex.round() != nullptr
          ? separation_from(*convex.round(), relative)
          : separation({&Polyhedron::point()}, convex_body(convex, relative), features, radius + effort.reach);
  const double gap = centre.gap - radius;
  Manifold result{.clearance = greater(gap, effort.reach), .features = centre.features};
  if (gap < effort.reach) result.add({(radius + gap / 2) * centre.normal, centre.normal, gap});
  return result;
}

Manifold convex_on_convex(const Shape& first, const Shape& second, const Relative& relative, std::uint64_t features,
                          const Effort& effort) {
  const ConvexBody a = convex_body(first);
  const ConvexBody b = convex_body(second, relative);
  const Separation parting = separation(a, b, features, effort.reach);
  std::vector<ContactPoint>& found = cleared_candidates();
  if (parting.gap < effort.reach) add_overlay(a, b, parting, effort.reach, found);
  Manifold result = outline_of(found, effort.reach);
  result.clearance = greater(parting.gap, effort.reach);
  result.features = parting.features;
  return result;
}

Manifold convex_on_plane(const Shape& convex, const Relative& plane, const Effort& effort) {
  std::vector<ContactPoint>& found = cleared_candidates();
  const Vec3& up = plane.rotation.z;
  const double least = convex_body(convex).for_corners_over(
      up, dot(up, plane.centre), effort.reach,
      [&](const Vec3& corner, double gap) { found.push_back({corner - (gap / 2) * up, -up, gap}); });
  Manifold result = outline_of(found, effort.reach);
  result.clearance = greater(least, effort.reach);
  return result;
}

}  // namespace riprap
