#pragma once

// Marks a function that is shared by the CPU and the GPU. It is always inlined, so that a copy compiled for one
// instruction set can never be linked into code for another.
#ifdef __CUDACC__
#define RIPRAP_INLINE __host__ __device__ __forceinline__
#define RIPRAP_PORTABLE __host__ __device__ inline
#else
#define RIPRAP_INLINE __attribute__((always_inline)) inline
// The same for a larger function that the vector kernels do not call.
#define RIPRAP_PORTABLE inline
#endif

// Before a short loop whose count a vector kernel knows at compile time.
#ifdef RIPRAP_WIDTH
#define RIPRAP_UNROLL _Pragma("GCC unroll 8")
#else
#define RIPRAP_UNROLL
#endif
