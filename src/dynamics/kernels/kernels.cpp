// Compiled once for each instruction set, with RIPRAP_TARGET as its name.

#include "collision/solid_kernels.hpp"
#include "dynamics/kernels/body_kernel.hpp"
#include "dynamics/kernels/hard_kernel.hpp"
#include "dynamics/kernels/pair_kernel.hpp"
#include "dynamics/kernels/sphere_kernel.hpp"

namespace riprap::RIPRAP_TARGET {
namespace {

BodyTally move_bodies(const BodyJob& job) {
  if (job.drag.rate > 0 || job.drag.spin_rate > 0) {
    return job.round ? BodyKernel<true, true>(job).run() : BodyKernel<false, true>(job).run();
  }
  return job.round ? BodyKernel<true, false>(job).run() : BodyKernel<false, false>(job).run();
}

Losses<double> load_spheres(const ContactJob& job) {
  if (job.rolling != nullptr)
    return job.hertz ? SphereKernel<true, true>(job).run() : SphereKernel<false, true>(job).run();
  return job.hertz ? SphereKernel<true, false>(job).run() : SphereKernel<false, false>(job).run();
}

Losses<double> load_pairs(const ContactJob& job, const PairJob& pairs) {
  if (pairs.rolling != nullptr)
    return job.hertz ? PairKernel<true, true>(job, pairs).run() : PairKernel<false, true>(job, pairs).run();
  return job.hertz ? PairKernel<true, false>(job, pairs).run() : PairKernel<false, false>(job, pairs).run();
}

template <class Use>
auto with_kernel(const HardJob& job, const Use& use) {
  return job.lanes.rolling != nullptr ? use(HardKernel<true>(job)) : use(HardKernel<false>(job));
}

}  // namespace

extern const SolidKernels solid_kernels;
extern const Kernels kernels;
constinit const Kernels kernels{
    .name = RIPRAP_TARGET_NAME,
    .solids = &solid_kernels,
    .move_bodies = move_bodies,
    .load_spheres = load_spheres,
    .load_pairs = load_pairs,
    .prepare_hard = [](const HardJob& job) { with_kernel(job, [](auto kernel) { kernel.prepare(); }); },
    .sweep_hard = [](const HardJob& job) { return with_kernel(job, [](auto kernel) { return kernel.sweep(); }); },
    .load_hard = [](const HardJob& job) { with_kernel(job, [](auto kernel) { kernel.load_bodies(); }); },
    .advance_hard = [](const HardJob& job) { return with_kernel(job, [](auto kernel) { return kernel.advance(); }); },
};

}  // namespace riprap::RIPRAP_TARGET
