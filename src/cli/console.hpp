#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

#include "run/run.hpp"

namespace riprap {

// Standard error, where messages must not run into the progress line. Any thread may write.
class Console {
 public:
  explicit Console(bool quiet);

  void show(const Progress& progress);
  void tell(std::string_view line);  // unless quiet
  void warn(std::string_view line);  // always

 private:
  std::mutex mutex_;
  bool quiet_;
  bool terminal_;
  bool line_open_ = false;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

// Three digits and an SI prefix: "1.25 MPa".
std::string with_prefix(double value, std::string_view unit);

// "42 s", "3 min 05 s", "2 h 10 min".
std::string clock_text(double seconds);

}  // namespace riprap
