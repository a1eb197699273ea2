#pragma once

#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/gpu/device_arena.cuh>

#include <cuda_runtime.h>

#include <cstddef>

namespace brushfire {

/// The first argument of a primitive that is to run on the GPU. It names the stream, and holds the working
/// memory, which grows to the largest call and is then reused. One thread uses it at a time.
class GpuScratch {
 public:
  /// `stream` belongs to the current device, and outlives the scratch.
  explicit GpuScratch(cudaStream_t stream) : arena_(stream) {}

  [[nodiscard]] cudaStream_t stream() const { return arena_.stream(); }
  [[nodiscard]] std::size_t bytes() const { return arena_.bytes(); }

  /// Waits for the stream. Throws InputError if a `multisplit_async` has met a bucket out of range.
  void wait() { arena_.wait(); }

  [[nodiscard]] detail::gpu::DeviceArena& detail() { return arena_; }

 private:
  detail::gpu::DeviceArena arena_;
};

}  // namespace brushfire
