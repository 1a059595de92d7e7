#pragma once

#include <string>
#include <vector>

namespace riprap {

// `riprap shape`: prints what each mesh is, and its defects. Returns the exit status: 2 if any file cannot be read,
// which does not hide the others.
int shape_command(const std::vector<std::string>& files, double metres_per_unit, bool json);

}  // namespace riprap
