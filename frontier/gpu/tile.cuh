#pragma once

#include <brushfire/frontier/gpu/threads.cuh>

#include <cstdint>

// A block's tile of an array, held in registers. Each warp takes a contiguous part, a row of 32 at a time.
namespace brushfire::detail::gpu {

/// A register's worth of `Storage`: an array of these need not live in memory.
template <class T>
union Slot {
  /// Without a value, a slot that only some threads load would hold its register through the whole kernel.
  __device__ Slot() : bytes{} {}

  T item;
  unsigned char bytes[sizeof(T)];
};

/// The items in tile number `tile`, of `count` in all.
template <unsigned Tile>
__device__ unsigned tile_size(std::uint64_t tile, std::uint64_t count) {
  return count - tile * Tile < Tile ? static_cast<unsigned>(count - tile * Tile) : Tile;
}

/// The caller's item in a row.
template <unsigned Rows>
__device__ unsigned index_in_tile(unsigned row) {
  return (warp_in_block() * Rows + row) * kLanes + lane();
}

/// Items past `size`, which is not 0, repeat the last. Functors then need no guard, which would make each
/// load wait for the one before.
template <unsigned Rows, class T>
__device__ void load_rows(const T* tile, unsigned size, Slot<T> (&items)[Rows]) {
  const T* own = tile + index_in_tile<Rows>(0);
  if (index_in_tile<Rows>(Rows - 1) < size) {
#pragma unroll
    for (unsigned row = 0; row < Rows; ++row) items[row].item = own[row * kLanes];
  } else {
    const T last = tile[size - 1];
#pragma unroll
    for (unsigned row = 0; row < Rows; ++row) {
      items[row].item = last;
      if (index_in_tile<Rows>(row) < size) items[row].item = own[row * kLanes];
    }
  }
}

/// How many of the caller's rows hold an item of its own.
template <unsigned Rows>
__device__ unsigned rows_within(unsigned size) {
  return min((size - min(index_in_tile<Rows>(0), size) + kLanes - 1) / kLanes, Rows);
}

/// Sets the cells of the rows past `size`.
template <unsigned Rows>
__device__ void pad_rows(unsigned (&cells)[Rows], unsigned size, unsigned padding) {
  const unsigned filled = rows_within<Rows>(size);
  if (__builtin_expect(filled == Rows, 1)) return;
#pragma unroll
  for (unsigned row = 0; row < Rows; ++row) cells[row] = row < filled ? cells[row] : padding;
}

}  // namespace brushfire::detail::gpu
