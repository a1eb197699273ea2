#pragma once

#include <brushfire/frontier/bitmap.hpp>
#include <brushfire/frontier/gpu/atomics.cuh>
#include <brushfire/frontier/gpu/warp.cuh>
#include <brushfire/frontier/queue.hpp>

#include <cstdint>

namespace brushfire::detail::gpu {

/// The position of set bit number `n` of `word`, counting from 0.
__device__ inline unsigned nth_bit(Word word, unsigned n) {
  unsigned position = 0;
#pragma unroll
  for (unsigned width = kWordBits / 2; width > 0; width /= 2) {
    const unsigned below = __popc((word >> position) & ((1U << width) - 1));
    if (n >= below) {
      n -= below;
      position += width;
    }
  }
  return position;
}

/// Turns flags into a list. It lives in shared memory.
class Compaction {
 public:
  /// Called by the whole grid. Appends `item_at(index)` to `out` for each set bit of `flags_of(word)`.
  /// `flags_of` is called by whole warps on consecutive words, also past `words`, where it must give 0.
  /// The order ascends within each block's tile, which is all that locality needs.
  template <class T, class Flags, class ItemAt>
  __device__ void run(std::uint64_t words, Flags&& flags_of, ItemAt&& item_at, const Queue<T>& out) {
    // A block's warps take words from all over the bitmap, so that a dense stretch is shared out.
    for (std::uint64_t tile = 0; tile * kLanes < words; tile += warps_in_grid()) {
      const std::uint64_t first_word = (tile + warp_in_grid()) * kLanes;
      const Word flags = flags_of(first_word + lane());
      const WarpRuns runs(__popc(flags));
      const std::uint64_t first = reserve(runs.total(), [&](unsigned end) {
        return from_lane(lane() == kLanes - 1 && end != 0 ? fetch_add(out.size, end) : 0, kLanes - 1);
      });
#pragma unroll 2
      for (unsigned i = lane(); i - lane() < runs.total(); i += kLanes) {
        const WarpRuns::Place place = runs.find(i);
        const unsigned bit = nth_bit(from_lane(flags, place.lane), place.index);
        if (i < runs.total() && first + i < out.capacity) {
          out.items[first + i] = item_at((first_word + place.lane) * kWordBits + bit);
        }
      }
    }
  }

  /// Called by the whole block: reserves `count` places for each warp, and returns the first. One warp calls
  /// `claim(end)`, whose last lane has the block's total, to learn where the block's places start.
  template <class Claim>
  __device__ std::uint64_t reserve(unsigned count, Claim&& claim) {
    if (lane() == 0) counts_[warp_in_block()] = count;
    __syncthreads();  // all counts are in, and the last tile's starts have been read
    if (warp_in_block() == 0) {
      const unsigned own = lane() < warps_in_block() ? counts_[lane()] : 0;
      const unsigned end = warp_inclusive_sum(own);
      starts_[lane()] = claim(end) + end - own;
    }
    __syncthreads();  // the starts are known
    return starts_[warp_in_block()];
  }

 private:
  std::uint64_t starts_[kLanes];
  unsigned counts_[kLanes];
};

/// For `Compaction::run`: the flags `test(cell)` over an array, read with coalesced loads.
template <class Cell, class Test>
__device__ Word flags_where(const Cell* cells, std::uint64_t count, std::uint64_t word, Test&& test) {
  constexpr unsigned kInFlight = 8;
  const std::uint64_t first = (word - lane()) * kWordBits + lane();
  Word own = 0;
  for (unsigned row = 0; row < kLanes && first - lane() + row * kWordBits < count; row += kInFlight) {
    Cell loaded[kInFlight];
#pragma unroll
    for (unsigned i = 0; i < kInFlight; ++i) {
      const std::uint64_t index = first + (row + i) * kWordBits;
      loaded[i] = cells[index < count ? index : 0];
    }
#pragma unroll
    for (unsigned i = 0; i < kInFlight; ++i) {
      const std::uint64_t index = first + (row + i) * kWordBits;
      const Word flags = ballot(index < count && test(loaded[i], index));
      if (lane() == row + i) own = flags;
    }
  }
  return own;
}

/// For `Compaction::run`: the flags of a bitmap, which is left empty.
__device__ inline Word take_flags(Word* bitmap, std::uint64_t words, std::uint64_t word) {
  const Word flags = word < words ? bitmap[word] : 0;
  if (flags != 0) bitmap[word] = 0;
  return flags;
}

}  // namespace brushfire::detail::gpu
