#pragma once

#include <cstddef>
#include <string_view>

// Past these, input is refused before anything is allocated for it. docs/limits.md lists them for users.

namespace riprap::limits {

inline constexpr double grains = 1e9;
inline constexpr double triangles = 5e7;  // of one mesh
inline constexpr double cells = 5e8;      // of one Eulerian body, whose nodes have numbers of 31 bits
inline constexpr double runs = 1e4;       // of a sweep
inline constexpr double frames = 1e6;
inline constexpr double rows = 1e8;  // of a history
inline constexpr double steps = 1e14;
// Of any quantity in SI, and its inverse of one that cannot be zero. Products of a few then stay finite.
inline constexpr double magnitude = 1e30;
inline constexpr double case_bytes = 1e8;
inline constexpr double file_bytes = 4e9;   // of any other input
inline constexpr std::size_t nesting = 32;  // of a case's tables and lists

// What this process may use: the machine's, or less under a control group or `ulimit`.
double memory_bytes();

// Throws InputError, as in "<what> would need about 3 GB, and this machine has 2 GB. <remedy>".
void require_memory(double bytes, std::string_view what, std::string_view remedy);

}  // namespace riprap::limits
