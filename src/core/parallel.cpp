#include "core/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace riprap {

void with_threads(int threads, const std::function<void()>& work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(threads));
  tbb::task_arena(threads).execute(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

namespace {

template <class Partitioner>
void share_out(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count < 2 || thread_count() == 1) {
    for (std::size_t i = 0; i < count; ++i) body(i);
  } else {
    tbb::parallel_for(std::size_t{0}, count, body, Partitioner());
  }
}

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  share_out<tbb::auto_partitioner>(count, body);
}

void parallel_for_pinned(std::size_t count, const std::function<void(std::size_t)>& body) {
  share_out<tbb::static_partitioner>(count, body);
}

}  // namespace riprap
