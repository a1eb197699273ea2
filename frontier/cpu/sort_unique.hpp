#pragma once

#include <brushfire/frontier/cpu/multisplit.hpp>
#include <brushfire/frontier/cpu/stable_compaction.hpp>
#include <brushfire/frontier/double_buffer.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace brushfire::detail::cpu {

/// Unsigned bits in the order of the keys. As in CUB, -0 is +0, and NaNs lie beyond the infinity of their
/// sign.
template <class Key>
std::uint64_t ordered_bits(Key key) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << (8 * sizeof(Key) - 1);
  if constexpr (std::is_floating_point_v<Key>) {
    using Bits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;
    const std::uint64_t bits = key == 0 ? 0 : std::bit_cast<Bits>(key);
    return (bits & kSign) != 0 ? ~bits : bits | kSign;
  } else {
    return static_cast<std::uint64_t>(key) ^ (std::is_signed_v<Key> ? kSign : 0);
  }
}

/// Stably sorts by the bits from `begin` up to `end`. The results end in `in`.
template <bool Descending, class Key, class Value>
void sort_bits(DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values, std::size_t count, unsigned begin,
               unsigned end) {
  constexpr unsigned kDigitBits = 8;
  constexpr std::size_t kDigits = std::size_t{1} << kDigitBits;
  std::array<std::size_t, kDigits + 1> starts;
  for (unsigned shift = begin; shift < end; shift += kDigitBits) {
    const std::size_t mask = (std::size_t{1} << std::min(kDigitBits, end - shift)) - 1;
    const auto digit_of = [shift, mask](Key key) {
      return (Descending ? ~ordered_bits(key) : ordered_bits(key)) >> shift & mask;
    };
    split_pass<kDigits>(SplitColumns<Key, Value>{count, keys.in, keys.out, values.in, values.out}, mask + 1,
                        digit_of, starts.data());
    keys.swap();
    values.swap();
  }
}

/// Leaves in `keys.in` the first key of each run of equal keys, and calls `on_run(first, place)` for each.
template <class Key, class OnRun>
std::size_t first_of_runs(DoubleBuffer<Key>& keys, std::size_t count, OnRun on_run) {
  const std::size_t runs = compact_stably(
      count, count, [in = keys.in](std::size_t i) { return i == 0 || !(in[i] == in[i - 1]); },
      [keys, on_run](std::size_t i, std::size_t place) {
        keys.out[place] = keys.in[i];
        on_run(i, place);
      });
  keys.swap();
  return runs;
}

/// Radix-sorts the `count` ids in `ids.in` by their low `bits`, and drops repeats. The survivors end in
/// `ids.in`; their number is returned.
inline std::size_t sort_unique(DoubleBuffer<Vertex>& ids, std::size_t count, unsigned bits) {
  DoubleBuffer<NoValue> none;
  sort_bits<false>(ids, none, count, 0, bits);
  return first_of_runs(ids, count, [](std::size_t /*first*/, std::size_t /*place*/) {});
}

}  // namespace brushfire::detail::cpu
