#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/keys.hpp"
#include "run/case.hpp"

namespace riprap {

// Reads one run from a case without a sweep. Paths start from `folder`. Both throw InputError.
Case read_case(Value document, const std::filesystem::path& folder);
Case read_case_text(std::string_view toml, const std::filesystem::path& folder);

// Whether this is the text of some Case::resolved, unedited.
bool is_resolved_case(std::string_view text);

// Every table of the format, in the order of the reference page.
std::vector<Section> case_sections();

}  // namespace riprap
