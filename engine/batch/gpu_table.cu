#include <brushfire/engine/batch/gpu_table.cuh>
#include <brushfire/engine/gpu/workspace.cuh>

#include <algorithm>

namespace brushfire::detail::batch {
namespace {

using gpu::thread_in_grid;
using gpu::threads_in_grid;

template <class Distance>
__global__ void convert_keys(const void* keys, KeyType type, std::uint64_t count, void* to) {
  for (std::uint64_t i = thread_in_grid(); i < count; i += threads_in_grid()) {
    static_cast<Distance*>(to)[i] = distance_at<Distance>(keys, type, i);
  }
}

}  // namespace

void* DeviceBuffer::reserve_bytes(std::uint64_t bytes) {
  if (bytes > bytes_ || memory_ == nullptr) {
    memory_ = nullptr;
    memory_ = gpu::allocate_device(bytes, stream_);
    bytes_ = bytes;
  }
  return memory_.get();
}

DeviceTable::DeviceTable(const Workspace& workspace, Table& table)
    : scope_(workspace.prepared().device_number),
      table_(table),
      stream_(static_cast<const gpu::DeviceWorkspace&>(workspace).stream()),
      source_memory_(stream_),
      target_memory_(stream_),
      start_memory_(stream_),
      sources_(source_memory_.upload(table.sources.data(), table.sources.size())),
      columns_(table.columns) {
  const std::size_t rows = table.sources.size();
  columns_.targets = target_memory_.upload(
      columns_.targets, columns_.starts != nullptr ? columns_.start(rows) : columns_.width);
  columns_.starts = start_memory_.upload(columns_.starts, rows + 1);

  int multiprocessors = 0;
  gpu::check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount,
                                    workspace.prepared().device_number),
             "describing itself");
  multiprocessors_ = static_cast<unsigned>(multiprocessors);
  budget_ = std::min<std::uint64_t>(gpu::free_bytes() / 2, table.tuning.most_bytes);
  stays_on_device_ = table.buffer != nullptr && workspace.reaches(table.buffer);
}

void DeviceTable::deliver(std::size_t rows, const void* keys, KeyType type) {
  table_.deliver(rows, [&](std::uint64_t offset, std::uint64_t count, void* to) {
    const void* piece = static_cast<const std::byte*>(keys) + offset * bytes_of(type);
    if (stays_on_device_) {
      gpu::launch(table_.doubles ? convert_keys<double> : convert_keys<std::int64_t>, gpu::shape_for(count),
                  stream_, piece, type, count, to);
      stream_.wait();
      return;
    }
    // Keys are often half the size of entries, so they cross the bus and the host widens them.
    const std::uint64_t bytes = count * bytes_of(type);
    if (bytes > pinned_bytes_) pinned_ = gpu::allocate_pinned(bytes);
    pinned_bytes_ = std::max(pinned_bytes_, bytes);
    stream_.copy(pinned_.get(), piece, bytes);
    stream_.wait();
    table_.convert(pinned_.get(), type, count, to);
  });
}

}  // namespace brushfire::detail::batch
