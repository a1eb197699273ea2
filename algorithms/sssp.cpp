// Shortest paths lower each vertex's distance to a neighbour's plus the arc between, until none can fall.
// That is the engine's `relax` with addition. The order of the work, and so Δ, is the engine's choice.
// Real sums round the same way in any order of work, so they equal those of Dijkstra's algorithm bit for bit.
#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/engine/traverse.hpp>

#include <cstdint>

namespace brushfire {
namespace {

struct RealSum {
  using Label = double;

  [[nodiscard]] BRUSHFIRE_HD static Label extend(Label distance, Label weight) { return distance + weight; }
};

/// Sums stop at `TooFar`, so an overflow shows as that label and never as a short distance.
template <class Unsigned, Unsigned TooFar>
struct ExactSum {
  using Label = Unsigned;
  static constexpr Label kTooFar = TooFar;

  [[nodiscard]] BRUSHFIRE_HD static Label extend(Label distance, Label weight) {
    return weight < kTooFar - distance ? distance + weight : kTooFar;
  }

  static bool overflowed(const Traversal& traversal, const PreparedGraph& graph) {
    const double longest_possible = graph.max_weight() * graph.graph().vertices();
    return longest_possible >= static_cast<double>(kTooFar) && traversal.holds(kTooFar);
  }
};

using NarrowSum = ExactSum<std::uint32_t, 0xFFFF'FFFE>;
using WideSum = ExactSum<std::uint64_t, std::uint64_t{1} << 63>;

template <class Weight>
bool weighs_in(const Context& context) {
  return std::holds_alternative<Array<const Weight>>(context.graph().graph().weights());
}

}  // namespace

Paths sssp(Context& context, std::span<const Vertex> sources, const Options& options) {
  const bool unweighted = std::holds_alternative<std::monostate>(context.graph().graph().weights());
  if (unweighted && options.delta == 0) return bfs(context, sources, options);
  if (weighs_in<double>(context) || weighs_in<float>(context)) {
    return Paths(relax(context, RealSum{}, sources, options));
  }
  // Narrow labels halve the memory traffic, so they are worth a try.
  if (!weighs_in<std::int64_t>(context)) {
    Traversal narrow = relax(context, NarrowSum{}, sources, options);
    if (!NarrowSum::overflowed(narrow, context.graph())) return Paths(std::move(narrow));
  }
  Traversal wide = relax(context, WideSum{}, sources, options);
  if (WideSum::overflowed(wide, context.graph())) {
    throw InputError("a distance is past 63 bits: scale the weights down, or store them as reals");
  }
  return Paths(std::move(wide));
}

}  // namespace brushfire
