#pragma once

#include <brushfire/frontier/cpu/atomics.hpp>
#include <brushfire/frontier/cpu/multisplit.hpp>
#include <brushfire/frontier/detail/split_passes.hpp>
#include <brushfire/frontier/scratch.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace brushfire {

namespace detail::cpu {

/// Sets `offsets` from keys that are in the order of their buckets.
template <class Key, class BucketOf>
void find_offsets(const Key* keys, std::size_t count, BucketOf bucket_of,
                  std::vector<std::uint64_t>& offsets) {
#pragma omp parallel num_threads(threads_for(count))
  {
    const Share share = share_of(count + 1);
    std::size_t next = share.begin == 0 ? 0 : bucket_of(keys[share.begin - 1]) + 1;
    for (std::size_t i = share.begin; i < share.end; ++i) {
      const std::size_t bucket = i < count ? bucket_of(keys[i]) : offsets.size() - 1;
      for (; next <= bucket; ++next) offsets[next] = i;
    }
  }
}

template <class Key, class Value, class BucketOf>
std::vector<std::uint64_t> split(Arena& arena, const SplitArguments<Key, Value>& arguments,
                                 std::size_t buckets, const BucketOf& bucket_of) {
  constexpr unsigned kPassBits = 11;  // a thread's cursors and open cache lines then stay in its own cache
  constexpr std::size_t kMostDigits = std::size_t{1} << kPassBits;
  check_bucket_count(buckets);
  const SplitColumns<Key, Value> columns = arguments.checked_columns(check_apart);
  std::uint64_t bad_bucket = 0;
  const auto checked = [&, buckets](const Key& key) -> std::size_t {
    const auto bucket = static_cast<std::uint64_t>(bucket_of(key));
    if (bucket < buckets) [[likely]]
      return bucket;
    store(bad_bucket, bucket);
    return buckets - 1;
  };
  std::vector<std::uint64_t> offsets(buckets + 1);
  if (buckets <= kMostDigits) {
    split_pass<kMostDigits>(columns, buckets, checked, offsets.data());
  } else {
    sort_by_bucket(
        arena, columns, buckets, kPassBits, [&](const SplitColumns<Key, Value>& step, Digit digit) {
          const auto digit_of = [checked, digit](const Key& key) { return digit.of(checked(key)); };
          split_pass<kMostDigits>(step, digit.values, digit_of, offsets.data());
        });
    find_offsets(columns.keys_out, columns.count, checked, offsets);
  }
  if (bad_bucket != 0) throw_bad_bucket(bad_bucket, buckets);
  return offsets;
}

}  // namespace detail::cpu

/// Stably groups `keys_in` by `bucket_of(key)` into `keys_out`. Returns where each bucket starts, then the
/// end. The functor is asked several times for each key, from several threads: it must answer the same, and
/// not throw. Throws InputError for a bucket outside [0, buckets), and for arrays that overlap or differ in
/// length.
template <class KeysIn, class KeysOut, class BucketOf>
std::vector<std::uint64_t> multisplit(CpuScratch& scratch, const KeysIn& keys_in, KeysOut&& keys_out,
                                      std::size_t buckets, const BucketOf& bucket_of) {
  return detail::cpu::split(scratch.detail(), detail::split_arguments(keys_in, keys_out), buckets, bucket_of);
}

/// The same, and each value moves with its key.
template <class KeysIn, class KeysOut, class ValuesIn, class ValuesOut, class BucketOf>
std::vector<std::uint64_t> multisplit(CpuScratch& scratch, const KeysIn& keys_in, KeysOut&& keys_out,
                                      const ValuesIn& values_in, ValuesOut&& values_out, std::size_t buckets,
                                      const BucketOf& bucket_of) {
  return detail::cpu::split(scratch.detail(),
                            detail::split_arguments(keys_in, keys_out, values_in, values_out), buckets,
                            bucket_of);
}

}  // namespace brushfire
