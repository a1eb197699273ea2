#pragma once

#include <brushfire/engine/executor/executor.hpp>
#include <brushfire/engine/gpu/fold.cuh>
#include <brushfire/frontier/gpu/runtime.cuh>
#include <brushfire/frontier/multisplit.cuh>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace brushfire::detail::gpu {

/// A stream of one GPU. Each call makes that card the current one while it runs.
class DeviceExecutor final : public Executor {
 public:
  /// The card must be the current one.
  DeviceExecutor(int device, std::optional<cudaStream_t> stream);

  [[nodiscard]] bool on_host() const override { return false; }
  [[nodiscard]] std::shared_ptr<void> allocate_bytes(std::size_t bytes, Memory kind) const override;
  [[nodiscard]] bool reaches(const void* address) const override;
  void send(void* to, const void* from, std::size_t bytes) const override;
  void fill(void* memory, std::uint8_t byte, std::size_t bytes) const override;
  void wait() const override { stream_.wait(); }
  void wait_quietly() const noexcept override;
  void sum_in_place(std::uint32_t* counts, std::uint64_t size) const override;
  void sum_in_place(std::uint64_t* counts, std::uint64_t size) const override;
  void sort_rows(const Rows& rows, Vertex vertices, std::uint64_t arcs, std::size_t key_bytes,
                 const SortColumns& from, const SortColumns& to) const override;
  Rows transpose(const Rows& rows, Vertex vertices, std::uint64_t arcs, Holdings& holdings) override;

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] const Stream& stream() const { return stream_; }
  [[nodiscard]] unsigned multiprocessors() const { return multiprocessors_; }
  /// One block for each multiprocessor, or fewer where so much work could not keep them busy.
  [[nodiscard]] unsigned resident_blocks(std::uint64_t work) const;
  /// The shape in which those blocks of `kernel` are all resident.
  Shape resident_shape(const void* kernel, std::size_t shared_bytes, std::uint64_t work);

  template <class Body>
  void launch_each(const Indices& range, const Body& body) const {
    check_in();
    if (range.count == 0) return;
    const DeviceScope scope(device_);
    launch(run_each<Body>, {static_cast<unsigned>(ceil_div(range.count, kPassThreads)), kPassThreads},
           stream_, range.count, body);
  }

  /// It waits only if there is a total or a list.
  template <class Range, class Body, class Total, class Combine, class Item>
  Total fold(const Range& range, const Body& body, const Folding<Total, Combine, Item>& folding) {
    check_in();
    const DeviceScope scope(device_);
    // Blocks write their totals to the host, so there are no more than the card holds at once.
    const unsigned most_blocks = kIsSomething<Total> ? blocks_at_once() : kMostBlocks;
    Total* of_blocks =
        kIsSomething<Total> ? static_cast<Total*>(totals(2 * most_blocks * sizeof(Total))) : nullptr;
    Queue<Item> list{};
    if constexpr (kIsSomething<Item>) list = open_list(*folding.list);
    unsigned launched = 0;
    for_each_launch(range, [&]<class Part>(const Part& part, std::uint64_t tiles) {
      const auto blocks = static_cast<unsigned>(std::min<std::uint64_t>(tiles, most_blocks));
      if (blocks == 0) return;
      launch(run_fold<Part, Body, Total, Combine, Item>,
             {blocks, kPassThreads, sizeof(FoldMemory<Total, Item>)}, stream_, part, body, folding.identity,
             folding.combine, list, of_blocks + launched);
      if (kIsSomething<Total>) launched += blocks;
    });
    if constexpr (kIsSomething<Item>) {
      folding.list->size += read_list_size();
    } else if (kIsSomething<Total>) {
      wait();
    }
    Total total = folding.identity;
    for (unsigned block = 0; block < launched; ++block) total = folding.combine(total, of_blocks[block]);
    return total;
  }

  template <class BucketOf>
  std::vector<std::uint64_t> split(std::span<const Vertex> in, std::span<Vertex> out, std::size_t buckets,
                                   const BucketOf& bucket_of) {
    const DeviceScope scope(device_);
    return brushfire::multisplit(scratch_, in, out, buckets, bucket_of);
  }

 private:
  static constexpr unsigned kMostBlocks = 1 << 20;
  enum Counter : unsigned { kListSize, kChunkCount, kCounters };

  [[nodiscard]] unsigned blocks_at_once() const { return 8 * multiprocessors_; }
  /// Pinned memory for the totals of blocks.
  void* totals(std::size_t bytes);
  /// Queues the clearing of a counter in device memory.
  std::uint64_t* cleared(Counter counter);
  std::uint64_t read_list_size();

  /// The free end of a list.
  template <class Item>
  Queue<Item> open_list(const List<Item>& list) {
    const std::uint64_t used = std::min(list.size, list.capacity);
    return {list.items + used, cleared(kListSize), list.capacity - used};
  }

  // Each calls `run(part, tiles)` for each launch that a range takes.

  template <class Run>
  static void for_each_launch(const Indices& range, Run run) {
    run(range, ceil_div(range.count, kPassTile));
  }

  template <class Run>
  static void for_each_launch(const TouchedVertices& range, Run run) {
    run(range, range.local ? ceil_div(Touched::pages_for(range.vertices), kPassThreads / kLanes)
                           : ceil_div(range.vertices, kPassTile));
  }

  template <class Run>
  void for_each_launch(const RowArcs& range, Run run) {
    const std::uint64_t tiles = ceil_div(range.sources.size, kPassThreads);
    if (range.empty()) return;
    if (range.max_degree <= kGpuHubArcs) return run(OrdinaryRows{range, {}}, tiles);
    const std::uint64_t most_chunks = ChunkList::capacity_for(range.all_arcs);
    const Array<Chunk> room = scratch<Chunk>(most_chunks);
    const ChunkList chunks{room.data(), most_chunks, cleared(kChunkCount)};
    run(OrdinaryRows{range, chunks}, tiles);
    run(HubRows{range.rows, chunks}, std::min<std::uint64_t>(most_chunks / 8 + 1, blocks_at_once()));
  }

  int device_;
  unsigned multiprocessors_;
  Stream stream_;
  GpuScratch scratch_;
  std::vector<const void*> checked_kernels_;
  Array<std::uint64_t> counters_;
  Array<std::uint64_t> list_size_;  ///< In pinned memory.
  Array<std::byte> totals_;
};

}  // namespace brushfire::detail::gpu
