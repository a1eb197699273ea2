#pragma once

#include <brushfire/frontier/gpu/bit_ballots.cuh>
#include <brushfire/frontier/gpu/compaction.cuh>
#include <brushfire/frontier/gpu/look_back.cuh>
#include <brushfire/frontier/gpu/runtime.cuh>
#include <brushfire/frontier/gpu/tile.cuh>

#include <algorithm>
#include <cstdint>
#include <type_traits>

// A stable compaction in one pass. Where the engine's tiles take their room by an atomic add, these take it
// in order.
namespace brushfire::detail::gpu {

// A selection says which items are kept. `probes` is the array that every tile loads; `keeps` judges one
// probe; and `item` gives the item of a probe, which if `kLoadsItems` is asked only of those kept.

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

template <class T>
inline constexpr unsigned kCompactRows = rows_for(sizeof(T), kLanes);  // a thread's flags fill one word

template <class T, class Selection>
__global__ void __launch_bounds__(kCompactThreads, kCompactBlocksAtOnce)
    compact_tiles(Selection selection, std::uint64_t count, Queue<T> out, TileState* states) {
  constexpr unsigned kRows = kCompactRows<T>;
  constexpr unsigned kTile = kCompactThreads * kRows;
  __shared__ Compaction compaction;
  const std::uint64_t first = std::uint64_t{blockIdx.x} * kTile;
  const unsigned size = tile_size<kTile>(blockIdx.x, count);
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

  const auto claim_in_order = [&](unsigned end) {
    const unsigned kept = from_lane(end, kLanes - 1);
    const std::uint64_t before = look_back(states, kept);
    if (blockIdx.x == gridDim.x - 1 && lane() == 0) *out.size = before + kept;
    return before;
  };
  const std::uint64_t start =
      compaction.reserve(warp_sum(static_cast<unsigned>(__popc(flags))), claim_in_order);
  const unsigned room = start < out.capacity ? tile_size<kTile>(0, out.capacity - start) : 0;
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

/// `compact_stably` needs a state for each.
template <class T>
std::size_t compaction_tiles(std::uint64_t count) {
  return ceil_div(count, kCompactThreads * kCompactRows<T>);
}

/// Writes the kept items in order, as far as there is room, and sets `*out.size` to their number.
template <class T, class Selection>
void compact_stably(const Selection& selection, std::uint64_t count, const Queue<T>& out, TileState* states,
                    cudaStream_t stream) {
  if (count == 0) return check(cudaMemsetAsync(out.size, 0, sizeof(*out.size), stream), "clearing memory");
  const std::size_t tiles = compaction_tiles<T>(count);
  check(cudaMemsetAsync(states, 0, tiles * sizeof(TileState), stream), "clearing memory");
  launch(compact_tiles<T, Selection>, {static_cast<unsigned>(tiles), kCompactThreads}, stream, selection,
         count, out, states);
}

}  // namespace brushfire::detail::gpu
