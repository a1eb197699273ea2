#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "frontier/backends.hpp"
#include "frontier/samples.hpp"

namespace brushfire::test {
namespace {

class Queues : public OnBackend {};
class Compaction : public OnBackend {};
class Multisplit : public OnBackend {};
class RadixSort : public OnBackend {};
BRUSHFIRE_ON_BOTH_BACKENDS(Queues);
BRUSHFIRE_ON_BOTH_BACKENDS(Compaction);
BRUSHFIRE_ON_BOTH_BACKENDS(Multisplit);
BRUSHFIRE_ON_BOTH_BACKENDS(RadixSort);

Ids indices(std::size_t count) {
  Ids ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

Records records_of(const Ids& ids) { return {ids.begin(), ids.end()}; }

/// The pairs (key, index), stably sorted by `rank_of(key)`.
template <class Key, class RankOf>
Pairs<Key> stably_sorted(const std::vector<Key>& keys, RankOf rank_of) {
  Pairs<Key> pairs{{}, indices(keys.size())};
  std::stable_sort(pairs.values.begin(), pairs.values.end(),
                   [&](Vertex a, Vertex b) { return rank_of(keys[a]) < rank_of(keys[b]); });
  for (const Vertex index : pairs.values) pairs.keys.push_back(keys[index]);
  return pairs;
}

Offsets offsets_of(const Ids& keys, std::size_t buckets, Modulo bucket_of) {
  Offsets offsets(buckets + 1);
  for (const Vertex key : keys) ++offsets.at(bucket_of(key) + 1);
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return offsets;
}

/// The queue counts all of `expected`, holds as many of them as fit, and leaves the memory beyond alone.
void expect_queued(const Queued& queued, const Ids& expected) {
  EXPECT_EQ(queued.size, expected.size());
  const std::size_t placed = std::min(expected.size(), queued.memory.size() / 2);
  Ids ids;
  for (const Record& record : queued.memory) ids.push_back(record.id);
  EXPECT_EQ(queued.memory, records_of(ids));
  EXPECT_EQ(Ids(ids.begin() + placed, ids.end()), Ids(ids.size() - placed, 0));
  ids.resize(placed);
  EXPECT_TRUE(std::ranges::includes(sorted(expected), sorted(ids)));
}

TEST_P(Queues, LoseNothingAmongDivergentCallersAndReportAnOverflow) {
  for (const BlockShape shape : {BlockShape{256, 1, 1}, BlockShape{5, 7, 3}, BlockShape{1, 1, 1}}) {
    for (const std::size_t count : {0, 1, 33, 20'003}) {
      const Ids ids = random_ids(count, 32);
      std::array<Ids, 2> expected;
      for (const Vertex id : ids) expected[id % 2].insert(expected[id % 2].end(), id % 3, id);
      for (const std::size_t capacity : {2 * count, expected[0].size(), count / 4}) {
        const auto queued = primitives->queue_unevenly(ids, capacity, shape);
        expect_queued(queued[0], expected[0]);
        expect_queued(queued[1], expected[1]);
      }
    }
  }
}

Ids kept_below(const Ids& ids, Vertex bound) {
  Ids kept;
  std::copy_if(ids.begin(), ids.end(), std::back_inserter(kept), [&](Vertex id) { return id < bound; });
  return kept;
}

TEST_P(Compaction, KeepsTheOrderAtEveryDensity) {
  for (const std::size_t count : kSizes) {
    const Ids ids = random_ids(count, 20);
    for (const Vertex bound : {0, 1 << 13, 1 << 19, 1 << 20}) {
      const Ids kept = kept_below(ids, bound);
      EXPECT_EQ(primitives->compact_below(ids, bound, kept.size()), kept);
      std::vector<std::uint8_t> flags;
      for (const Vertex id : ids) flags.push_back(id < bound ? 1 + id % 255 : 0);
      EXPECT_EQ(primitives->compact_flagged(records_of(ids), flags), records_of(kept));
    }
  }
}

TEST_P(Compaction, KeepsTheOrderOverManyTiles) {
  const Ids ids = random_ids(6'000'001, 20);
  EXPECT_TRUE(primitives->compact_below(ids, 1 << 19, ids.size()) == kept_below(ids, 1 << 19));
}

TEST_P(Compaction, RefusesBadArguments) {
  EXPECT_THAT([&] { primitives->compact_below(indices(30'000), 20'000, 7); },
              refused_with("20000 items were kept, but out has room for 7"));
  EXPECT_THAT(
      [&] {
        primitives->compact_flagged(records_of(indices(3)), {1, 0});
      },
      refused_with("in has 3 items, but flags has 2"));
  EXPECT_THAT([&] { primitives->misuse(Misuse::kCompactInPlace); }, refused_with("out overlaps in"));
}

void expect_stable_split(Primitives& primitives, const Ids& keys, std::size_t buckets, Modulo bucket_of) {
  SCOPED_TRACE(std::to_string(keys.size()) + " keys in " + std::to_string(buckets) + " buckets");
  const Pairs<Vertex> expected = stably_sorted(keys, bucket_of);
  const Offsets offsets = offsets_of(keys, buckets, bucket_of);
  const Split alone = primitives.split(keys, buckets, bucket_of);
  EXPECT_EQ(alone.keys, expected.keys);
  EXPECT_EQ(alone.offsets, offsets);
  const Split paired = primitives.split(keys, records_of(indices(keys.size())), buckets, bucket_of);
  EXPECT_EQ(paired.keys, expected.keys);
  EXPECT_EQ(paired.values, records_of(expected.values));
  EXPECT_EQ(paired.offsets, offsets);
}

TEST_P(Multisplit, IsStableAndGivesTheOffsetsInEveryForm) {
  for (const std::uint32_t buckets : {1, 2, 3, 8, 9, 32, 33, 255, 256, 257, 2048, 2049, 65'537}) {
    for (const std::size_t count : {0, 1, 31, 33, 4096, 6144, 8193, 30'011})
      expect_stable_split(*primitives, random_ids(count, 32), buckets, {buckets});
  }
}

TEST_P(Multisplit, TakesMoreBucketsThanKeys) {
  expect_stable_split(*primitives, random_ids(200'000, 32), 270'001, {270'001});
  expect_stable_split(*primitives, random_ids(50'000, 32), 5'000'011, {5'000'011});
}

TEST_P(Multisplit, LeavesUnusedBucketsEmpty) {
  for (const std::int32_t buckets : {2, 32, 256, 5000, 300'000}) {
    for (const std::int32_t only : {0, buckets / 2, buckets - 1})
      expect_stable_split(*primitives, random_ids(20'000, 32), buckets, {1, only});
  }
}

TEST_P(Multisplit, ReportsABucketOutOfRangeAndWorksAfterwards) {
  for (const std::uint32_t buckets : {1, 2, 20, 200, 19'999, 270'001}) {
    const Ids keys = indices(buckets + 20'000);
    const std::string message = "bucket " + std::to_string(buckets) + ", but the buckets are 0 to ";
    EXPECT_THAT([&] { primitives->split(keys, buckets, {buckets + 1}); }, refused_with(message.c_str()));
    EXPECT_THAT([&] { primitives->split(keys, buckets, {buckets, -1}); }, refused_with("gave bucket -1,"));
    expect_stable_split(*primitives, keys, buckets, {buckets});
  }
}

TEST_P(Multisplit, RefusesBadArguments) {
  EXPECT_THAT([&] { primitives->split({1}, 0, {1}); }, refused_with("0 buckets were asked for"));
  EXPECT_THAT([&] { primitives->split({1}, -3, {1}); }, refused_with("-3 buckets were asked for"));
  EXPECT_THAT(
      [&] {
        primitives->split({1, 2}, {Record(1)}, 2, {2});
      },
      refused_with("keys_in has 2 items, but values_in has 1"));
  EXPECT_THAT([&] { primitives->misuse(Misuse::kShortOutput); }, refused_with("but keys_out has 4"));
  EXPECT_THAT([&] { primitives->misuse(Misuse::kSplitInPlace); }, refused_with("keys_out overlaps keys_in"));
}

TEST_P(Multisplit, ReusesItsScratch) {
  primitives->split(random_ids(50'000, 32), 10'000, {10'000});
  const std::size_t bytes = primitives->scratch_bytes();
  EXPECT_GE(bytes, 50'000 * sizeof(Vertex));
  for (const std::size_t count : {50'001, 7}) primitives->split(random_ids(count, 32), 10'000, {10'000});
  EXPECT_EQ(primitives->scratch_bytes(), bytes);
}

TEST_P(RadixSort, IsStableAndLooksOnlyAtItsBits) {
  for (const std::size_t count : {0, 1, 33, 50'003}) {
    const Pairs<Vertex> pairs{random_ids(count, 32), indices(count)};
    EXPECT_EQ(primitives->sort(pairs, {}), stably_sorted(pairs.keys, std::identity{}));
    EXPECT_EQ(primitives->sort(pairs, {5, 16}),
              stably_sorted(pairs.keys, [](Vertex key) { return key >> 5 & 2047; }));
    EXPECT_EQ(primitives->sort(pairs, {.begin = 29}),
              stably_sorted(pairs.keys, [](Vertex key) { return key >> 29; }));
    EXPECT_EQ(primitives->sort(pairs, {9, 9}), pairs);
  }
}

TEST_P(RadixSort, DescendsStablyThroughRealsOfBothSigns) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  for (const std::size_t count : {3, 50'003}) {
    std::vector<float> keys{0.0F, -0.0F, -kInfinity, 0.0F, kInfinity, -0.0F, 1e-42F};
    for (const Vertex id : random_ids(count, 10)) keys.push_back((static_cast<float>(id) - 512) / 7);
    EXPECT_EQ(primitives->sort_descending({keys, indices(keys.size())}, {}),
              stably_sorted(keys, std::negate{}));
  }
  EXPECT_EQ(primitives->sort_descending({{1, -NAN, kInfinity, NAN}, indices(4)}, {}).values,
            (Ids{3, 2, 0, 1}));
}

TEST_P(RadixSort, ThenUniqueLeavesEachKeyOnce) {
  for (const std::size_t count : kSizes) {
    for (const unsigned bits : {1, 9, 32}) {
      const Ids ids = random_ids(count, bits);
      EXPECT_EQ(primitives->sort_unique(ids), distinct(ids));
    }
  }
}

TEST_P(RadixSort, ThenBestByKeyKeepsTheFirstOfTheBest) {
  for (const std::size_t count : kSizes) {
    for (const unsigned bits : {1, 12}) {
      Pairs<Vertex> pairs{random_ids(count, bits), random_ids(count + 1, 24)};
      pairs.values.pop_back();
      std::map<Vertex, Vertex> best;
      for (std::size_t i = 0; i < count; ++i) {
        Vertex& value = best.try_emplace(pairs.keys[i], pairs.values[i]).first->second;
        if (pairs.values[i] >> 20 < value >> 20) value = pairs.values[i];
      }
      Pairs<Vertex> expected;
      for (const auto& [key, value] : best) {
        expected.keys.push_back(key);
        expected.values.push_back(value);
      }
      EXPECT_EQ(primitives->best_by_key(pairs), expected);
    }
  }
}

TEST_P(RadixSort, RefusesBadArguments) {
  EXPECT_THAT([&] { primitives->sort({{1}, {1}}, {9, 3}); }, refused_with("bits 9 up to 3 are no range"));
  EXPECT_THAT([&] { primitives->sort({{1}, {1}}, {0, 33}); }, refused_with("within a key of 32 bits"));
  EXPECT_THAT([&] { primitives->sort_descending({{1}, {1}}, {0, 8}); }, refused_with("needs integer keys"));
  EXPECT_THAT([&] { primitives->misuse(Misuse::kNullSpare); }, refused_with("keys.out is null"));
}

#ifdef BRUSHFIRE_TEST_GPU

TEST(GpuMultisplit, CountsSeveralTilesInEachSegmentOfALongInput) {
  BRUSHFIRE_NEED_GPU();
  const Ids keys = random_ids(20'000'001, 32);
  for (const std::uint32_t buckets : {2, 29, 251}) {
    Offsets places = offsets_of(keys, buckets, {buckets});
    const Split split = gpu_primitives()->split(keys, buckets, {buckets});
    ASSERT_EQ(split.offsets, places);
    EXPECT_TRUE(
        std::ranges::all_of(keys, [&](Vertex key) { return split.keys[places[key % buckets]++] == key; }));
  }
}

TEST(GpuMultisplit, WithoutWaitingLeavesOffsetsOnTheDeviceAndErrorsForTheNextWait) {
  BRUSHFIRE_NEED_GPU();
  EXPECT_EQ(on_gpu::split_async(indices(10), 3, {3}, 4), (Offsets{0, 4, 7, 10}));
  EXPECT_THAT([] { on_gpu::split_async(indices(10), 3, {4}, 4); }, refused_with("gave bucket 3"));
  EXPECT_THAT([] { on_gpu::split_async(indices(10), 3, {3}, 3); }, refused_with("3 buckets need 4"));
}

TEST(GpuCompaction, RefusesHostMemoryUnlessTheCardCanReadIt) {
  BRUSHFIRE_NEED_GPU();
  try {
    EXPECT_EQ(on_gpu::compact_host_memory(indices(10), 4), indices(4));
  } catch (const InputError& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr("in is in host memory"));
  }
}

#endif

}  // namespace
}  // namespace brushfire::test
