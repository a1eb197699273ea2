// Flows are an all-or-nothing assignment: a search from each source until its targets are settled, and then
// the engine's backward pass along one tree of shortest paths.
#include <brushfire/algorithms/analyses/analysis.hpp>
#include <brushfire/algorithms/distances/grouped_pairs.hpp>
#include <brushfire/algorithms/flows.hpp>

#include <array>

namespace brushfire {
namespace {

struct WriteLength {
  double* lengths;
  BRUSHFIRE_HD void operator()(const Reach& reach) const { lengths[reach.target] = reach.label<double>(); }
};

}  // namespace

Flows flows(Context& context, std::span<const VertexPair> pairs, std::span<const double> amounts,
            const AnalysisOptions& options) {
  detail::check_graph_for(context, options, "flows");
  detail::check_amounts(amounts, pairs.size(), "pair");
  detail::GroupedPairs grouped(pairs, context.graph().vertices(), [] { return true; });
  if (options.detail != nullptr) grouped.keep_share(options.detail->rank, options.detail->count);
  std::vector<double> sorted;
  for (const std::size_t place : grouped.places) sorted.push_back(amounts[place]);

  const Array<double> uploaded = context.upload(sorted);
  const Array<double> of_edges = filled(context, context.graph().edges(), 0.0);
  const Array<double> lengths = filled(context, sorted.size(), kUnreached<double>);
  Searches searches = grouped.searches();
  searches.loads = {.amounts = uploaded.data(), .along_edges = of_edges.data()};
  detail::analyse(grouped.reversed ? context.reversed() : context, searches, options,
                  WriteLength{lengths.data()});

  std::array<double, 2> totals{};
  auto& [cost, unserved] = totals;
  const Array<double> found = context.download(lengths);
  for (std::size_t i = 0; i < sorted.size(); ++i)
    found[i] == kUnreached<double> ? unserved += sorted[i] : cost += sorted[i] * found[i];
  if (options.detail != nullptr) options.detail->add(totals);
  return {detail::collect(context, of_edges, options), cost, unserved};
}

}  // namespace brushfire
