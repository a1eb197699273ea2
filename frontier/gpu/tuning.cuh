#pragma once

#include <brushfire/frontier/gpu/split_pass.cuh>

#include <algorithm>
#include <cstddef>

// The launch shapes of the public primitives, from sweeps on Hopper with 2^26 items of 4 bytes.
namespace brushfire::detail::gpu {

/// The items that a thread holds at once: `most`, or fewer of a type larger than a word.
constexpr unsigned rows_for(std::size_t item_bytes, unsigned most) {
  return static_cast<unsigned>(std::clamp<std::size_t>(4 * most / item_bytes, 1, most));
}

/// A tile of one row must fit shared memory.
inline constexpr std::size_t kLargestSplitItem = 128;

template <unsigned Bits, std::size_t ItemBytes>
using SplitShapeFor = SplitShape<Bits, 256, rows_for(ItemBytes, 16), 4>;

/// Several waves of blocks even out their ends; more would only lengthen the scan.
inline constexpr unsigned kSplitSegments = 4096;

inline constexpr unsigned kCountRows = 16;

}  // namespace brushfire::detail::gpu
