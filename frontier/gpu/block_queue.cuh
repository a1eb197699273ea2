#pragma once

#include <brushfire/frontier/gpu/atomics.cuh>
#include <brushfire/frontier/gpu/warp.cuh>
#include <brushfire/frontier/queue.hpp>

#include <cstdint>

namespace brushfire::detail::gpu {

/// What a queue may assume of its callers: blocks of one dimension, and one global queue at each call.
struct EngineCallers {
  __device__ static unsigned thread() { return threadIdx.x; }
  __device__ static unsigned threads() { return blockDim.x; }
  __device__ static unsigned lanes_appending_to(const void* /*queue*/) { return __activemask(); }
};

/// A block's own end of a queue, in shared memory. A flush takes one global atomic add. Items that find it
/// full go straight to the global queue, with one atomic add for each warp.
///
/// `on_place(item)` is called once for each item as it reaches the global queue. In a flush the items lie
/// densely over the threads, so that is the cheap place for work on each.
template <class T, unsigned Capacity, class Callers = EngineCallers>
class BlockQueue {
 public:
  /// Called by the whole block before the first append.
  __device__ void start() {
    if (Callers::thread() == 0) size_ = 0;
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
    const unsigned callers = Callers::lanes_appending_to(global.size);
    const unsigned rank = __popc(callers & ((1U << Callers::thread() % kLanes) - 1));
    std::uint64_t first = 0;
    if (rank == 0) first = fetch_add(global.size, __popc(callers));
    place(item, __shfl_sync(callers, first, __ffs(static_cast<int>(callers)) - 1) + rank, global);
    on_place(item);
  }

  /// Called by the whole block. It leaves the queue empty; a barrier must come before the next append.
  template <class OnPlace>
  __device__ void flush(const Queue<T>& global, OnPlace&& on_place) {
    __syncthreads();  // all appends are in
    if (Callers::thread() == 0) {
      flushing_ = size_ < Capacity ? size_ : Capacity;
      size_ = 0;
      if (flushing_ != 0) first_ = fetch_add(global.size, flushing_);
    }
    __syncthreads();  // the block's range is known
    for (unsigned i = Callers::thread(); i < flushing_; i += Callers::threads()) {
      place(items_[i], first_ + i, global);
      on_place(items_[i]);
    }
  }

 private:
  __device__ static void place(const T& item, std::uint64_t index, const Queue<T>& global) {
    if (index < global.capacity) global.items[index] = item;
  }

  Storage<T, Capacity> items_;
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
