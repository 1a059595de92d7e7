#pragma once

#include "run/setup.hpp"

namespace riprap {

// Throws InputError if a device cannot run the case, or has no room for it. Returns the bytes that it would take there.
double check_for_device(const Case& spec, const Setup& setup, const Device& device);

}  // namespace riprap
