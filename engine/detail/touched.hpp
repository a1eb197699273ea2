#pragma once

#include <brushfire/frontier/bitmap.hpp>

#include <cstdint>

namespace brushfire::detail {

/// Not a character type, so that a store to it is known to change no other array.
enum class Flag : std::uint8_t { kClear, kSet };

inline constexpr unsigned kPageWords = 32;
inline constexpr unsigned kPageVertices = kPageWords * kWordBits;

/// Where a small traversal has written, so that reading its result and clearing up cost what it touched.
/// There is a flag for each word of 32 vertices, and one for each page of 32 words. Flags take plain stores,
/// for which no step has to wait, as it would for a place in a list.
struct Touched {
  Flag* words = nullptr;
  Flag* pages = nullptr;

  BRUSHFIRE_HD static Vertex pages_for(Vertex vertices) { return ceil_div(vertices, kPageVertices); }

  /// For the GPU, and for one thread on the CPU.
  BRUSHFIRE_HD void set(Vertex vertex, Flag flag = Flag::kSet) const {
    words[vertex / kWordBits] = flag;
    pages[vertex / kPageVertices] = flag;
  }
};

}  // namespace brushfire::detail
