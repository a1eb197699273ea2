#pragma once

#include <brushfire/frontier/detail/split_passes.hpp>
#include <brushfire/frontier/gpu/bucket_offsets.cuh>
#include <brushfire/frontier/gpu/split_pass.cuh>
#include <brushfire/frontier/gpu/tuning.cuh>
#include <brushfire/frontier/scratch.cuh>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace brushfire {

namespace detail::gpu {

inline constexpr unsigned kPassBits = 8;

template <unsigned Bits, class Key, class Value, class BucketOf>
void split_by_bits(DeviceArena& arena, const SplitColumns<Key, Value>& columns, const BucketOf& bucket_of,
                   const Digit& digit, std::uint64_t* offsets) {
  constexpr std::size_t kItemBytes = std::max(sizeof(Key), sizeof(Value));
  static_assert(kItemBytes <= kLargestSplitItem, "split the indices of items above 128 bytes");
  using Tiles =
      SplitShape<Bits, kSplitThreads, rows_for(kItemBytes, split_rows(Bits)), split_blocks_at_once(Bits)>;
  auto* table = arena.reserve<std::uint64_t>(
      Arena::kTable, SplitTable::words(ceil_div(columns.count, Tiles::kTile), digit.values));
  split_pass<Tiles>(columns, bucket_of, digit, table, offsets, arena.bad_bucket(), arena.stream());
}

/// Picks the two-bucket, the warp-level or the block-level form.
template <class Key, class Value, class BucketOf>
void split_by_digit(DeviceArena& arena, const SplitColumns<Key, Value>& columns, const BucketOf& bucket_of,
                    const Digit& digit, std::uint64_t* offsets) {
  if (digit.values <= 2) return split_by_bits<1>(arena, columns, bucket_of, digit, offsets);
  if (digit.values <= kLanes) return split_by_bits<5>(arena, columns, bucket_of, digit, offsets);
  split_by_bits<kPassBits>(arena, columns, bucket_of, digit, offsets);
}

template <class Key, class Value, class BucketOf>
void split_async(DeviceArena& arena, const SplitArguments<Key, Value>& arguments, std::size_t buckets,
                 const BucketOf& bucket_of, std::span<std::uint64_t> offsets) {
  check_bucket_count(buckets);
  check_offset_count(offsets.size(), buckets);
  const SplitColumns<Key, Value> columns = arguments.checked_columns(check_arrays, offsets);
  if (buckets <= 1U << kPassBits) {
    split_by_digit(arena, columns, bucket_of, Digit::whole(static_cast<unsigned>(buckets)), offsets.data());
    return;
  }
  sort_by_bucket(arena, columns, buckets, kPassBits, [&](const SplitColumns<Key, Value>& step, Digit digit) {
    split_by_digit(arena, step, bucket_of, digit, nullptr);
  });
  find_offsets(columns.keys_out, columns.count, bucket_of, buckets, offsets.data(), arena.stream());
}

template <class Key, class Value, class BucketOf>
std::vector<std::uint64_t> split(DeviceArena& arena, const SplitArguments<Key, Value>& arguments,
                                 std::size_t buckets, const BucketOf& bucket_of) {
  check_bucket_count(buckets);
  // Spelled out, since nvcc hands a deduced span to g++ 13 in a form that it cannot put in a signature.
  const std::span<std::uint64_t> on_device(arena.reserve<std::uint64_t>(Arena::kResult, buckets + 1),
                                           buckets + 1);
  split_async(arena, arguments, buckets, bucket_of, on_device);
  std::vector<std::uint64_t> offsets(buckets + 1);
  arena.read(offsets.data(), on_device.data(), offsets.size());
  return offsets;
}

}  // namespace detail::gpu

/// Stably groups `keys_in` by `bucket_of(key)` into `keys_out`. Waits for the stream, and returns where each
/// bucket starts, then the end. The functor is asked several times for each key, and must answer the same.
/// Throws InputError for a bucket outside [0, buckets), and for arrays that overlap or differ in length.
template <class KeysIn, class KeysOut, class BucketOf>
std::vector<std::uint64_t> multisplit(GpuScratch& scratch, const KeysIn& keys_in, KeysOut&& keys_out,
                                      std::size_t buckets, const BucketOf& bucket_of) {
  return detail::gpu::split(scratch.detail(), detail::split_arguments(keys_in, keys_out), buckets, bucket_of);
}

/// The same, and each value moves with its key.
template <class KeysIn, class KeysOut, class ValuesIn, class ValuesOut, class BucketOf>
std::vector<std::uint64_t> multisplit(GpuScratch& scratch, const KeysIn& keys_in, KeysOut&& keys_out,
                                      const ValuesIn& values_in, ValuesOut&& values_out, std::size_t buckets,
                                      const BucketOf& bucket_of) {
  return detail::gpu::split(scratch.detail(),
                            detail::split_arguments(keys_in, keys_out, values_in, values_out), buckets,
                            bucket_of);
}

/// Only queues the work. The `buckets + 1` offsets go to device memory, and a bucket out of range is reported
/// by the next call that waits on this scratch.
template <class KeysIn, class KeysOut, class BucketOf, class Offsets>
void multisplit_async(GpuScratch& scratch, const KeysIn& keys_in, KeysOut&& keys_out, std::size_t buckets,
                      const BucketOf& bucket_of, Offsets&& offsets) {
  detail::gpu::split_async(scratch.detail(), detail::split_arguments(keys_in, keys_out), buckets, bucket_of,
                           detail::items_of(offsets));
}

template <class KeysIn, class KeysOut, class ValuesIn, class ValuesOut, class BucketOf, class Offsets>
void multisplit_async(GpuScratch& scratch, const KeysIn& keys_in, KeysOut&& keys_out,
                      const ValuesIn& values_in, ValuesOut&& values_out, std::size_t buckets,
                      const BucketOf& bucket_of, Offsets&& offsets) {
  detail::gpu::split_async(scratch.detail(),
                           detail::split_arguments(keys_in, keys_out, values_in, values_out), buckets,
                           bucket_of, detail::items_of(offsets));
}

}  // namespace brushfire
