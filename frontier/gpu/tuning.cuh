#pragma once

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

/// More than two buckets want larger tiles, so that their runs stay long. The blocks on a multiprocessor cap
/// the registers.
inline constexpr unsigned kSplitThreads = 256;
constexpr unsigned split_rows(unsigned bits) { return bits == 1 ? 16 : 24; }
constexpr unsigned split_blocks_at_once(unsigned bits) { return bits == 1 ? 4 : 3; }

/// While a block waits for its place, many small ones keep the loads coming.
inline constexpr unsigned kCompactThreads = 128;
inline constexpr unsigned kCompactBlocksAtOnce = 8;

/// Polling slows the stores that it waits for. So blocks' states lie this many bytes apart, and a block
/// pauses for these nanoseconds before its first look and between looks.
inline constexpr std::size_t kLookBackSpacing = 32;
inline constexpr unsigned kLookBackFirstPause = 600;
inline constexpr unsigned kLookBackPause = 200;

}  // namespace brushfire::detail::gpu
