#pragma once

#include <brushfire/engine/batch/table.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/frontier/gpu/runtime.cuh>

#include <cstdint>
#include <memory>

namespace brushfire::detail::batch {

/// Device memory that grows, and drops its contents when it does.
class DeviceBuffer {
 public:
  explicit DeviceBuffer(const gpu::Stream& stream) : stream_(stream) {}

  template <class T>
  T* reserve(std::uint64_t count) {
    return static_cast<T*>(reserve_bytes(count * sizeof(T)));
  }

  /// The same, with every byte set to `byte`.
  template <class T>
  T* filled(std::uint64_t count, int byte) {
    T* items = reserve<T>(count);
    gpu::check(cudaMemsetAsync(items, byte, count * sizeof(T), stream_), "clearing memory");
    return items;
  }

  template <class T>
  const T* upload(const T* items, std::uint64_t count) {
    if (items == nullptr) return nullptr;
    T* copy = reserve<T>(count);
    stream_.copy(copy, items, count * sizeof(T));
    return copy;
  }

 private:
  void* reserve_bytes(std::uint64_t bytes);

  const gpu::Stream& stream_;
  std::shared_ptr<void> memory_;
  std::uint64_t bytes_ = 0;
};

/// A table's sources and targets on the GPU, and the way back for its rows. Its card is the current one
/// while it lives.
class DeviceTable {
 public:
  DeviceTable(const Workspace& workspace, Table& table);

  [[nodiscard]] const gpu::Stream& stream() const { return stream_; }
  [[nodiscard]] const Vertex* sources() const { return sources_; }
  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] unsigned multiprocessors() const { return multiprocessors_; }
  /// The device memory that searches may take.
  [[nodiscard]] std::uint64_t budget() const { return budget_; }

  /// Hands over the next `rows` rows, from keys in device memory.
  void deliver(std::size_t rows, const void* keys, KeyType type);

 private:
  gpu::DeviceScope scope_;
  Table& table_;
  const gpu::Stream& stream_;
  DeviceBuffer source_memory_, target_memory_, start_memory_;
  const Vertex* sources_;
  Columns columns_;
  unsigned multiprocessors_ = 0;
  std::uint64_t budget_ = 0;
  bool stays_on_device_ = false;
  std::shared_ptr<void> pinned_;
  std::uint64_t pinned_bytes_ = 0;
};

}  // namespace brushfire::detail::batch
