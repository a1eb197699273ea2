#pragma once

#include <brushfire/frontier/gpu/tuning.cuh>
#include <brushfire/frontier/gpu/warp.cuh>

#include <cstdint>

// A running count across the blocks of one launch, by Merrill and Garland's decoupled look-back.
namespace brushfire::detail::gpu {

/// What a block has published: 0 at first, then a count above a mark. It is one word, so it needs no fence.
struct alignas(kLookBackSpacing) TileState {
  enum Mark : std::uint64_t { kOwnCount = 1, kCountSoFar = 2 };
  static constexpr unsigned kMarkBits = 2;

  std::uint64_t word;
};

/// Called by one warp of each block: publishes the block's count, and returns that of all earlier blocks.
/// Blocks start in order, so those that it waits for are running.
__device__ inline std::uint64_t look_back(volatile TileState* states, std::uint64_t count) {
  const auto publish = [states](std::uint64_t value, TileState::Mark mark) {
    if (lane() == 0) states[blockIdx.x].word = value << TileState::kMarkBits | mark;
  };
  publish(count, TileState::kOwnCount);
  if (blockIdx.x != 0) __nanosleep(kLookBackFirstPause);
  std::uint64_t before = 0;
  for (unsigned end = blockIdx.x;;) {
    const std::uint64_t word = lane() < end ? states[end - 1 - lane()].word : TileState::kCountSoFar;
    const unsigned so_far = ballot((word & TileState::kCountSoFar) != 0);
    const unsigned needed = so_far ^ (so_far - 1);  // the lanes up to the nearest running count, or all
    if ((ballot(word == 0) & needed) != 0) {
      __nanosleep(kLookBackPause);
      continue;
    }
    if ((needed >> lane() & 1) != 0) before += word >> TileState::kMarkBits;
    if (so_far != 0) break;
    end -= kLanes;
  }
  before = warp_sum(before);
  publish(before + count, TileState::kCountSoFar);
  return before;
}

}  // namespace brushfire::detail::gpu
