#pragma once

#include "lab/outline.hpp"
#include "lab/preparation.hpp"

namespace riprap {

// Mixes grains and stacks them, none touching, over an outline that runs from the origin. The stack's top is level to
// about a grain. Returns its height.
double stack(std::vector<BodyDefinition>& grains, const Outline& outline, Random& random);

// Lets a stack of this height fall into a bed. It leaves the world under the raised gravity that it fell in. `watch` is
// told at every step how far the fall has come, from 0 to 1.
void pour(Laboratory& lab, const Preparation& plan, const Outline& outline, double height,
          const std::function<void(double)>& watch);

// The height of the highest point of any grain.
double top_of_grains(const World& world);

}  // namespace riprap
