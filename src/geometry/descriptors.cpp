#include "geometry/descriptors.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "geometry/hull.hpp"
#include "geometry/mesh_extent.hpp"

namespace riprap {
namespace {

// One way to offer a grain to a hole, through which it falls along z.
struct Attempt {
  Quat turn;
  double side = 0;
};

Attempt attempt(const std::vector<Vec3>& corners, const Quat& turn) {
  const Mat3 matrix = to_matrix(turn);
  MeshExtent shadow;
  for (const Vec3& corner : corners) {
    shadow.include({dot(matrix.x, corner), dot(matrix.y, corner), 0});
  }
  return {turn, std::max(shadow.high.x - shadow.low.x, shadow.high.y - shadow.low.y)};
}

// The side has a crease wherever a corner takes over from another, so random turns do better than gradients.
// `freedom` scales them about each principal axis: a rod may roll far more than it may tilt.
Attempt jiggle(const std::vector<Vec3>& corners, const Vec3& freedom, Attempt best, Random& random) {
  for (double angle = 0.2; angle > 3e-4;) {
    const Vec3 turn = angle * times(freedom, random.direction());
    const Attempt next = attempt(corners, best.turn * about_axis(turn, norm(turn)));
    angle = next.side < best.side ? std::min(1.4 * angle, 0.2) : 0.96 * angle;
    best = next.side < best.side ? next : best;
  }
  return best;
}

}  // namespace

Vec3 principal_lengths(const MassProperties& mass) {
  // An ellipsoid's moment about x is proportional to b² + c².
  const auto [x, y, z] = mass.principal_inertia;
  const Vec3 ratios{std::sqrt(y + z - x), std::sqrt(z + x - y), std::sqrt(x + y - z)};
  return equal_volume_diameter(mass.volume) / std::cbrt(ratios.x * ratios.y * ratios.z) * ratios;
}

AxisLengths axis_lengths(const MassProperties& mass) {
  const Vec3 lengths = principal_lengths(mass);
  std::array sorted{lengths.x, lengths.y, lengths.z};
  std::ranges::sort(sorted);
  return {sorted[2], sorted[1], sorted[0]};
}

double convexity(const TriangleMesh& mesh) { return mass_properties(mesh).volume / convex_hull(mesh.vertices).volume; }

double sieve_size(const TriangleMesh& mesh) {
  const MassProperties mass = mass_properties(mesh);
  std::vector<Vec3> corners = convex_hull(mesh.vertices).corners;
  for (Vec3& corner : corners) {
    corner = rotate(inverse(mass.axes), corner - mass.centroid);
  }

  // Rods and plates pass only near their principal axes, square to the hole or along its diagonal.
  std::vector<Attempt> attempts;
  for (const Quat& upright : {Quat{}, about_axis({1, 0, 0}, pi / 2), about_axis({0, 1, 0}, pi / 2)}) {
    attempts.push_back(attempt(corners, upright));
    attempts.push_back(attempt(corners, about_axis({0, 0, 1}, pi / 4) * upright));
  }
  Random random(0);
  constexpr std::size_t tried = 2000;
  constexpr std::size_t refined = 24;
  while (attempts.size() < tried) {
    attempts.push_back(attempt(corners, random.rotation()));
  }
  std::ranges::stable_sort(attempts, {}, &Attempt::side);
  const Vec3 freedom = principal_lengths(mass) / axis_lengths(mass).longest;
  double side = attempts.front().side;
  for (std::size_t rank = 0; rank < refined; ++rank) {
    side = std::min(side, jiggle(corners, freedom, attempts[rank], random).side);
  }
  return side;
}

}  // namespace riprap
