#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <cstdint>

// A set as a bitmap: an array of words, with item i at bit i % 32 of word i / 32. A word is as wide as a
// warp, so one ballot makes one word.
namespace brushfire::detail {

using Word = std::uint32_t;
inline constexpr unsigned kWordBits = 32;

template <class Count>
BRUSHFIRE_HD constexpr Count ceil_div(Count count, std::uint64_t divisor) {
  return static_cast<Count>((count + divisor - 1) / divisor);
}

template <class Count>
BRUSHFIRE_HD constexpr Count words_for(Count items) {
  return ceil_div(items, kWordBits);
}

BRUSHFIRE_HD constexpr Word bit_of(std::uint64_t item) { return Word{1} << (item % kWordBits); }

BRUSHFIRE_HD inline bool contains(const Word* bitmap, Vertex item) {
  return (bitmap[item / kWordBits] & bit_of(item)) != 0;
}

}  // namespace brushfire::detail
