#pragma once

#include <stdexcept>

namespace riprap {

// The user's input cannot be used: exit status 2. The message names the cause and the likely fix.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A run cannot go on: exit status 1.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace riprap
