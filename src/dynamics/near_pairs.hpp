#pragma once

#include "dynamics/tiles.hpp"

namespace riprap {

// Sorted. Under hard contact, spheres go the way of all shapes.
struct NearPairs {
  std::vector<BodyPair> spheres;
  std::vector<BodyPair> shapes;
};

// For each tile, the pairs whose bounding spheres are within `skin`. Each pair is in one tile of one rank.
std::vector<NearPairs> near_pairs(const std::vector<Tile>& tiles, const Bodies& bodies, double skin, bool hard);

// A pair has one contact, so it must not touch through two faces. The radius has half the skin on.
void check_period(const Vec3& cell, double largest_radius, double skin);

}  // namespace riprap
