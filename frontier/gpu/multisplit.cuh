#pragma once

#include <brushfire/frontier/gpu/split_pass.cuh>

#include <bit>
#include <cstdint>

// The engine's multisplit. Its frontiers are often short and its functors wait on memory, so each thread
// takes one item.
namespace brushfire::detail::gpu {

inline constexpr unsigned kEngineBuckets = 8;
inline constexpr unsigned kEngineTile = 256;

/// The scratch that `multisplit` needs for up to `capacity` items.
inline std::size_t multisplit_scratch_words(std::uint64_t capacity) {
  return kEngineBuckets + 1 + SplitTable::words(ceil_div(capacity, kEngineTile), kEngineBuckets);
}

/// Stably groups `in` by `bucket_of(item)` into `out`. The scratch then opens with where each bucket starts,
/// and the end. The functor is asked twice for each item, and must answer the same.
template <unsigned Buckets, class T, class BucketOf>
void multisplit(const T* in, std::uint64_t count, T* out, const BucketOf& bucket_of, std::uint64_t* scratch,
                cudaStream_t stream) {
  static_assert(Buckets >= 2 && Buckets <= kEngineBuckets);
  split_pass<SplitShape<std::bit_width(Buckets - 1), kEngineTile, 1>>(
      SplitColumns<T>{count, in, out}, bucket_of, Digit::whole(Buckets), scratch + kEngineBuckets + 1,
      scratch, nullptr, stream);
}

}  // namespace brushfire::detail::gpu
