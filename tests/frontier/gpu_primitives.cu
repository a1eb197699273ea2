#include "frontier/gpu_primitives.hpp"

#include <brushfire/frontier/gpu/block_queue.cuh>
#include <brushfire/frontier/gpu/compaction.cuh>
#include <brushfire/frontier/gpu/multisplit.cuh>
#include <brushfire/frontier/gpu/sort_unique.cuh>

#include "frontier/samples.hpp"

namespace brushfire::test::on_gpu {
namespace {

using namespace detail;
using namespace detail::gpu;

/// A stream, and the zeroed device memory that one call needs.
class Device {
 public:
  template <class T>
  T* allocate(std::size_t count) {
    held_.push_back(allocate_device(count * sizeof(T)));
    stream.zero(held_.back().get(), count * sizeof(T));
    return static_cast<T*>(held_.back().get());
  }

  Vertex* upload(const std::vector<Vertex>& items) {
    auto* copy = allocate<Vertex>(items.size());
    stream.copy(copy, items.data(), items.size() * sizeof(Vertex));
    return copy;
  }

  template <class T>
  std::vector<T> download(const T* items, std::size_t count) const {
    std::vector<T> copy(count);
    stream.copy(copy.data(), items, count * sizeof(T));
    stream.wait();
    return copy;
  }

  Stream stream;

 private:
  std::vector<std::shared_ptr<void>> held_;
};

using SmallQueue = BlockQueue<Vertex, 128>;

__global__ void append_unevenly(const Vertex* ids, std::size_t count, Queue<Vertex> out) {
  auto& queue = block_shared<SmallQueue>();
  queue.start();
  for (std::size_t i = thread_in_grid(); i < count; i += threads_in_grid()) {
    for (unsigned copy = 0; copy < ids[i] % 3; ++copy) queue.append(ids[i], out, PlaceOnly{});
  }
  queue.flush(out, PlaceOnly{});
}

__global__ void list_odd_cells(const Vertex* cells, std::size_t count, Queue<Vertex> out) {
  const auto odd = [&](std::uint64_t word) {
    return flags_where(cells, count, word, [](Vertex cell, std::uint64_t) { return cell % 2 != 0; });
  };
  block_shared<Compaction>().run(
      words_for(count), odd, [](std::uint64_t index) { return static_cast<Vertex>(index); }, out);
}

}  // namespace

Queued queue_unevenly(const std::vector<Vertex>& ids, std::size_t capacity) {
  Device device;
  const Queue<Vertex> out{device.allocate<Vertex>(2 * capacity), device.allocate<std::uint64_t>(1), capacity};
  launch(append_unevenly, {3, 256, sizeof(SmallQueue)}, device.stream, device.upload(ids), ids.size(), out);
  return {device.stream.read(out.size), device.download(out.items, 2 * capacity)};
}

std::vector<Vertex> compact_odd(const std::vector<Vertex>& cells) {
  Device device;
  const Queue<Vertex> out{device.allocate<Vertex>(cells.size()), device.allocate<std::uint64_t>(1),
                          cells.size()};
  launch(list_odd_cells, {3, 256, sizeof(Compaction)}, device.stream, device.upload(cells), cells.size(),
         out);
  return device.download(out.items, device.stream.read(out.size));
}

template <unsigned Buckets>
Split multisplit(const std::vector<Vertex>& ids) {
  Device device;
  auto* split = device.allocate<Vertex>(ids.size());
  auto* scratch = device.allocate<MultisplitScratch>(1);
  gpu::multisplit<Buckets>(device.upload(ids), ids.size(), split, Remainder{Buckets}, scratch, device.stream);
  return {device.download(split, ids.size()), device.download(&scratch->starts[0], Buckets + 1)};
}

template Split multisplit<1>(const std::vector<Vertex>&);
template Split multisplit<5>(const std::vector<Vertex>&);
template Split multisplit<32>(const std::vector<Vertex>&);

std::vector<Vertex> sort_unique(const std::vector<Vertex>& ids, unsigned bits) {
  Device device;
  // Scratch for more than is sorted, as in the engine.
  const std::size_t bytes = sort_unique_scratch_bytes(2 * ids.size() + 1);
  auto* survivors = device.allocate<std::uint64_t>(1);
  DoubleBuffer<Vertex> buffers{device.upload(ids), device.allocate<Vertex>(ids.size())};
  gpu::sort_unique(buffers, ids.size(), bits, survivors, {device.allocate<std::byte>(bytes), bytes},
                   device.stream);
  return device.download(buffers.in, device.stream.read(survivors));
}

}  // namespace brushfire::test::on_gpu
