#pragma once

// The narrow phase is compiled once for the CPU, and once more into a device's module, where shapes are flat records.

#ifdef RIPRAP_DEVICE
#include "geometry/flat_shape.hpp"

namespace riprap {
using Shape = FlatShape;
}
#else
#include "geometry/shape.hpp"
#include "geometry/smooth_surface.hpp"
#endif
