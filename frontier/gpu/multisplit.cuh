#pragma once

#include <brushfire/frontier/bitmap.hpp>
#include <brushfire/frontier/gpu/runtime.cuh>
#include <brushfire/frontier/gpu/warp.cuh>

#include <algorithm>
#include <cstdint>

// A stable split into at most 32 buckets, after Ashkiani, Davidson, Meyer and Owens, "GPU Multisplit".
// Each warp owns a contiguous segment, and its lane b keeps the books of bucket b. One ballot for each bit
// of the bucket number tells every lane who is in which bucket, so no atomics are needed.
namespace brushfire::detail::gpu {

inline constexpr unsigned kMultisplitSegments = 2048;

struct MultisplitScratch {
  std::uint64_t starts[kLanes + 1];  ///< The result: where each bucket starts, then the end.
  std::uint64_t cursors[kLanes * kMultisplitSegments];
};

/// The lanes whose bucket is `wanted`, among those with an item.
template <unsigned Buckets>
__device__ unsigned lanes_in_bucket(bool has_item, unsigned bucket, unsigned wanted) {
  unsigned lanes = ballot(has_item);
#pragma unroll
  for (unsigned bit = 1; bit < Buckets; bit *= 2) {
    const unsigned set = ballot((bucket & bit) != 0);
    lanes &= (wanted & bit) != 0 ? set : ~set;
  }
  return lanes;
}

/// Counts each segment's buckets into `cursors`; or, given `out`, moves the items to where `cursors` say.
template <unsigned Buckets, class T, class BucketOf>
__global__ void multisplit_pass(const T* in, std::uint64_t count, T* out, BucketOf bucket_of,
                                std::uint64_t* cursors) {
  const unsigned segment = thread_in_grid() / kLanes;
  const std::uint64_t length = ceil_div(words_for(count), warps_in_grid()) * kLanes;
  const std::uint64_t end = (segment + 1) * length < count ? (segment + 1) * length : count;
  std::uint64_t* own_cursor = cursors + (lane() < Buckets ? lane() * warps_in_grid() + segment : 0);
  std::uint64_t cursor = out != nullptr ? *own_cursor : 0;
  for (std::uint64_t i = segment * length + lane(); i - lane() < end; i += kLanes) {
    const bool has_item = i < end;
    const T item = in[has_item ? i : 0];
    const unsigned bucket = has_item ? bucket_of(item) : 0;
    const unsigned members = lanes_in_bucket<Buckets>(has_item, bucket, lane());
    const std::uint64_t place = from_lane(cursor, bucket) + rank_in(from_lane(members, bucket));
    if (has_item && out != nullptr) out[place] = item;
    cursor += __popc(members);
  }
  if (out == nullptr && lane() < Buckets) *own_cursor = cursor;
}

/// One block, with a warp for each bucket, turns the counts into places.
template <unsigned Buckets>
__global__ void multisplit_scan(MultisplitScratch* scratch, unsigned segments) {
  auto& totals = block_shared<std::uint64_t[Buckets]>();
  const unsigned bucket = warp_in_block();
  std::uint64_t* cursors = scratch->cursors + bucket * segments;
  std::uint64_t total = 0;
  for (unsigned i = lane(); i < segments; i += kLanes) total += cursors[i];
  total = warp_sum(total);
  if (lane() == 0) totals[bucket] = total;
  __syncthreads();  // all totals are in
  std::uint64_t place = warp_sum(lane() < bucket ? totals[lane()] : 0);
  if (lane() == 0) scratch->starts[bucket] = place;
  if (lane() == 0 && bucket == Buckets - 1) scratch->starts[Buckets] = place + total;
  for (unsigned i = lane(); i - lane() < segments; i += kLanes) {
    const std::uint64_t own = i < segments ? cursors[i] : 0;
    const std::uint64_t end = place + warp_inclusive_sum(own);
    if (i < segments) cursors[i] = end - own;
    place = from_lane(end, kLanes - 1);
  }
}

/// Stably groups `in` by `bucket_of(item)` into `out`, and leaves the buckets' bounds in `scratch->starts`.
/// The functor is asked twice for each item, and must answer the same.
template <unsigned Buckets, class T, class BucketOf>
void multisplit(const T* in, std::uint64_t count, T* out, const BucketOf& bucket_of,
                MultisplitScratch* scratch, cudaStream_t stream) {
  static_assert(Buckets >= 1 && Buckets <= kLanes);
  constexpr unsigned kWarps = 8;
  constexpr unsigned kThreads = kWarps * kLanes;
  const auto blocks =
      static_cast<unsigned>(std::min<std::uint64_t>(count / kThreads + 1, kMultisplitSegments / kWarps));
  const auto pass = multisplit_pass<Buckets, T, BucketOf>;
  launch(pass, {blocks, kThreads}, stream, in, count, nullptr, bucket_of, &scratch->cursors[0]);
  launch(multisplit_scan<Buckets>, {1, Buckets * kLanes, sizeof(std::uint64_t) * Buckets}, stream, scratch,
         blocks * kWarps);
  launch(pass, {blocks, kThreads}, stream, in, count, out, bucket_of, &scratch->cursors[0]);
}

}  // namespace brushfire::detail::gpu
