#include "geometry/voronoi.hpp"

#include <algorithm>

#include "geometry/mass_properties.hpp"
#include "geometry/polyhedron.hpp"

namespace riprap {
namespace {

// The farthest of them is four mean spacings away, and a cell's neighbours are within three.
constexpr int sites_around = 256;

// Balls about the sites fill this much at a uniformity of 1. Random placing jams at 0.38.
constexpr double fullest = 0.34;

// In the unit ball, around a site at the origin.
std::vector<Vec3> scatter_sites(double uniformity, Random& random) {
  const double spacing = uniformity * 2 * std::cbrt(fullest / sites_around);
  std::vector<Vec3> sites{{}};
  while (sites.size() <= sites_around) {
    const Vec3 site{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    const auto crowds = [&](const Vec3& other) { return norm2(other - site) < spacing * spacing; };
    if (norm2(site) < 1 && (spacing == 0 || std::ranges::none_of(sites, crowds))) sites.push_back(site);
  }
  sites.erase(sites.begin());
  return sites;
}

// The cell is where x · p < |p|² / 2 for every site p, so its corners are the faces of the hull of 2 p / |p|².
std::vector<Vec3> cell_among(std::vector<Vec3> sites) {
  for (Vec3& site : sites) site = (2 / norm2(site)) * site;
  const Hull dual = convex_hull(sites, exactly_flat);
  std::vector<Vec3> corners;
  corners.reserve(dual.faces.size());
  for (const std::vector<int>& face : dual.faces) {
    const Vec3 normal = area_vector(dual, face);
    corners.push_back(normal / dot(normal, dual.corners[face[0]]));
  }
  return corners;
}

}  // namespace

// Each cell has sites of its own, which makes it a typical cell of an endless tessellation: no boundary cuts it.
std::vector<std::vector<Vec3>> voronoi_cells(const VoronoiSpec& spec, Random& random) {
  std::vector<std::vector<Vec3>> cells;
  for (int index = 0; index < spec.variants; ++index) {
    std::vector<Vec3> corners = cell_among(scatter_sites(spec.uniformity, random));
    if (std::round((index + 1) * spec.stretched_share) > std::round(index * spec.stretched_share)) {
      for (Vec3& corner : corners) corner = times(spec.stretch, corner);
    }
    const MassProperties mass = mass_properties(triangulated(convex_hull(corners, exactly_flat)));
    for (Vec3& corner : corners) corner = (corner - mass.centroid) / std::cbrt(6 / pi * mass.volume);
    cells.push_back(std::move(corners));
  }
  return cells;
}

}  // namespace riprap
