// Compiled once for each instruction set, with RIPRAP_TARGET as its name.

#include "dynamics/kernels/body_kernel.hpp"
#include "dynamics/kernels/contact_kernel.hpp"
#include "dynamics/kernels/hard_kernel.hpp"
#include "dynamics/kernels/patch_kernel.hpp"

namespace riprap::RIPRAP_TARGET {

extern const Kernels kernels;
constinit const Kernels kernels{
    .name = RIPRAP_TARGET_NAME,
    .move_bodies = move_bodies,
    .load_spheres =
        [](const ContactJob& job) { return with_kernel(job, [](auto kernel) { return kernel.load_spheres(); }); },
    .move_points = [](const ContactJob& job) { with_kernel(job, [](auto kernel) { kernel.move_points(); }); },
    .share_patches = share_patches,
    .load_points =
        [](const ContactJob& job) { return with_kernel(job, [](auto kernel) { return kernel.load_points(); }); },
    .prepare_hard = [](const HardJob& job) { with_kernel(job, [](auto kernel) { kernel.prepare(); }); },
    .sweep_hard = [](const HardJob& job) { return with_kernel(job, [](auto kernel) { return kernel.sweep(); }); },
    .load_hard = [](const HardJob& job) { with_kernel(job, [](auto kernel) { kernel.load_bodies(); }); },
    .advance_hard = [](const HardJob& job) { return with_kernel(job, [](auto kernel) { return kernel.advance(); }); },
};

}  // namespace riprap::RIPRAP_TARGET
