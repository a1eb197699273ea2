#pragma once

#include <brushfire/frontier/gpu/block_queue.cuh>
#include <brushfire/frontier/queue.hpp>

#include <cstdint>

namespace brushfire {

namespace detail::gpu {

/// A user's block may have any shape, and its lanes may name different queues in one call.
struct AnyCallers {
  __device__ static unsigned thread() { return thread_in_any_block(); }
  __device__ static unsigned threads() { return threads_in_any_block(); }
  __device__ static unsigned lanes_appending_to(const void* queue) {
    return __match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(queue));
  }
};

}  // namespace detail::gpu

/// A block's own end of a queue; declare it `__shared__`. A flush moves its items to the global queue with
/// one atomic add. Items that find it full go straight there, so `Capacity` decides only the speed.
template <class T, unsigned Capacity>
class BlockQueue {
  static_assert(Capacity > 0);

 public:
  /// Called by the whole block before the first append.
  __device__ void start() { queue_.start(); }

  /// Any threads may call: in divergent code, and up to 2^32 times for the block between flushes.
  __device__ void append(const T& item, const Queue<T>& global) {
    queue_.append(item, global, detail::gpu::PlaceOnly{});
  }

  /// Called by the whole block after the last append. More appends and flushes may follow.
  __device__ void flush(const Queue<T>& global) {
    queue_.flush(global, detail::gpu::PlaceOnly{});
    __syncthreads();  // the items have left, so their slots are free
  }

 private:
  detail::gpu::BlockQueue<T, Capacity, detail::gpu::AnyCallers> queue_;
};

}  // namespace brushfire
