#pragma once

#include <brushfire/frontier/gpu/bit_ballots.cuh>
#include <brushfire/frontier/gpu/warp.cuh>

#include <cstdint>
#include <type_traits>

// The three forms of multisplit differ in how a warp ranks its items, a row of 32 at a time. `rank(bucket)`
// is the number of the warp's earlier items in that bucket. After the last row, `publish()` leaves the size
// of each bucket in `counts`, the warp's own row of a table in shared memory.
namespace brushfire::detail::gpu {

using TileCount = std::uint16_t;
inline constexpr unsigned kTileCountBits = 16;

/// One ballot a row, and nothing to exchange.
class TwoBucketRanker {
 public:
  __device__ explicit TwoBucketRanker(TileCount* counts) : counts_(counts) {}

  __device__ unsigned rank(unsigned bucket) {
    const unsigned ones = ballot(bucket != 0);
    const unsigned ones_before = ones_ + rank_in(ones);
    const unsigned items_before = items_ + lane();
    ones_ += __popc(ones);
    items_ += kLanes;
    return bucket != 0 ? ones_before : items_before - ones_before;
  }

  __device__ void publish() const {
    if (lane() < 2) counts_[lane()] = static_cast<TileCount>(lane() == 0 ? items_ - ones_ : ones_);
  }

 private:
  TileCount* counts_;
  unsigned ones_ = 0;
  unsigned items_ = 0;
};

/// Up to 32 buckets: lane b keeps the books of bucket b in a register.
template <unsigned Bits>
class WarpLevelRanker {
 public:
  __device__ explicit WarpLevelRanker(TileCount* counts) : counts_(counts) {}

  __device__ unsigned rank(unsigned bucket) {
    unsigned members = kAllLanes;  // of the caller's own bucket
#pragma unroll
    for (unsigned bit = 0; bit < Bits; ++bit)
      members &= lanes_with_bit(bucket, bit) ^ ((lane() >> bit & 1) - 1);
    const unsigned before = from_lane(count_, bucket) + rank_in(from_lane(members, bucket));
    count_ += __popc(members);
    return before;
  }

  __device__ void publish() const {
    if (lane() < 1U << Bits) counts_[lane()] = static_cast<TileCount>(count_);
  }

 private:
  TileCount* counts_;
  unsigned count_ = 0;
};

/// Up to 256 buckets: the books are in the block's shared memory.
template <unsigned Bits>
class BlockLevelRanker {
 public:
  __device__ explicit BlockLevelRanker(TileCount* counts) : counts_(counts) {
#pragma unroll
    for (unsigned bucket = 0; bucket < 1U << Bits; bucket += kLanes) counts_[bucket + lane()] = 0;
  }

  __device__ unsigned rank(unsigned bucket) {
    unsigned peers = kAllLanes;
#pragma unroll
    for (unsigned bit = 0; bit < Bits; ++bit) peers &= lanes_sharing_bit(bucket, bit);
    __syncwarp();  // the last row's counts are in
    const unsigned before = counts_[bucket] + rank_in(peers);
    __syncwarp();  // they have been read
    if (peers >> lane() == 1) counts_[bucket] = static_cast<TileCount>(before + 1);
    return before;
  }

  __device__ void publish() const {}

 private:
  TileCount* counts_;
};

template <unsigned Bits>
using Ranker =
    std::conditional_t<(Bits <= 1), TwoBucketRanker,
                       std::conditional_t<(Bits <= 5), WarpLevelRanker<Bits>, BlockLevelRanker<Bits>>>;

}  // namespace brushfire::detail::gpu
