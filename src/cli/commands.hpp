#pragma once

#include <string>
#include <vector>

namespace riprap {

namespace exit_status {
inline constexpr int finished = 0;
inline constexpr int failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int interrupted = 130;
}  // namespace exit_status

struct CaseOptions {
  std::string file;
  std::vector<std::string> settings;
  std::string device = "cpu";
  bool json = false;  // for `check`
};

struct RunOptions {
  std::string folder;  // empty for the default
  bool force = false;
  bool resume = false;
  bool quiet = false;
  bool no_report = false;
  std::string cluster;         // the address of a Dask scheduler, or empty
  bool threads_given = false;  // a worker gives a run one thread unless they are
};

// Each gives the exit status, or throws InputError before anything is written.
int run_command(const CaseOptions& input, const RunOptions& options);
int check_command(const CaseOptions& input);
int new_command(const std::string& name);

}  // namespace riprap
