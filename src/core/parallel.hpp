#pragma once

#include <cstddef>
#include <functional>

namespace riprap {

// Runs `work` with this many threads at its disposal.
void with_threads(int threads, const std::function<void()>& work);

// The threads at the caller's disposal.
int thread_count();

// Calls body(0) to body(count - 1), in any order. The caller cuts the work, so results never depend on the threads.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

// The same for brief work that recurs: each index goes to the thread that had it last time, and still has it in cache.
void parallel_for_pinned(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace riprap
