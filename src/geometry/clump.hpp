#pragma once

#include <span>
#include <vector>

#include "geometry/clump_sphere.hpp"
#include "geometry/mass_properties.hpp"

namespace riprap {

// Leaves out each sphere that lies wholly inside another, and all but one of equal ones.
std::vector<ClumpSphere> without_hidden(std::vector<ClumpSphere> spheres);

// Of the union, so that overlap counts once. Good to about six digits. The area is left out.
MassProperties mass_properties(std::span<const ClumpSphere> spheres);

// One closed surface, with its vertices on the spheres. It is for pictures and sieves, never for contact.
TriangleMesh skin_of(std::span<const ClumpSphere> spheres);

}  // namespace riprap
