#include <brushfire/frontier/cpu/compaction.hpp>
#include <brushfire/frontier/cpu/sort_unique.hpp>

#include <gtest/gtest.h>

#include "frontier/gpu_engine_forms.hpp"
#include "frontier/samples.hpp"
#include "support/gpu.hpp"

namespace brushfire::detail::cpu {
namespace {

using namespace test;

void expect_split_in_five(Ids ids, const Split& split) {
  std::stable_sort(ids.begin(), ids.end(), [](Vertex a, Vertex b) { return a % 5 < b % 5; });
  EXPECT_EQ(split.keys, ids);
  for (unsigned bucket = 0; bucket <= 5; ++bucket)
    EXPECT_EQ(split.offsets.at(bucket),
              std::ranges::count_if(ids, [&](Vertex id) { return id % 5 < bucket; }));
}

TEST(CpuFrontier, CompactionListsEachFlagOnce) {
  for (const std::size_t count : kSizes) {
    const Ids ids = random_ids(count, 18);
    std::vector<Word> bitmap(words_for(1 << 18));
    for (const Vertex id : ids) insert(bitmap.data(), id);
    Ids listed(count);
    std::uint64_t size = 0;
#pragma omp parallel
    compact(
        bitmap.size(), [&](std::uint64_t word) { return bitmap[word]; },
        [](std::uint64_t index) { return static_cast<Vertex>(index); },
        Queue<Vertex>{listed.data(), &size, count});
    listed.resize(size);
    EXPECT_EQ(sorted(listed), distinct(ids));
  }
}

TEST(CpuFrontier, MultisplitIsStableAndGivesTheBounds) {
  for (const std::size_t count : kSizes) {
    const Ids ids = random_ids(count, 32);
    Ids split(count);
    const auto starts = multisplit<5>(ids.data(), count, split.data(), Modulo{5});
    expect_split_in_five(ids, {split, {}, {starts.begin(), starts.end()}});
  }
}

TEST(CpuFrontier, SortUniqueLeavesEachIdOnceInOrder) {
  for (const std::size_t count : kSizes) {
    for (const unsigned bits : {1, 9, 32}) {
      Ids ids = random_ids(count, bits);
      const Ids expected = distinct(ids);
      Ids spare(count);
      DoubleBuffer<Vertex> buffers{ids.data(), spare.data()};
      const std::size_t size = sort_unique(buffers, count, bits);
      EXPECT_EQ(std::vector(buffers.in, buffers.in + size), expected);
    }
  }
}

#ifdef BRUSHFIRE_TEST_GPU

TEST(GpuFrontier, CompactionListsEachFlagOnce) {
  BRUSHFIRE_NEED_GPU();
  for (const std::size_t count : kSizes) {
    const Ids cells = random_ids(count, 32);
    Ids expected;
    for (Vertex i = 0; i < count; ++i) expected.insert(expected.end(), cells[i] % 2, i);
    EXPECT_EQ(sorted(engine_on_gpu::list_odd(cells)), expected);
  }
}

TEST(GpuFrontier, MultisplitIsStableAndGivesTheBounds) {
  BRUSHFIRE_NEED_GPU();
  const auto expect_split = [](const Ids& ids) {
    expect_split_in_five(ids, engine_on_gpu::split_in_five(ids));
  };
  for (const std::size_t count : kSizes) expect_split(random_ids(count, 32));
  expect_split(random_ids(1'200'000, 32));
}

TEST(GpuFrontier, SortUniqueLeavesEachIdOnceInOrder) {
  BRUSHFIRE_NEED_GPU();
  for (const std::size_t count : kSizes) {
    for (const unsigned bits : {1, 9, 32}) {
      const Ids ids = random_ids(count, bits);
      EXPECT_EQ(engine_on_gpu::sort_unique(ids, bits), distinct(ids));
    }
  }
}

#endif

}  // namespace
}  // namespace brushfire::detail::cpu
