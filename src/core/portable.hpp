#pragma once

// These mark what the CPU and the GPU share. Such code calls nothing of the standard library but its mathematics, and
// nvcc refuses it if it does.
//
//   RIPRAP_INLINE    always inlined, so that a copy for one instruction set is never linked into code for another
//   RIPRAP_PORTABLE  for a larger function that the vector kernels do not call
//   RIPRAP_OUTLINE   for one that is defined in a source file
#ifdef __CUDACC__
#define RIPRAP_INLINE __host__ __device__ __forceinline__
#define RIPRAP_PORTABLE __host__ __device__ inline
#define RIPRAP_OUTLINE __host__ __device__ __noinline__
#else
#define RIPRAP_INLINE __attribute__((always_inline)) inline
#define RIPRAP_PORTABLE inline
#define RIPRAP_OUTLINE
#endif

// Before a short loop whose count a kernel knows at compile time.
#ifdef RIPRAP_WIDTH
#define RIPRAP_UNROLL _Pragma("GCC unroll 8")
#else
#define RIPRAP_UNROLL
#endif
