// Compiled once for each instruction set, with RIPRAP_TARGET as its name.

#include "collision/kernels/solid_pair.hpp"

namespace riprap::RIPRAP_TARGET {

extern const SolidKernels solid_kernels;
constinit const SolidKernels solid_kernels{
    .search =
        [](const SolidJob& job, const Manifold& earlier, const Effort& effort) {
          NearSamples::Room room;
          return SolidPair(job).search(earlier, effort, room);
        },
    .follow = [](const SolidJob& job, const Manifold& earlier,
                 const Effort& effort) { return SolidPair(job).follow(earlier, effort); },
    .ridge = [](const SolidJob& job, const ContactPoint& one,
                const ContactPoint& other) { return SolidPair(job).ridge(one, other); },
};

}  // namespace riprap::RIPRAP_TARGET
