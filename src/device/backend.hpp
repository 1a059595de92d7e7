#pragma once

// All that differs between a GPU and the host's stand-in for one. The rest of this folder is the same source for both.
// Work is queued in the calling thread's own stream, in order, and only a download waits for it.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/portable.hpp"

// Marks what only a kernel may call, so that nvcc refuses any access to device memory from the host.
#ifdef __CUDACC__
#include <cub/block/block_reduce.cuh>
#define RIPRAP_KERNEL __device__
#else
#define RIPRAP_KERNEL
#endif

namespace riprap::device {

using Index = std::uint32_t;

struct Range {
  Index begin;
  Index end;
};

// Gives the device's name, or throws InputError if there is none that can run this build.
std::string start();
double free_bytes();

// These throw RunError.
void* allocate(std::size_t bytes);
void release(void* address) noexcept;
void upload(void* to, const void* from, std::size_t bytes);
void download(void* to, const void* from, std::size_t bytes);
void duplicate(void* to, const void* from, std::size_t bytes);
void wait();
void wait_quietly() noexcept;

inline constexpr Index block_threads = 128;

#ifdef __CUDACC__

// Of those that look at shapes. Each needs memory for its lists.
inline constexpr Index most_workers = 32768;

void check_launch();

template <class Body>
__global__ void __launch_bounds__(block_threads) each_kernel(Index count, Body body) {
  const Index index = blockIdx.x * block_threads + threadIdx.x;
  if (index < count) body(index);
}

// Calls body(index) for each, in no order.
template <class Body>
void for_each(Index count, const Body& body) {
  if (count == 0) return;
  each_kernel<<<(count + block_threads - 1) / block_threads, block_threads, 0, cudaStreamPerThread>>>(count, body);
  check_launch();
}

struct Add {
  template <class T>
  __device__ T operator()(T sum, const T& other) const {
    sum += other;
    return sum;
  }
};

template <class T, class Bounds, class Term, class Put>
__global__ void __launch_bounds__(block_threads) fold_kernel(Bounds bounds, Term term, Put put) {
  using Reduce = cub::BlockReduce<T, block_threads>;
  __shared__ typename Reduce::TempStorage storage;
  const Range range = bounds(blockIdx.x);
  T sum{};
  for (Index index = range.begin + threadIdx.x; index < range.end; index += block_threads)
    sum += term(blockIdx.x, index);
  sum = Reduce(storage).Reduce(sum, Add{});
  if (threadIdx.x == 0) put(blockIdx.x, sum);
}

// For each group: put(group, the sum of term(group, index) over bounds(group)). The terms are worked out in no order,
// but are always added in the same one.
template <class T, class Bounds, class Term, class Put>
void fold(Index groups, const Bounds& bounds, const Term& term, const Put& put) {
  if (groups == 0) return;
  fold_kernel<T><<<groups, block_threads, 0, cudaStreamPerThread>>>(bounds, term, put);
  check_launch();
}

// Adds to a counter, and returns what it was. No result may depend on the order of the claims.
__device__ inline std::uint64_t claim(std::uint64_t& counter, std::uint64_t amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(&counter), static_cast<unsigned long long>(amount));
}

__device__ inline void check_index(std::size_t /*index*/, std::size_t /*size*/) {}

#else

inline constexpr Index most_workers = 16;

// With RIPRAP_BACKWARDS set, each loop runs from its end. A kernel whose threads depend on each other then gives itself
// away.
bool backwards();
void in_chunks(Index count, Index chunk, const std::function<void(Range)>& work);
[[noreturn]] void out_of_bounds(std::size_t index, std::size_t size);

template <class Body>
void for_range(Range range, const Body& body) {
  const bool reverse = backwards();
  for (Index turn = range.begin; turn < range.end; ++turn) body(reverse ? range.end - 1 - (turn - range.begin) : turn);
}

template <class Body>
void for_each(Index count, const Body& body) {
  in_chunks(count, count <= most_workers ? 1 : 2 * block_threads, [&](Range range) { for_range(range, body); });
}

template <class T, class Bounds, class Term, class Put>
void fold(Index groups, const Bounds& bounds, const Term& term, const Put& put) {
  in_chunks(groups, 2, [&](Range some) {
    std::vector<T> terms;
    for_range(some, [&](Index group) {
      const Range range = bounds(group);
      terms.resize(range.end - range.begin);
      for_range(range, [&](Index index) { terms[index - range.begin] = term(group, index); });
      T sum{};
      for (const T& one : terms) sum += one;
      put(group, sum);
    });
  });
}

inline std::uint64_t claim(std::uint64_t& counter, std::uint64_t amount) {
  return __atomic_fetch_add(&counter, amount, __ATOMIC_RELAXED);
}

inline void check_index(std::size_t index, std::size_t size) {
  if (index >= size) out_of_bounds(index, size);
}

#endif

}  // namespace riprap::device
