#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <cstdint>
#include <cstring>
#include <type_traits>

// A compare-and-swap sees a cell as bits. Comparing values instead would spin for ever on NaN, and take -0
// for +0.
namespace brushfire::detail {

struct alignas(16) Bits128 {
  std::uint64_t low;
  std::uint64_t high;

  BRUSHFIRE_HD friend bool operator==(Bits128 a, Bits128 b) { return a.low == b.low && a.high == b.high; }
};

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 16, Bits128,
                                  std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>>;

template <class T>
BRUSHFIRE_HD T from_bits(const BitsOf<T>& bits) {
  return __builtin_bit_cast(T, bits);
}

/// Copies bytes, since `value` may have padding.
template <class T>
BRUSHFIRE_HD BitsOf<T> to_bits(const T& value) {
  BitsOf<T> bits;
  memcpy(&bits, &value, sizeof(T));
  return bits;
}

}  // namespace brushfire::detail
