#pragma once

#include "collision/manifold.hpp"

namespace riprap {

struct SolidView;

struct SolidJob {
  const SolidView& first;
  const SolidView& second;
  const Relative& relative;
};

#ifdef RIPRAP_DEVICE

struct SolidKernels {
  static RIPRAP_OUTLINE Manifold search(const SolidJob& job, const Manifold& earlier, const Effort& effort);
  static RIPRAP_OUTLINE Manifold follow(const SolidJob& job, const Manifold& earlier, const Effort& effort);
  static RIPRAP_OUTLINE double ridge(const SolidJob& job, const ContactPoint& one, const ContactPoint& other);
};

RIPRAP_INLINE SolidKernels plain_solid_kernels() { return {}; }

#else

// The narrow phase of two distance fields, for one instruction set.
struct SolidKernels {
  Manifold (*search)(const SolidJob&, const Manifold& earlier, const Effort&);
  Manifold (*follow)(const SolidJob&, const Manifold& earlier, const Effort&);
  double (*ridge)(const SolidJob&, const ContactPoint&, const ContactPoint&);
};

namespace scalar {
extern const SolidKernels solid_kernels;
}

inline SolidKernels plain_solid_kernels() { return scalar::solid_kernels; }

#endif

}  // namespace riprap
