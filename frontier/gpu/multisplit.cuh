#pragma once

#include <brushfire/frontier/gpu/split_pass.cuh>

#include <bit>
#include <cstdint>

// The engine's multisplit. Its frontiers are often short and its functors wait on memory, so its tiles are
// small.
namespace brushfire::detail::gpu {

inline constexpr unsigned kMultisplitSegments = 2048;

struct MultisplitScratch {
  std::uint64_t starts[kLanes + 1];  ///< The result: where each bucket starts, then the end.
  std::uint64_t table[kLanes * (kMultisplitSegments + 1)];
};

/// Stably groups `in` by `bucket_of(item)` into `out`, and leaves the buckets' bounds in `scratch->starts`.
/// The functor is asked twice for each item, and must answer the same.
template <unsigned Buckets, class T, class BucketOf>
void multisplit(const T* in, std::uint64_t count, T* out, const BucketOf& bucket_of,
                MultisplitScratch* scratch, cudaStream_t stream) {
  static_assert(Buckets >= 2 && Buckets <= kLanes);
  using Tiles = SplitShape<std::bit_width(Buckets - 1), kCountThreads, 1>;
  Segments segments = Segments::of(count, Tiles::kTile, kMultisplitSegments);
  segments.table = &scratch->table[0];
  split_pass<Tiles, 1>(SplitColumns<T>{count, in, out}, bucket_of, Digit::whole(Buckets), segments,
                       &scratch->starts[0], nullptr, stream);
}

}  // namespace brushfire::detail::gpu
