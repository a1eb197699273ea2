#include <brushfire/frontier/cpu/compaction.hpp>
#include <brushfire/frontier/cpu/sort_unique.hpp>

#include <gtest/gtest.h>

#include "frontier/samples.hpp"

namespace brushfire::detail::cpu {
namespace {

using namespace test;

TEST(CpuFrontier, QueueCountsAnOverflowAndWritesNothingPastItsEnd) {
  std::vector<Vertex> items(3000, kNoVertex);
  std::uint64_t size = 0;
  {
    ThreadQueue<Vertex> queue({items.data(), &size, 1500});
    for (Vertex item = 0; item < 5000; ++item) queue.append_if(item % 2 == 0, item);
  }
  EXPECT_EQ(size, 2500);
  EXPECT_EQ(items[1499], 2998);
  EXPECT_EQ(std::count(items.begin(), items.end(), kNoVertex), 1500);
}

TEST(CpuFrontier, CompactionListsEachFlagOnce) {
  for (const std::size_t count : kSizes) {
    const std::vector<Vertex> ids = random_ids(count, 18);
    std::vector<Word> bitmap(words_for(1 << 18));
    for (const Vertex id : ids) insert(bitmap.data(), id);
    std::vector<Vertex> listed(count);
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
    const std::vector<Vertex> ids = random_ids(count, 32);
    std::vector<Vertex> split(count);
    const auto starts = multisplit<5>(ids.data(), count, split.data(), Remainder{5});
    EXPECT_EQ(split, stably_split(ids, {5}));
    for (unsigned bucket = 0; bucket <= 5; ++bucket)
      EXPECT_EQ(starts.at(bucket), count_before(ids, {5}, bucket));
  }
}

TEST(CpuFrontier, SortUniqueLeavesEachIdOnceInOrder) {
  for (const std::size_t count : kSizes) {
    for (const unsigned bits : {1, 9, 32}) {
      std::vector<Vertex> ids = random_ids(count, bits);
      const std::vector<Vertex> expected = distinct(ids);
      std::vector<Vertex> spare(count);
      DoubleBuffer<Vertex> buffers{ids.data(), spare.data()};
      const std::size_t size = sort_unique(buffers, count, bits);
      EXPECT_EQ(std::vector(buffers.in, buffers.in + size), expected);
    }
  }
}

}  // namespace
}  // namespace brushfire::detail::cpu
