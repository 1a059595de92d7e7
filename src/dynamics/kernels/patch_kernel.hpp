#pragma once

#include "dynamics/kernels.hpp"
#include "dynamics/kernels/lanes.hpp"
#include "dynamics/patch.hpp"

namespace riprap::RIPRAP_TARGET {

// A lane is a patch of up to Size points.
template <int Size>
[[gnu::flatten]] void share_patches(const ContactJob& job, const PatchJob& patches) {
  for (std::size_t first = 0; first < patches.count; first += float_width) {
    const PatchRow* rows = patches.rows + first / pack_size * patch_rows(Size);
    const int lane = static_cast<int>(first % pack_size);
    alignas(64) float values[Size][float_width];
    for (int point = 0; point < Size; ++point) {
      for (int i = 0; i < float_width; ++i) {
        const std::uint32_t slot = rows[point].slots[lane + i] % no_point;
        values[point][i] = job.contacts[slot / pack_size].gap[slot % pack_size];
      }
    }
    Landscape<Floats, Size> landscape;
    for (int point = 0; point < Size; ++point) landscape.overlap[point] = greater(-load(values[point]), Floats(0.0));
    landscape.share_out(
        job.hertz, [&](int i, int j) { return load(rows[ridge_row(Size, i, j)].values + lane); },
        [&](int i, int j) { return load(rows[ridge_row(Size, i, j) + 1].values + lane); },
        [&](int point, Floats share) { store(root(share), values[point]); });
    float unused = 0;
    for (int point = 0; point < Size; ++point) {
      for (int i = 0; i < float_width; ++i) {
        const std::uint32_t slot = rows[point].slots[lane + i];
        float* share = &job.points[slot % no_point / pack_size].root_share[slot % pack_size];
        *(slot == no_point ? &unused : share) = values[point][i];
      }
    }
  }
}

inline void share_patches(const ContactJob& job, const PatchJob& patches) {
  if (patches.size == 2) share_patches<2>(job, patches);
  if (patches.size == 3) share_patches<3>(job, patches);
  if (patches.size == 5) share_patches<5>(job, patches);
  if (patches.size == most_points) share_patches<most_points>(job, patches);
}

}  // namespace riprap::RIPRAP_TARGET
