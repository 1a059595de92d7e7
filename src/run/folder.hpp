#pragma once

#include <filesystem>

#include "run/folder_lock.hpp"
#include "run/study.hpp"

namespace riprap {

// Makes the folder for a study's results. An earlier result there is removed only with `force`, and only the files
// that riprap wrote. Throws InputError, having changed nothing, if anything else is in the way. With `resume` the
// earlier result stays, and must be of the same study. A new result must have room for `bytes`.
FolderLock prepare_folder(const Study& study, const std::filesystem::path& folder, bool force, bool resume = false,
                          double bytes = 0);

}  // namespace riprap
