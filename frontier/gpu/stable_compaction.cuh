#pragma once

#include <brushfire/frontier/gpu/bit_ballots.cuh>
#include <brushfire/frontier/gpu/compaction.cuh>
#include <brushfire/frontier/gpu/runtime.cuh>
#include <brushfire/frontier/gpu/tile.cuh>

#include <algorithm>
#include <cstdint>
#include <span>

// A stable compaction in one pass. Where the engine's tiles take their room by an atomic add, these take it
// in order, by Merrill and Garland's decoupled look-back.
namespace brushfire::detail::gpu {

template <unsigned Threads, unsigned Rows, unsigned Blocks = 1, unsigned Pause = 0, unsigned First = 0,
          unsigned Stride = 1>
struct CompactShape {
  static constexpr unsigned kThreads = Threads, kRows = Rows, kTile = Threads * Rows, kBlocks = Blocks,
                            kPause = Pause, kFirst = First, kStride = Stride;
};

/// A tile's state is one word, so it needs no fence: 0, or a count above one of these marks.
enum TileMark : std::uint64_t { kOwnCount = 1, kCountSoFar = 2 };
inline constexpr unsigned kMarkBits = 2;

/// Called by one warp of each block: publishes the tile's count, and returns that of all earlier tiles.
/// Blocks start in order, so those that it waits for are running.
template <class S>
__device__ inline std::uint64_t look_back(volatile std::uint64_t* states, std::uint64_t count) {
  if (lane() == 0) states[blockIdx.x * S::kStride] = count << kMarkBits | kOwnCount;
  if (S::kFirst) __nanosleep(S::kFirst);
  std::uint64_t before = 0;
  for (unsigned end = blockIdx.x, complete = 0; complete == 0;) {
    const std::uint64_t state = lane() < end ? states[(end - 1 - lane()) * S::kStride] : kCountSoFar;
    const unsigned so_far = ballot((state & kCountSoFar) != 0);
    const unsigned needed = so_far ^ (so_far - 1);  // the lanes up to the nearest running count
    if ((ballot(state == 0) & needed) != 0) {
      if (S::kPause) __nanosleep(S::kPause);
      continue;
    }
    before += (needed >> lane() & 1) != 0 ? state >> kMarkBits : 0;
    complete = so_far;
    end -= kLanes;
  }
  before = warp_sum(before);
  if (lane() == 0) states[blockIdx.x * S::kStride] = (before + count) << kMarkBits | kCountSoFar;
  return before;
}

// A selection says which items are kept. `probes` is the array that every tile loads; `keeps` judges one
// probe; and `item` gives the item of a probe that was kept.

template <class T, class Keep>
struct SelectIf {
  static constexpr bool kLoadsItems = false;
  const T* probes;
  Keep keep;

  __device__ bool keeps(const T& probe, std::uint64_t /*index*/) const {
    return static_cast<bool>(keep(probe));
  }
  __device__ T item(const T& probe, std::uint64_t /*index*/) const { return probe; }
};

/// Loads only the items that are kept, while the block waits for its place.
template <class T, class Flag>
struct SelectFlagged {
  static constexpr bool kLoadsItems = true;
  const Flag* probes;
  const T* items;

  __device__ bool keeps(const Flag& flag, std::uint64_t /*index*/) const { return static_cast<bool>(flag); }
  __device__ T item(const Flag& /*flag*/, std::uint64_t index) const { return items[index]; }
};

template <class T>
struct SelectFirstOfRun {
  static constexpr bool kLoadsItems = false;
  const T* probes;

  __device__ bool keeps(const T& probe, std::uint64_t index) const {
    return !(probe == probes[index == 0 ? 0 : index - 1]) || index == 0;
  }
  __device__ T item(const T& probe, std::uint64_t /*index*/) const { return probe; }
};

template <class S, class T, class Selection>
__global__ void __launch_bounds__(S::kThreads, S::kBlocks)
    compact_tiles(Selection selection, std::uint64_t count, Queue<T> out, std::uint64_t* states) {
  constexpr unsigned kRows = S::kRows;
  __shared__ Compaction compaction;
  const std::uint64_t first = std::uint64_t{blockIdx.x} * S::kTile;
  const auto size = static_cast<unsigned>(std::min<std::uint64_t>(count - first, +S::kTile));
  const std::uint64_t own = first + index_in_tile<kRows>(0);
  Slot<std::remove_cvref_t<decltype(*selection.probes)>> probes[kRows];
  load_rows(selection.probes + first, size, probes);
  unsigned flags = 0;
#pragma unroll
  for (unsigned row = 0; row < kRows; ++row) {
    flags |= selection.keeps(probes[row].item, std::min(own + row * kLanes, count - 1)) ? 1U << row : 0;
  }
  flags &= static_cast<unsigned>((std::uint64_t{1} << rows_within<kRows>(size)) - 1);
  Slot<T> items[kRows];
#pragma unroll
  for (unsigned row = 0; row < kRows; ++row) {
    if (!Selection::kLoadsItems || (flags & 1U << row) != 0)
      items[row].item = selection.item(probes[row].item, own + row * kLanes);
  }

  const std::uint64_t start =
      compaction.reserve(warp_sum(static_cast<unsigned>(__popc(flags))), [&](unsigned end) {
        const unsigned kept = from_lane(end, kLanes - 1);
        const std::uint64_t before = look_back<S>(states, kept);
        if (blockIdx.x == gridDim.x - 1 && lane() == 0) *out.size = before + kept;
        return before;
      });
  const auto room =
      static_cast<unsigned>(std::min<std::uint64_t>(out.capacity - std::min(start, out.capacity), +S::kTile));
  T* places = out.items + start;
  asm("" : "+l"(places));  // or each row would derive the address anew
  unsigned written = 0;
#pragma unroll
  for (unsigned row = 0; row < kRows; ++row) {
    const unsigned lanes = lanes_with_bit(flags, row);
    const unsigned place = written + rank_in(lanes);
    if ((flags & 1U << row) != 0 && place < room) places[place] = items[row].item;
    written += __popc(lanes);
  }
}

template <class T>
using CompactShapeFor = CompactShape<256, std::clamp<unsigned>(128 / sizeof(T), 1, 32), 4>;

/// The words of scratch that `compact_stably` needs.
template <class T, class S = CompactShapeFor<T>>
std::size_t compaction_states(std::uint64_t count) {
  return ceil_div(count, S::kTile) * S::kStride;
}

/// Writes the kept items in order, as far as there is room, and sets `*out.size` to their number.
template <class T, class Selection, class S = CompactShapeFor<T>>
void compact_stably(const Selection& selection, std::uint64_t count, const Queue<T>& out,
                    std::uint64_t* states, cudaStream_t stream, S = {}) {
  if (count == 0) return check(cudaMemsetAsync(out.size, 0, sizeof(*out.size), stream), "clearing memory");
  const std::size_t tiles = compaction_states<T, S>(count);
  check(cudaMemsetAsync(states, 0, tiles * sizeof(*states), stream), "clearing memory");
  launch(compact_tiles<S, T, Selection>, {static_cast<unsigned>(tiles / S::kStride), S::kThreads}, stream,
         selection, count, out, states);
}

}  // namespace brushfire::detail::gpu
