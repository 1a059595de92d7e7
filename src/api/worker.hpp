#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <riprap/run.hpp>
#include <thread>

#include "run/folder_lock.hpp"
#include "run/run.hpp"
#include "run/study.hpp"

namespace riprap::v1 {

// Runs the engine on a thread of its own. So the caller's thread can watch and be interrupted however long a step
// takes, and the engine can stand still in the middle of a run. The two take turns, and never touch a world at once.
class Worker {
 public:
  explicit Worker(const Options& options);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { end(); }

  // For the caller. `start` and `go_on` return when the work pauses or ends, and throw what it has thrown. If the watch
  // throws, they call `hasten`, wait all the same, and then throw that.
  void start(std::function<void()> work, const std::function<void()>& hasten);
  void go_on(const std::function<void()>& hasten);
  // Lets the work run to its end, unwatched.
  void end();

  // For the work.
  void pause();

  std::atomic<bool> interrupt = false;
  RunHooks hooks;

 private:
  void give_turn(bool to_work);
  void wait(const std::function<void()>& hasten);

  int threads_;
  std::function<void(const Progress&)> watch_;
  std::thread thread_;
  std::mutex mutex_;
  std::condition_variable turn_given_;
  bool working_ = false;
  std::chrono::steady_clock::time_point last_watched_ = std::chrono::steady_clock::now();
  Progress progress_;
  std::exception_ptr failure_;
};

// Makes the folder as `riprap run` does, but its messages name the options as the library has them.
[[nodiscard]] FolderLock claim_folder(const Study& study, const std::filesystem::path& folder, const Options& options,
                                      const Runner& runner);

// Throws RunError for a run that has failed, unless it is one of a sweep.
Outcome outcome_of(const riprap::Outcome& outcome, const std::filesystem::path& folder, bool swept);

}  // namespace riprap::v1
