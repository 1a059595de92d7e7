#pragma once

#include <string>

namespace riprap {

// Empty if it is not set.
std::string environment_variable(const char* name);

// Loads an optional part of the program for good, from the path in `variable` or else from beside the program.
// Returns the address of its `symbol`, or null with the reason in `fault`.
void* open_module(const char* variable, const char* file, const char* symbol, bool shares_symbols, std::string& fault);

}  // namespace riprap
