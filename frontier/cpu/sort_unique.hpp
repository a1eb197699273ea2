#pragma once

#include <brushfire/frontier/cpu/multisplit.hpp>
#include <brushfire/frontier/double_buffer.hpp>

#include <algorithm>
#include <cstddef>

namespace brushfire::detail::cpu {

/// Radix-sorts the `count` ids in `ids.in` by their low `bits`, and drops repeats. The survivors end in
/// `ids.in`; their number is returned.
inline std::size_t sort_unique(DoubleBuffer<Vertex>& ids, std::size_t count, unsigned bits) {
  constexpr unsigned kDigitBits = 8;
  constexpr std::size_t kDigits = std::size_t{1} << kDigitBits;
  for (unsigned shift = 0; shift < bits; shift += kDigitBits) {
    multisplit<kDigits>(ids.in, count, ids.out, [shift](Vertex id) { return (id >> shift) % kDigits; });
    ids.swap();
  }
  return static_cast<std::size_t>(std::unique(ids.in, ids.in + count) - ids.in);
}

}  // namespace brushfire::detail::cpu
