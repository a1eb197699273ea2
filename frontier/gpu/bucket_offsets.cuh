#pragma once

#include <brushfire/frontier/bitmap.hpp>
#include <brushfire/frontier/gpu/runtime.cuh>
#include <brushfire/frontier/gpu/threads.cuh>

#include <algorithm>
#include <cstdint>

// Where each bucket starts, among keys that are already in the order of their buckets.
namespace brushfire::detail::gpu {

template <class Key, class BucketOf>
struct GroupedKeys {
  const Key* keys;
  std::uint64_t count;
  BucketOf bucket_of;
  std::uint64_t buckets;

  /// A bucket out of range was grouped with the last.
  [[nodiscard]] __device__ std::uint64_t bucket_at(std::uint64_t index) const {
    return std::min(static_cast<std::uint64_t>(bucket_of(keys[index])), buckets - 1);
  }

  /// The start of `bucket`, which lies from `low` to `high`.
  [[nodiscard]] __device__ std::uint64_t bisect(std::uint64_t bucket, std::uint64_t low,
                                                std::uint64_t high) const {
    while (low < high) {
      const std::uint64_t middle = (low + high) / 2;
      if (bucket_at(middle) < bucket) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

/// Sets every `stride`th offset, and the last.
template <class Grouped>
__global__ void bisect_offsets(Grouped grouped, std::uint64_t stride, std::uint64_t* offsets) {
  if (thread_in_grid() == 0) offsets[grouped.buckets] = grouped.count;
  for (std::uint64_t bucket = thread_in_grid() * stride; bucket < grouped.buckets;
       bucket += threads_in_grid() * stride) {
    offsets[bucket] = grouped.bisect(bucket, 0, grouped.count);
  }
}

inline constexpr unsigned kOffsetStride = 256;

/// A warp sets the offsets between two that are known. With about a key for each bucket it reads them all.
/// With far more, bisection reads less; with far fewer, it shares the writes out better.
template <class Grouped>
__global__ void fill_offsets(Grouped grouped, std::uint64_t* offsets) {
  const std::uint64_t first = std::uint64_t{thread_in_grid() / kLanes} * kOffsetStride;
  if (first >= grouped.buckets) return;
  const std::uint64_t end = std::min(first + kOffsetStride, grouped.buckets);
  const std::uint64_t low = offsets[first];
  const std::uint64_t high = offsets[end];
  if (high - low < kOffsetStride / 4 || high - low > kOffsetStride * 8) {
    for (std::uint64_t bucket = first + 1 + lane(); bucket < end; bucket += kLanes)
      offsets[bucket] = grouped.bisect(bucket, low, high);
    return;
  }
  for (std::uint64_t i = low + lane(); i < high; i += kLanes) {
    const std::uint64_t own = grouped.bucket_at(i);
    for (std::uint64_t bucket = i == low ? first : grouped.bucket_at(i - 1); bucket < own;)
      offsets[++bucket] = i;
  }
  for (std::uint64_t bucket = grouped.bucket_at(high - 1) + 1 + lane(); bucket < end; bucket += kLanes)
    offsets[bucket] = high;
}

template <class Key, class BucketOf>
void find_offsets(const Key* keys, std::uint64_t count, const BucketOf& bucket_of, std::uint64_t buckets,
                  std::uint64_t* offsets, cudaStream_t stream) {
  using Grouped = GroupedKeys<Key, BucketOf>;
  constexpr std::uint64_t kSearchesAtOnce = 1 << 18;
  constexpr unsigned kWarps = 8;
  const Grouped grouped{keys, count, bucket_of, buckets};
  const std::uint64_t stride = buckets <= kSearchesAtOnce ? 1 : kOffsetStride;
  launch(bisect_offsets<Grouped>, shape_for(buckets / stride), stream, grouped, stride, offsets);
  if (stride == 1) return;
  const auto blocks = static_cast<unsigned>(ceil_div(buckets, kOffsetStride * kWarps));
  launch(fill_offsets<Grouped>, {blocks, kWarps * kLanes}, stream, grouped, offsets);
}

}  // namespace brushfire::detail::gpu
