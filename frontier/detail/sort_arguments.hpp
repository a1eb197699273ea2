#pragma once

#include <brushfire/frontier/detail/arguments.hpp>
#include <brushfire/frontier/detail/storage.hpp>
#include <brushfire/frontier/double_buffer.hpp>
#include <brushfire/frontier/order.hpp>

#include <cstddef>
#include <span>
#include <type_traits>

namespace brushfire::detail {

/// Calls `check(call, arrays)` on the four buffers.
template <class Key, class Value = NoValue>
void check_buffers(void (*check)(const char*, Arguments), const char* call, std::size_t count,
                   const DoubleBuffer<Key>& keys, const DoubleBuffer<Value>& values = {}) {
  const std::size_t value_count = kHasValues<Value> ? count : 0;
  check(call, Arguments{{"keys.in", std::span(keys.in, count)},
                        {"keys.out", std::span(keys.out, count)},
                        {"values.in", std::span(values.in, value_count)},
                        {"values.out", std::span(values.out, value_count)}});
}

/// Returns the end of the range.
template <class Key>
unsigned checked_end(const BitRange& bits) {
  static_assert(std::is_arithmetic_v<Key> && sizeof(Key) <= 8 && !std::is_same_v<Key, bool>,
                "a key is an integer or a real number");
  const unsigned end = bits.end.value_or(8 * sizeof(Key));
  check_bit_range(bits.begin, end, 8 * sizeof(Key), std::is_integral_v<Key>);
  return end;
}

}  // namespace brushfire::detail
