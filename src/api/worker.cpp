#include "api/worker.hpp"

#include <oneapi/tbb/task_arena.h>

#include <utility>

#include "core/parallel.hpp"
#include "run/folder.hpp"
#include "run/summary.hpp"

namespace riprap::v1 {

Worker::Worker(const Options& options)
    : threads_(options.threads > 0 ? std::min(options.threads, thread_count()) : thread_count()),
      watch_(options.watch) {
  if (options.threads < 0) throw InputError("threads cannot be negative. Give 0 for all the cores.");
  hooks.interrupt = &interrupt;
  hooks.progress = [this](const riprap::Progress& now) {
    const std::scoped_lock lock(mutex_);
    progress_ = {now.stage, now.fraction, now.time};
  };
}

void Worker::give_turn(bool to_work) {
  {
    const std::scoped_lock lock(mutex_);
    working_ = to_work;
  }
  turn_given_.notify_all();
}

void Worker::start(std::function<void()> work, const std::function<void()>& hasten) {
  working_ = true;
  thread_ = std::thread([this, work = std::move(work)] {
    try {
      // Not with_threads, whose limit would hold for the whole of the caller's process.
      tbb::task_arena(threads_).execute(work);
    } catch (...) {
      failure_ = std::current_exception();
    }
    give_turn(false);
  });
  wait(hasten);
}

void Worker::go_on(const std::function<void()>& hasten) {
  give_turn(true);
  wait(hasten);
}

void Worker::wait(const std::function<void()>& hasten) {
  using namespace std::chrono_literals;
  std::exception_ptr objection;
  std::unique_lock lock(mutex_);
  // The clock runs on between turns, so that many short ones are watched too.
  for (bool done = false; !done;) {
    done = turn_given_.wait_until(lock, last_watched_ + 100ms, [&] { return !working_; });
    const auto now = std::chrono::steady_clock::now();
    if (now < last_watched_ + 100ms) continue;
    last_watched_ = now;
    if (!watch_ || objection) continue;
    const Progress progress = progress_;
    lock.unlock();
    try {
      watch_(progress);
    } catch (...) {
      objection = std::current_exception();
      hasten();
    }
    lock.lock();
  }
  if (objection) std::rethrow_exception(objection);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Worker::end() {
  if (!thread_.joinable()) return;
  give_turn(true);
  thread_.join();
}

void Worker::pause() {
  give_turn(false);
  std::unique_lock lock(mutex_);
  turn_given_.wait(lock, [&] { return working_; });
}

FolderLock claim_folder(const Study& study, const std::filesystem::path& folder, const Options& options,
                        const Runner& runner) {
  if (options.force && options.resume) throw InputError("Give only one of `force` and `resume`.");
  try {
    return prepare_folder(study, folder, options.force, options.resume, runner.disk_bytes());
  } catch (const InputError& error) {
    std::string message = error.what();
    for (const auto& [flag, word] : {std::pair<std::string_view, std::string_view>("--force", "`force`"),
                                     {"--resume", "`resume`"},
                                     {"file and the same --set", "case"},
                                     {" with -o", ""}}) {
      if (const std::size_t at = message.rfind(flag); at != std::string::npos) message.replace(at, flag.size(), word);
    }
    throw InputError(message);
  }
}

Outcome outcome_of(const riprap::Outcome& outcome, const std::filesystem::path& folder, bool swept) {
  if (outcome.status == Status::failed && !swept) throw RunError(outcome.warnings.front());
  return {folder, std::string(status_word(outcome.status)), outcome.warnings, outcome.results};
}

}  // namespace riprap::v1
