#pragma once

#include "core/keys.hpp"

namespace riprap {

// Throws InputError if the case uses a part of the format that this version cannot run.
void refuse_unavailable(const Entry& root);

}  // namespace riprap
