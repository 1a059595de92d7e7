// The host stands in for a GPU, so that the pipeline can be tested without one. It is strict where a GPU would be
// unpredictable: new memory is rubbish, indices are checked, and copies must go the way that they say.

#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/system/tbb/execution_policy.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "core/error.hpp"
#include "device/backend.hpp"

namespace riprap::device {
namespace {

// RIPRAP_DEVICE_BYTES gives it less memory.
double capacity() {
  const char* given = std::getenv("RIPRAP_DEVICE_BYTES");
  return given != nullptr ? std::strtod(given, nullptr) : 16e9;
}

struct Memory {
  std::mutex mutex;
  std::map<const char*, std::size_t> blocks;
  double used = 0;
};

Memory& memory() {
  static Memory all;
  return all;
}

void expect(const void* address, std::size_t bytes, bool on_device) {
  const std::scoped_lock lock(memory().mutex);
  const auto* first = static_cast<const char*>(address);
  const auto block = std::make_reverse_iterator(memory().blocks.upper_bound(first));
  const bool inside = block != memory().blocks.rend() && first + bytes <= block->first + block->second;
  if (inside != on_device) throw RunError("A copy to or from the device has a wrong address.");
}

void copy(void* to, bool to_device, const void* from, bool from_device, std::size_t bytes) {
  if (bytes == 0) return;
  expect(to, bytes, to_device);
  expect(from, bytes, from_device);
  std::memcpy(to, from, bytes);
}

}  // namespace

std::string start() { return "the host's stand-in for a GPU"; }

double free_bytes() {
  const std::scoped_lock lock(memory().mutex);
  return capacity() - memory().used;
}

void* allocate(std::size_t bytes) {
  constexpr std::size_t alignment = 256;
  const bool fits = static_cast<double>(bytes) <= free_bytes();
  void* block = fits ? std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment) : nullptr;
  if (block == nullptr) throw RunError("The GPU ran out of memory.");
  std::memset(block, 0xff, bytes);
  const std::scoped_lock lock(memory().mutex);
  memory().blocks[static_cast<const char*>(block)] = bytes;
  memory().used += static_cast<double>(bytes);
  return block;
}

void release(void* address) noexcept {
  const std::scoped_lock lock(memory().mutex);
  memory().used -= static_cast<double>(memory().blocks.extract(static_cast<const char*>(address)).mapped());
  std::free(address);
}

void upload(void* to, const void* from, std::size_t bytes) { copy(to, true, from, false, bytes); }
void download(void* to, const void* from, std::size_t bytes) { copy(to, false, from, true, bytes); }
void duplicate(void* to, const void* from, std::size_t bytes) { copy(to, true, from, true, bytes); }
void wait() {}
void wait_quietly() noexcept {}

bool backwards() {
  static const bool wanted = std::getenv("RIPRAP_BACKWARDS") != nullptr;
  return wanted;
}

void in_chunks(Index count, Index chunk, const std::function<void(Range)>& work) {
  const Index chunks = (count + chunk - 1) / chunk;
  const auto one = [&](Index turn) {
    const Index begin = (backwards() ? chunks - 1 - turn : turn) * chunk;
    work({begin, std::min(begin + chunk, count)});
  };
  if (chunks == 1) one(0);
  if (chunks > 1) thrust::for_each_n(thrust::tbb::par, thrust::counting_iterator<Index>(0), chunks, one);
}

void out_of_bounds(std::size_t index, std::size_t size) {
  static_cast<void>(std::fprintf(stderr, "A kernel has reached item %zu of %zu.\n", index, size));
  std::abort();
}

}  // namespace riprap::device
