#include "core/limits.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>

#include "core/error.hpp"

namespace riprap::limits {
namespace {

// Containers and batch systems set these, on the process's own group or on one above it.
double group_memory() {
  double least = HUGE_VAL;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path top = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (auto group = std::filesystem::path(line.substr(line.rfind(':') + 1)).relative_path();;
         group = group.parent_path()) {
      if (double bytes = 0; std::ifstream(top / group / (unified ? "memory.max" : "memory.limit_in_bytes")) >> bytes)
        least = std::min(least, bytes);
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace

double memory_bytes() {
  static const double machine = std::min(
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE)), group_memory());
  double least = machine;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) least = std::min(least, static_cast<double>(limit.rlim_cur));
  }
  return least;
}

void require_memory(double bytes, std::string_view what, std::string_view remedy) {
  if (bytes <= memory_bytes()) return;
  throw InputError(fmt::format("{} would need about {:.3g} GB, and this machine has {:.3g} GB. {}", what, bytes / 1e9,
                               memory_bytes() / 1e9, remedy));
}

}  // namespace riprap::limits
