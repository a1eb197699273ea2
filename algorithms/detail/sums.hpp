#pragma once

#include <brushfire/algorithms/negative_cycle.hpp>
#include <brushfire/engine/execute.hpp>
#include <brushfire/engine/prepare/raster.hpp>
#include <brushfire/engine/promises.hpp>
#include <brushfire/engine/traversal.hpp>

#include <cstdint>
#include <limits>

// The operators of shortest paths: addition, for each type of label.
namespace brushfire::detail {

inline constexpr Promises kNoNegativeWeights{.never_better = true, .heavier_is_worse = true};

struct IntegerSum {
  static constexpr bool kRunsOnHost = true;

  [[noreturn]] static void refuse_overflow() {
    throw InputError("a distance is past 63 bits: scale the weights down, or store them as reals");
  }
};

/// Sums stop at `TooFar`, so an overflow shows as that label and never as a short distance.
template <class Unsigned, Unsigned TooFar>
struct ExactSum : IntegerSum {
  using Label = Unsigned;
  static constexpr Label kTooFar = TooFar;
  Promises promises = kNoNegativeWeights;

  [[nodiscard]] BRUSHFIRE_HD static Label extend(Label distance, Label weight) {
    return weight < kTooFar - distance ? distance + weight : kTooFar;
  }

  static bool overflowed(Context& context, const Traversal& found, const Seeds& /*seeds*/) {
    return context.graph().distance_bound() >= static_cast<double>(kTooFar) && found.holds(kTooFar);
  }
};

using NarrowSum = ExactSum<std::uint32_t, 0xFFFF'FFFE>;
using WideSum = ExactSum<std::uint64_t, std::uint64_t{1} << 63>;

/// For integer weights of either sign. Sums stop at both ends.
struct SignedSum : IntegerSum {
  using Label = std::int64_t;
  static constexpr Label kTooFar = std::numeric_limits<Label>::max() - 1;
  static constexpr Label kTooNear = std::numeric_limits<Label>::lowest();
  Promises promises;

  [[nodiscard]] BRUSHFIRE_HD static Label extend(Label distance, Label weight) {
    if (weight >= 0) return distance < kTooFar - weight ? distance + weight : kTooFar;
    if (distance == kTooFar) return kTooFar;
    return distance > kTooNear - weight ? distance + weight : kTooNear;
  }

  static void watch(const Traversal& so_far, bool converged) {
    const bool too_near = converged && so_far.holds(kTooNear);
    if (!converged || too_near) refuse_negative_cycle(so_far, converged);
    // A route may come back from beyond a limit, so this cannot wait until the limit is applied.
    if (too_near || (converged && so_far.holds(kTooFar))) refuse_overflow();
  }

  static bool overflowed(Context& /*context*/, const Traversal& found, const Seeds& seeds) {
    return seeds.labels() && found.holds(kTooFar);
  }
};

/// Whether an arc's sum is infinite though neither of its terms is, and its target has no other way in.
struct OverflowsAtArc {
  LabelView distances;

  [[nodiscard]] BRUSHFIRE_HD bool leaves(Vertex from) const { return distances.reached(from); }
  BRUSHFIRE_HD bool operator()(Vertex from, Vertex to, double weight) const {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    return weight != kInfinity && distances.label<double>(from) + weight == kInfinity &&
           !distances.reached(to);
  }
};

/// The same on a raster, where every arc is finite, though its weight may have overflowed too.
struct OverflowsAtCell {
  LabelView distances;
  RasterRows rows;

  BRUSHFIRE_HD bool operator()(Vertex cell) const {
    const Row row = distances.reached(cell) ? rows.row(cell) : Row{};
    bool stuck = false;
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc)
      stuck = stuck || !distances.reached(rows.target(arc));
    return stuck;
  }
};

inline namespace BRUSHFIRE_BACKENDS {

struct RealSum {
  using Label = double;
  static constexpr bool kRunsOnHost = true;
  Promises promises;

  /// Minus infinity plus infinity is NaN, which must count as no path.
  [[nodiscard]] BRUSHFIRE_HD static Label extend(Label distance, Label weight) {
    return weight == std::numeric_limits<Label>::infinity() ? weight : distance + weight;
  }

  static void watch(const Traversal& so_far, bool converged) {
    const bool too_near = converged && so_far.holds(-std::numeric_limits<Label>::infinity());
    if (!converged || too_near) refuse_negative_cycle(so_far, converged);
    if (too_near) throw InputError("a distance is below the lowest double: scale the weights down");
  }

  /// A sum past the largest double looks like no path. Beyond a limit it is none that was asked for.
  static bool overflowed(Context& context, const Traversal& found, const Seeds& seeds) {
    // Adding less than this to any double cannot round up to infinity.
    constexpr double kHarmless = 0x1p969;
    const double harmless = seeds.labels() ? kHarmless : std::numeric_limits<double>::max() / 2;
    if (context.graph().distance_bound() < harmless || found.limited()) return false;
    if (const auto& raster = context.graph().detail().raster)
      return reduce(context, Frontier::all(context), 0U, OverflowsAtCell{found.view(), raster->rows()},
                    Maximum{}) != 0;
    return found.detail().holds_anywhere(
        [&] { return reduce(context, arcs_of(context), 0U, OverflowsAtArc{found.view()}, Maximum{}) != 0; });
  }

  [[noreturn]] static void refuse_overflow() {
    throw InputError("a distance overflows, since it is past the largest double: scale the weights down");
  }
};

}  // namespace BRUSHFIRE_BACKENDS

}  // namespace brushfire::detail
