#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace riprap {

// The program riprap-NAME, beside this one or on the PATH.
std::optional<std::filesystem::path> find_companion(const std::string& name);

// Runs it with its standard output discarded, and gives whether it succeeded.
bool call_companion(const std::filesystem::path& program, std::vector<std::string> arguments);

// Hands this process over to it. Throws RunError if it cannot start.
[[noreturn]] void become_companion(const std::filesystem::path& program, std::vector<std::string> arguments);

}  // namespace riprap
