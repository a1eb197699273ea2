#pragma once

#include <cstdint>

namespace brushfire::detail {

/// The shared end of a two-level queue. `*size` counts every item appended, so a size above `capacity`
/// reports an overflow; nothing is written past the end.
template <class T>
struct Queue {
  T* items;
  std::uint64_t* size;
  std::uint64_t capacity;
};

}  // namespace brushfire::detail
