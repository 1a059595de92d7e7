#pragma once

#include <filesystem>
#include <vector>

#include "core/keys.hpp"

namespace riprap {

// The files that an entry's text names, as a path or a pattern from the case's folder. It fails if there is none.
std::vector<std::filesystem::path> files_named_by(const Entry& entry);

}  // namespace riprap
