#pragma once

#include <brushfire/algorithms/negative_cycle.hpp>
#include <brushfire/engine/promises.hpp>
#include <brushfire/engine/traversal.hpp>

#include <cstdint>
#include <limits>

// The operators of shortest paths: addition, for each type of label.
namespace brushfire::detail {

inline constexpr Promises kNoNegativeWeights{.never_better = true, .heavier_is_worse = true};

[[noreturn]] inline void refuse_long_distance() {
  throw InputError("a distance is past 63 bits: scale the weights down, or store them as reals");
}

/// Sums stop at `TooFar`, so an overflow shows as that label and never as a short distance.
template <class Unsigned, Unsigned TooFar>
struct ExactSum {
  using Label = Unsigned;
  static constexpr Label kTooFar = TooFar;
  Promises promises = kNoNegativeWeights;

  [[nodiscard]] BRUSHFIRE_HD static Label extend(Label distance, Label weight) {
    return weight < kTooFar - distance ? distance + weight : kTooFar;
  }

  static bool overflowed(const Traversal& traversal, const PreparedGraph& graph) {
    return graph.max_weight() * graph.vertices() >= static_cast<double>(kTooFar) && traversal.holds(kTooFar);
  }
};

using NarrowSum = ExactSum<std::uint32_t, 0xFFFF'FFFE>;
using WideSum = ExactSum<std::uint64_t, std::uint64_t{1} << 63>;

/// For integer weights of either sign. Sums stop at both ends.
struct SignedSum {
  using Label = std::int64_t;
  static constexpr Label kTooFar = std::numeric_limits<Label>::max() - 1;
  static constexpr Label kTooNear = std::numeric_limits<Label>::lowest();

  [[nodiscard]] BRUSHFIRE_HD static Label extend(Label distance, Label weight) {
    if (weight >= 0) return distance < kTooFar - weight ? distance + weight : kTooFar;
    if (distance == kTooFar) return kTooFar;
    return distance > kTooNear - weight ? distance + weight : kTooNear;
  }

  static void watch(const Traversal& so_far, bool converged) {
    const bool too_near = converged && so_far.holds(kTooNear);
    if (!converged || too_near) refuse_negative_cycle(so_far);
    if (too_near || (converged && so_far.holds(kTooFar))) refuse_long_distance();
  }
};

struct RealSum {
  using Label = double;
  Promises promises;

  /// Minus infinity plus infinity is NaN, which must count as no path.
  [[nodiscard]] BRUSHFIRE_HD static Label extend(Label distance, Label weight) {
    return weight == std::numeric_limits<Label>::infinity() ? weight : distance + weight;
  }

  static void watch(const Traversal& so_far, bool converged) {
    const bool too_near = converged && so_far.holds(-std::numeric_limits<Label>::infinity());
    if (!converged || too_near) refuse_negative_cycle(so_far);
    if (too_near) throw InputError("a distance is below the lowest double: scale the weights down");
  }
};

}  // namespace brushfire::detail
