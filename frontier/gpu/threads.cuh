#pragma once

#include <cuda_runtime.h>

#include <cstdint>

// Where a thread stands in its launch, and what its block shares. Launches have one dimension.
namespace brushfire::detail::gpu {

inline constexpr unsigned kLanes = 32;
inline constexpr unsigned kAllLanes = ~0U;

__device__ inline unsigned lane() { return threadIdx.x % kLanes; }
__device__ inline unsigned warp_in_block() { return threadIdx.x / kLanes; }
__device__ inline unsigned warps_in_block() { return blockDim.x / kLanes; }
__device__ inline unsigned thread_in_grid() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline unsigned threads_in_grid() { return gridDim.x * blockDim.x; }
__device__ inline unsigned warps_in_grid() { return threads_in_grid() / kLanes; }

// The blocks of a user's kernel may have two or three dimensions.
__device__ inline unsigned threads_in_any_block() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline unsigned thread_in_any_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/// Consecutive numbers lie in different blocks, so that a little work spreads over all multiprocessors.
__device__ inline unsigned warp_in_grid() { return warp_in_block() * gridDim.x + blockIdx.x; }

/// A clock that all multiprocessors share.
__device__ inline std::uint64_t nanoseconds() {
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

/// The launch's dynamic shared memory, as one uninitialised `T`.
template <class T>
__device__ T& block_shared() {
  extern __shared__ uint4 shared_memory[];
  return *reinterpret_cast<T*>(shared_memory);
}

}  // namespace brushfire::detail::gpu
