#pragma once

#include "reports.hpp"

#include <brushfire/algorithms/paths.hpp>

#include <algorithm>
#include <limits>
#include <span>
#include <type_traits>

namespace brushfire::cli {

/// A `Summary` in the making, whose integer sum is still exact. Both commands tally blocks of `kRangeItems`
/// distances and then add those in order, so that a real sum's rounding depends on neither threads nor ranks.
template <class Length>
struct DistanceTally {
  std::uint64_t reached = 0;
  Length largest = std::numeric_limits<Length>::lowest();
  std::conditional_t<std::is_integral_v<Length>, __int128_t, double> sum = 0;

  static DistanceTally of(std::span<const Length> block) {
    DistanceTally tally;
    for (const Length distance : block) {
      if (distance != kUnreached<Length>) tally.add({1, distance, distance});
    }
    return tally;
  }

  static Summary summary_of(std::span<const DistanceTally> blocks) {
    DistanceTally total;
    for (const DistanceTally& block : blocks) total.add(block);
    const auto narrow = static_cast<Length>(total.sum);
    return {total.reached, total.reached > 0 ? total.largest : 0,
            narrow == total.sum ? Quantity(narrow) : Quantity(static_cast<double>(total.sum))};
  }

  void add(const DistanceTally& other) {
    reached += other.reached;
    largest = std::max(largest, other.largest);
    sum += other.sum;
  }
};

}  // namespace brushfire::cli
