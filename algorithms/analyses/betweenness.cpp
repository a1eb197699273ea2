// Betweenness is what passes each vertex or edge when every source sends a unit to every vertex, shared
// equally among the shortest paths (Brandes, "A faster algorithm for betweenness centrality", 2001). That is
// the engine's backward pass with split loads.
#include <brushfire/algorithms/analyses/analysis.hpp>
#include <brushfire/algorithms/analyses/parallel_edges.hpp>
#include <brushfire/algorithms/analyses/zero_cycle.hpp>

namespace brushfire {
namespace {

struct Scale {
  double* sums;
  double factor;
  BRUSHFIRE_HD void operator()(std::uint64_t index) const { sums[index] *= factor; }
};

Array<double> add_up_loads(Context& context, bool of_edges, const Pivots& pivots,
                           const AnalysisOptions& options) {
  const PreparedGraph& graph = context.graph();
  const std::vector<Vertex> sources = detail::deal(detail::list_pivots(pivots, graph.vertices()), options);
  const Array<double> sums = filled(context, of_edges ? graph.edges() : graph.vertices(), 0.0);
  Loads loads{.split = true};
  (of_edges ? loads.along_edges : loads.through_vertices) = sums.data();
  try {
    detail::analyse(context, {.sources = sources, .loads = loads}, options);
  } catch (const TiedCycleError& error) {
    detail::refuse_zero_cycle(context, error.source());
  }
  const double scale = detail::scale_of(pivots, graph.vertices()) / (graph.directed() ? 1 : 2);
  for_each(context, sums.size(), Scale{sums.data(), scale});
  return detail::collect(context, sums, options);
}

Array<double> find_betweenness(Context& context, bool of_edges, const Pivots& pivots,
                               const AnalysisOptions& options) {
  detail::check_graph_for(context, options, "betweenness");
  if (!detail::has_parallel_arcs(context)) return add_up_loads(context, of_edges, pivots, options);
  const detail::MergedEdges merged(context.graph(), options.hops);
  Context own(merged.graph());
  const Array<double> values = add_up_loads(own, of_edges, pivots, options);
  return of_edges ? merged.share_out(values) : values;
}

}  // namespace

Array<double> betweenness(Context& context, const Pivots& sources, const AnalysisOptions& options) {
  return find_betweenness(context, false, sources, options);
}

Array<double> edge_betweenness(Context& context, const Pivots& sources, const AnalysisOptions& options) {
  return find_betweenness(context, true, sources, options);
}

}  // namespace brushfire
