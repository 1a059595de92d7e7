#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace riprap::testing {

// Each gives some bytes to one of the project's parsers, which may refuse them with an InputError or a RunError, and
// must do nothing else.
using FuzzTarget = std::function<void(std::string_view)>;
const std::map<std::string, FuzzTarget>& fuzz_targets();

void feed(const std::string& target, std::string_view bytes);

}  // namespace riprap::testing
