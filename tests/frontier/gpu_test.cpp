#include <gtest/gtest.h>

#include "frontier/gpu_primitives.hpp"
#include "frontier/samples.hpp"
#include "support/gpu.hpp"

namespace brushfire::test {
namespace {

class GpuFrontier : public testing::Test {
 protected:
  void SetUp() override { BRUSHFIRE_NEED_GPU(); }
};

TEST_F(GpuFrontier, BlockQueueLosesNothingWhenItFillsAndReportsAGlobalOverflow) {
  for (const std::size_t count : kSizes) {
    const std::vector<Vertex> ids = random_ids(count, 32);
    std::vector<Vertex> expected;
    for (const Vertex id : ids) expected.insert(expected.end(), id % 3, id);
    for (const std::size_t capacity : {expected.size(), expected.size() / 2}) {
      on_gpu::Queued queued = on_gpu::queue_unevenly(ids, capacity);
      EXPECT_EQ(queued.size, expected.size());
      EXPECT_EQ(std::count(queued.memory.begin(), queued.memory.end(), 0), capacity);
      queued.memory.resize(capacity);
      EXPECT_TRUE(capacity < expected.size() || sorted(queued.memory) == sorted(expected));
    }
  }
}

TEST_F(GpuFrontier, CompactionListsEachFlagOnce) {
  for (const std::size_t count : kSizes) {
    const std::vector<Vertex> cells = random_ids(count, 32);
    std::vector<Vertex> expected;
    for (Vertex i = 0; i < count; ++i) expected.insert(expected.end(), cells[i] % 2, i);
    EXPECT_EQ(sorted(on_gpu::compact_odd(cells)), expected);
  }
}

template <unsigned Buckets>
void expect_stable_split(const std::vector<Vertex>& ids) {
  const on_gpu::Split split = on_gpu::multisplit<Buckets>(ids);
  EXPECT_EQ(split.ids, stably_split(ids, {Buckets}));
  for (unsigned bucket = 0; bucket <= Buckets; ++bucket)
    EXPECT_EQ(split.starts[bucket], count_before(ids, {Buckets}, bucket));
}

TEST_F(GpuFrontier, MultisplitIsStableAndGivesTheBounds) {
  for (const std::size_t count : kSizes) {
    expect_stable_split<1>(random_ids(count, 32));
    expect_stable_split<5>(random_ids(count, 32));
    expect_stable_split<32>(random_ids(count, 32));
  }
  expect_stable_split<5>(random_ids(600'000, 32));
}

TEST_F(GpuFrontier, SortUniqueLeavesEachIdOnceInOrder) {
  for (const std::size_t count : kSizes) {
    for (const unsigned bits : {1, 9, 32}) {
      const std::vector<Vertex> ids = random_ids(count, bits);
      EXPECT_EQ(on_gpu::sort_unique(ids, bits), distinct(ids));
    }
  }
}

}  // namespace
}  // namespace brushfire::test
