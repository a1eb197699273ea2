#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/detail/shortest_each.hpp>
#include <brushfire/algorithms/detail/sums.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/engine/batch/rule_searcher.hpp>

#include <limits>

namespace brushfire::detail {
namespace {

struct AnyArc {};

Traversal whole_bfs(Context& context, const Seeds& seeds, const Options& options) {
  return bfs(context, seeds, options).traversal();
}

Traversal whole_sssp(Context& context, const Seeds& seeds, const Options& options) {
  return sssp(context, seeds, options).traversal();
}

struct HasFraction {
  BRUSHFIRE_HD bool operator()(Vertex /*from*/, Vertex /*to*/, double weight) const {
    return weight < 0x1p53 && weight != static_cast<double>(static_cast<std::int64_t>(weight));
  }
};

}  // namespace

void with_searcher(const PreparedGraph& graph, bool hops,
                   const std::function<void(const batch::AnySearcher&)>& use) {
  using batch::RuleSearcher;
  if (hops || graph.weight_type() == WeightType::kUnit)
    return use(RuleSearcher(DiscoverRule<AnyArc>{}, whole_bfs));
  const bool negative = graph.min_weight() < 0;
  if (is_real(graph, hops)) {
    RuleSearcher real(RelaxRule<RealSum>{{negative ? Promises{} : kNoNegativeWeights}}, whole_sssp);
    real.lone_only = graph.distance_bound() >= std::numeric_limits<double>::max() / 2;
    return use(real);
  }
  if (negative) return use(RuleSearcher(RelaxRule<SignedSum>{}, whole_sssp));
  RuleSearcher wide(RelaxRule<WideSum>{}, relax_wide);
  wide.ceiling = WideSum::kTooFar;
  wide.refuse = WideSum::refuse_overflow;
  // Narrow labels halve the memory and its traffic, so they are worth a try.
  RuleSearcher narrow(RelaxRule<NarrowSum>{}, relax_narrow);
  narrow.ceiling = NarrowSum::kTooFar;
  narrow.wider = &wide;
  graph.weight_type() == WeightType::kInt64 ? use(wide) : use(narrow);
}

void shortest_each(Context& context, bool hops, const Searches& searches, batch::AnySink* sink) {
  with_searcher(context.graph(), hops,
                [&](const batch::AnySearcher& searcher) { batch::run(context, searcher, searches, sink); });
}

bool reverses_exactly(Context& context, bool hops) {
  const PreparedGraph& graph = context.graph();
  if (graph.detail().raster) return false;  // a target may be a wall, and a source may not
  if (hops || graph.weight_type() == WeightType::kUnit) return true;
  if (!graph.detail().options.weights || !(graph.min_weight() >= 0)) return false;
  if (!is_real(graph, hops)) return true;
  return graph.distance_bound() < 0x1p53 &&
         reduce(context, arcs_of(context), 0U, HasFraction{}, Maximum{}) == 0;
}

}  // namespace brushfire::detail
