#include <cuda_runtime.h>

#include <cstdint>

#include "core/error.hpp"
#include "device/backend.hpp"

namespace riprap::device {
namespace {

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // so that the next run of a sweep does not inherit it
  if (error == cudaErrorMemoryAllocation)
    throw RunError("The GPU ran out of memory. Use fewer grains, or in a sweep fewer --threads.");
  throw RunError(std::string("The GPU failed: ") + cudaGetErrorString(error) + ".");
}

void require(cudaError_t error, const std::string& what) {
  if (error != cudaSuccess) throw InputError(what + " (" + cudaGetErrorString(error) + ").");
}

bool reads_host_memory = false;  // in place, and not through a staging copy

__global__ void probe() {}

}  // namespace

std::string start() {
  int count = 0;
  require(cudaGetDeviceCount(&count),
          "--device cuda finds no NVIDIA GPU with a driver for CUDA " + std::to_string(CUDART_VERSION / 1000));
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, 0), "The GPU cannot be opened");
  const std::string name = properties.name;
  reads_host_memory = properties.pageableMemoryAccessUsesHostPageTables != 0;
  probe<<<1, 1, 0, cudaStreamPerThread>>>();
  require(cudaGetLastError(), "This build cannot run on " + name + ". Try `make cuda CUDA_ARCHITECTURES=" +
                                  std::to_string(10 * properties.major + properties.minor) + "`");
  // Arrays come and go at every inspection, so their memory is kept.
  cudaMemPool_t pool = nullptr;
  require(cudaDeviceGetDefaultMemPool(&pool, 0), name + " has no pool of memory");
  std::uint64_t kept = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
  wait();
  return name;
}

double free_bytes() {
  std::size_t free = 0;
  std::size_t all = 0;
  check(cudaMemGetInfo(&free, &all));
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  // The driver sets a stack aside for every thread that the GPU can hold. That of the refreshes is the largest.
  const double stacks = 24e3 * properties.multiProcessorCount * properties.maxThreadsPerMultiProcessor;
  return static_cast<double>(free) > stacks ? static_cast<double>(free) - stacks : 0;
}

void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocAsync(&memory, bytes, cudaStreamPerThread));
  return memory;
}

void release(void* address) noexcept { cudaFreeAsync(address, cudaStreamPerThread); }

// The host's memory has been read when this returns.
void upload(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, cudaStreamPerThread));
  if (reads_host_memory) wait();
}

void download(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, cudaStreamPerThread));
  wait();
}

void duplicate(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, cudaStreamPerThread));
}

void wait_quietly() noexcept { cudaStreamSynchronize(cudaStreamPerThread); }
void wait() { check(cudaStreamSynchronize(cudaStreamPerThread)); }

void check_launch() { check(cudaGetLastError()); }

}  // namespace riprap::device
