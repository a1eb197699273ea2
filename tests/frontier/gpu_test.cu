#include <brushfire/frontier/gpu/block_queue.cuh>
#include <brushfire/frontier/gpu/compaction.cuh>
#include <brushfire/frontier/gpu/multisplit.cuh>
#include <brushfire/frontier/gpu/sort_unique.cuh>

#include <gtest/gtest.h>

#include "frontier/samples.hpp"
#include "support/gpu.hpp"

namespace brushfire::detail::gpu {
namespace {

using namespace test;

class GpuFrontier : public testing::Test {
 protected:
  void SetUp() override {
    BRUSHFIRE_NEED_GPU();
    stream_ = std::make_unique<Stream>();
  }

  template <class T>
  T* allocate(std::size_t count) {
    held_.push_back(allocate_device(count * sizeof(T)));
    stream().zero(held_.back().get(), count * sizeof(T));
    return static_cast<T*>(held_.back().get());
  }

  template <class T>
  T* upload(const std::vector<T>& items) {
    T* copy = allocate<T>(items.size());
    stream().copy(copy, items.data(), items.size() * sizeof(T));
    return copy;
  }

  template <class T>
  std::vector<T> download(const T* items, std::size_t count) {
    std::vector<T> copy(count);
    stream().copy(copy.data(), items, count * sizeof(T));
    stream().wait();
    return copy;
  }

  template <unsigned Buckets>
  void expect_stable_split(const std::vector<Vertex>& ids) {
    auto* split = allocate<Vertex>(ids.size());
    auto* scratch = allocate<MultisplitScratch>(1);
    multisplit<Buckets>(upload(ids), ids.size(), split, Remainder{Buckets}, scratch, stream());
    EXPECT_EQ(download(split, ids.size()), stably_split(ids, {Buckets}));
    const auto starts = download(&scratch->starts[0], Buckets + 1);
    for (unsigned bucket = 0; bucket <= Buckets; ++bucket)
      EXPECT_EQ(starts[bucket], count_before(ids, {Buckets}, bucket));
  }

  [[nodiscard]] const Stream& stream() const { return *stream_; }

 private:
  std::unique_ptr<Stream> stream_;
  std::vector<std::shared_ptr<void>> held_;
};

using SmallQueue = BlockQueue<Vertex, 128>;

/// Appends each id as often as its remainder by 3, so that callers diverge.
__global__ void append_unevenly(const Vertex* ids, std::size_t count, Queue<Vertex> out) {
  auto& queue = block_shared<SmallQueue>();
  queue.start();
  for (std::size_t i = thread_in_grid(); i < count; i += threads_in_grid()) {
    for (unsigned copy = 0; copy < ids[i] % 3; ++copy) queue.append(ids[i], out, PlaceOnly{});
  }
  queue.flush(out, PlaceOnly{});
}

TEST_F(GpuFrontier, BlockQueueLosesNothingWhenItFillsAndReportsAGlobalOverflow) {
  for (const std::size_t count : kSizes) {
    const std::vector<Vertex> ids = random_ids(count, 32);
    std::vector<Vertex> expected;
    for (const Vertex id : ids) expected.insert(expected.end(), id % 3, id);
    for (const std::size_t capacity : {expected.size(), expected.size() / 2}) {
      const Queue<Vertex> out{allocate<Vertex>(expected.size()), allocate<std::uint64_t>(1), capacity};
      launch(append_unevenly, {3, 256, sizeof(SmallQueue)}, stream(), upload(ids), count, out);
      EXPECT_EQ(stream().read(out.size), expected.size());
      const std::vector<Vertex> got = download(out.items, expected.size());
      EXPECT_EQ(std::count(got.begin(), got.end(), 0), expected.size() - capacity);
      EXPECT_TRUE(capacity < expected.size() || sorted(got) == sorted(expected));
    }
  }
}

__global__ void list_odd_cells(const Vertex* cells, std::size_t count, Queue<Vertex> out) {
  const auto odd = [&](std::uint64_t word) {
    return flags_where(cells, count, word, [](Vertex cell, std::uint64_t) { return cell % 2 != 0; });
  };
  block_shared<Compaction>().run(
      words_for(count), odd, [](std::uint64_t index) { return static_cast<Vertex>(index); }, out);
}

TEST_F(GpuFrontier, CompactionListsEachFlagOnce) {
  for (const std::size_t count : kSizes) {
    const std::vector<Vertex> cells = random_ids(count, 32);
    std::vector<Vertex> expected;
    for (Vertex i = 0; i < count; ++i) expected.insert(expected.end(), cells[i] % 2, i);
    const Queue<Vertex> out{allocate<Vertex>(count), allocate<std::uint64_t>(1), count};
    launch(list_odd_cells, {3, 256, sizeof(Compaction)}, stream(), upload(cells), count, out);
    EXPECT_EQ(sorted(download(out.items, stream().read(out.size))), expected);
  }
}

TEST_F(GpuFrontier, MultisplitIsStableAndGivesTheBounds) {
  for (const std::size_t count : kSizes) {
    expect_stable_split<1>(random_ids(count, 32));
    expect_stable_split<5>(random_ids(count, 32));
    expect_stable_split<32>(random_ids(count, 32));
  }
  expect_stable_split<3>(random_ids(600'000, 32));
}

TEST_F(GpuFrontier, SortUniqueLeavesEachIdOnceInOrder) {
  const std::size_t bytes = sort_unique_scratch_bytes(200'000);
  const std::span scratch(allocate<std::byte>(bytes), bytes);
  auto* survivors = allocate<std::uint64_t>(1);
  for (const std::size_t count : kSizes) {
    for (const unsigned bits : {1, 9, 32}) {
      const std::vector<Vertex> ids = random_ids(count, bits);
      DoubleBuffer<Vertex> buffers{upload(ids), allocate<Vertex>(count)};
      sort_unique(buffers, count, bits, survivors, scratch, stream());
      EXPECT_EQ(download(buffers.in, stream().read(survivors)), distinct(ids));
    }
  }
}

}  // namespace
}  // namespace brushfire::detail::gpu
