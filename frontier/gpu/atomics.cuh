#pragma once

#include <brushfire/frontier/bitmap.hpp>

#include <cuda_runtime.h>

#include <cstdint>

// Relaxed, device-scope atomics on the fixed-width types, which CUDA's own overloads do not all name.
// A call whose result is unused does not wait for memory.
namespace brushfire::detail::gpu {

__device__ inline std::uint64_t fetch_add(std::uint64_t* cell, std::uint64_t amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(cell), amount);
}

__device__ inline std::uint32_t fetch_add(std::uint32_t* cell, std::uint32_t amount) {
  return atomicAdd(cell, amount);
}

__device__ inline std::uint64_t fetch_min(std::uint64_t* cell, std::uint64_t value) {
  return atomicMin(reinterpret_cast<unsigned long long*>(cell), value);
}

__device__ inline std::uint32_t fetch_min(std::uint32_t* cell, std::uint32_t value) {
  return atomicMin(cell, value);
}

/// Adds `item` to the bitmap, and returns its word as it was.
__device__ inline Word fetch_insert(Word* bitmap, std::uint64_t item) {
  return atomicOr(bitmap + item / kWordBits, bit_of(item));
}

/// A cached load of a cell that other threads may be changing. It may miss changes since the last barrier.
template <class T>
__device__ T peek(const T* cell) {
  return __ldca(cell);
}

/// Starts to bring the line of `address` near, without waiting for it.
__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

}  // namespace brushfire::detail::gpu
