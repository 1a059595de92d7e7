#include "device/algorithms.hpp"

#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#ifdef __CUDACC__
#include <thrust/system/cuda/execution_policy.h>
#else
#include <thrust/system/tbb/execution_policy.h>
#endif

namespace riprap::device {
namespace {

// Thrust's own allocations would stop every stream of the GPU.
struct Pooled {
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) { return static_cast<char*>(device::allocate(bytes > 0 ? bytes : 1)); }
  void deallocate(char* address, std::size_t /*bytes*/) { release(address); }
};

template <class Call>
auto with_policy(const Call& call) {
#ifdef __CUDACC__
  Pooled pooled;
  return call(thrust::cuda::par_nosync(pooled).on(cudaStreamPerThread));
#else
  return call(thrust::tbb::par);
#endif
}

template <class Key>
void sort_pairs(Buffer<Key>& keys, Buffer<Index>& values) {
  if (keys.size() < 2) return;
  with_policy(
      [&](auto policy) { thrust::stable_sort_by_key(policy, keys.data(), keys.data() + keys.size(), values.data()); });
}

}  // namespace

Index scan(Buffer<Index>& counts) {
  with_policy([&](auto policy) {
    thrust::exclusive_scan(policy, counts.data(), counts.data() + counts.size(), counts.data(), Index{0});
  });
  return counts.at(counts.size() - 1);
}

void sort_and_drop_repeats(Buffer<std::uint64_t>& keys) {
  if (keys.size() < 2) return;
  keys.resize(with_policy([&](auto policy) {
    thrust::sort(policy, keys.data(), keys.data() + keys.size());
    return thrust::unique(policy, keys.data(), keys.data() + keys.size()) - keys.data();
  }));
}

void sort_by_key(Buffer<std::uint8_t>& keys, Buffer<Index>& values) { sort_pairs(keys, values); }
void sort_by_key(Buffer<Index>& keys, Buffer<Index>& values) { sort_pairs(keys, values); }
void sort_by_key(Buffer<std::uint64_t>& keys, Buffer<Index>& values) { sort_pairs(keys, values); }

Buffer<Index> chosen(const Runs& runs) {
  Buffer<Index> result(runs.total);
  const Items<Index> numbers = result.items();
  const Items<Index> starts = runs.starts.items();
  for_each(runs.starts.size() - 1, [=] RIPRAP_KERNEL(Index run) {
    if (starts[run + 1] > starts[run]) numbers[starts[run]] = run;
  });
  return result;
}

}  // namespace riprap::device
