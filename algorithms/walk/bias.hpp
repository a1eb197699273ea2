#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace brushfire::detail::walks {

/// A slot of the table in which a call remembers what two hubs have in common; see exact_step.hpp. Both words
/// start with all bits set, and each is written once.
struct MemoSlot {
  std::uint64_t key;
  std::uint64_t near_shares;
};

/// node2vec's biases. An arc leads *back* to the walker's previous vertex, or *near*, to where that vertex
/// has an arc too, or *far*. The odds of these three kinds are divided by p, 1 and q.
///
/// Both backends must round alike, and a compiler may fuse a product with a sum. So the steps that use these
/// numbers never add a product.
struct Bias {
  double p = 1;
  double q = 1;

  // A trial keeps its arc if a random word is below that of its kind. Near or far arcs are always kept.
  std::uint64_t back_below = 0;
  std::uint64_t near_below = 0;
  std::uint64_t far_below = 0;
  /// Where a way back is likelier still, the shares of it that make one share more than trials give it.
  /// Otherwise 0.
  double shares_per_surplus = 0;

  bool parallel_arcs = false;  ///< Whether the graph has any.
  MemoSlot* memo = nullptr;    ///< Null if no row is long enough to need it.

  static Bias of(double p, double q) {
    const double least = std::min(q, 1.0);
    const auto below = [least](double divisor) {
      return static_cast<std::uint64_t>(std::llround(std::ldexp(std::min(least / divisor, 1.0), 32)));
    };
    constexpr double kNoOverflow = 0x1p-900;
    return {p, q, below(p), below(1), below(q), p < least ? std::max(p / (least - p), kNoOverflow) : 0};
  }

  [[nodiscard]] BRUSHFIRE_HD bool any() const { return p != 1 || q != 1; }
};

}  // namespace brushfire::detail::walks
