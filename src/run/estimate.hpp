#pragma once

#include "run/run.hpp"
#include "run/setup.hpp"

namespace riprap {

// About what their distance fields take.
double field_bytes(std::span<const SharedShape> shapes);

// What a run would take, without running it. Throws InputError if the machine's memory cannot hold it.
Estimate estimate(const Case& spec, Setup setup);

}  // namespace riprap
