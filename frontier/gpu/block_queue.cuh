#pragma once

#include <brushfire/frontier/gpu/atomics.cuh>
#include <brushfire/frontier/gpu/warp.cuh>
#include <brushfire/frontier/queue.hpp>

#include <cstdint>

namespace brushfire::detail::gpu {

/// A block's own end of a queue, in shared memory. A flush takes one global atomic add. Items that find it
/// full go straight to the global queue, with one atomic add for each warp.
///
/// `on_place(item)` is called once for each item as it reaches the global queue. In a flush the items lie
/// densely over the threads, so that is the cheap place for work on each.
template <class T, unsigned Capacity>
class BlockQueue {
 public:
  /// Called by the whole block before the first append.
  __device__ void start() {
    if (threadIdx.x == 0) size_ = 0;
    __syncthreads();
  }

  /// Any threads may call, any number of times.
  template <class OnPlace>
  __device__ void append(const T& item, const Queue<T>& global, OnPlace&& on_place) {
    const unsigned slot = atomicAdd(&size_, 1U);
    if (slot < Capacity) {
      items_[slot] = item;
      return;
    }
    const unsigned callers = __activemask();
    std::uint64_t first = 0;
    if (rank_in(callers) == 0) first = fetch_add(global.size, __popc(callers));
    place(item, __shfl_sync(callers, first, __ffs(static_cast<int>(callers)) - 1) + rank_in(callers), global);
    on_place(item);
  }

  /// Called by the whole block. It leaves the queue empty; a barrier must come before the next append.
  template <class OnPlace>
  __device__ void flush(const Queue<T>& global, OnPlace&& on_place) {
    __syncthreads();  // all appends are in
    if (threadIdx.x == 0) {
      flushing_ = size_ < Capacity ? size_ : Capacity;
      size_ = 0;
      if (flushing_ != 0) first_ = fetch_add(global.size, flushing_);
    }
    __syncthreads();  // the block's range is known
    for (unsigned i = threadIdx.x; i < flushing_; i += blockDim.x) {
      place(items_[i], first_ + i, global);
      on_place(items_[i]);
    }
  }

 private:
  __device__ static void place(const T& item, std::uint64_t index, const Queue<T>& global) {
    if (index < global.capacity) global.items[index] = item;
  }

  T items_[Capacity];
  std::uint64_t first_;
  unsigned size_;
  unsigned flushing_;
};

/// For appends that need no work on each item.
struct PlaceOnly {
  template <class T>
  __device__ void operator()(const T& /*item*/) const {}
};

}  // namespace brushfire::detail::gpu
