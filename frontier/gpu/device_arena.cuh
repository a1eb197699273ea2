#pragma once

#include <brushfire/frontier/detail/arena.hpp>
#include <brushfire/frontier/detail/arguments.hpp>
#include <brushfire/frontier/detail/split.hpp>
#include <brushfire/frontier/gpu/runtime.cuh>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace brushfire::detail::gpu {

/// An arena in device memory, for the work of one stream.
class DeviceArena final : public Arena {
 public:
  explicit DeviceArena(cudaStream_t stream) : stream_(stream) {}

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  /// Where a kernel leaves word of a bucket out of range, for the next `wait`.
  BadBucket* bad_bucket();

  void wait();

  /// Waits for the stream, and brings `count` results to the host.
  void read(std::uint64_t* to, const std::uint64_t* from, std::size_t count);

  /// Runs `produce(cell)`, which queues work that leaves a count in the cell, and waits for that count.
  template <class Produce>
  std::uint64_t read_count(Produce produce) {
    auto* cell = reserve<std::uint64_t>(kResult, 1);
    produce(cell);
    std::uint64_t count = 0;
    read(&count, cell, 1);
    return count;
  }

 private:
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t size) const override;

  cudaStream_t stream_;
  std::shared_ptr<void> bad_bucket_;
  bool split_since_wait_ = false;
};

/// As `check_apart`, and refuses an array that the GPU cannot reach: a kernel's fault would end all use of
/// the GPU by the process.
void check_arrays(const char* call, Arguments arrays);

}  // namespace brushfire::detail::gpu
