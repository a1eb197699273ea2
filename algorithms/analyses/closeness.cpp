// Closeness and harmonic centrality sum a term of each distance to a vertex. Over all sources, one search
// from that vertex along reversed arcs has them all, and sums them with no atomics. Over a few, each source
// adds its terms to the vertices that it reaches.
#include <brushfire/algorithms/analyses/analysis.hpp>

#include <algorithm>

namespace brushfire {
namespace {

struct Sums {
  double terms;
  double reached;
};

struct Terms {
  bool reciprocal;
  const Vertex* sources;
  double* terms;
  double* reached;

  [[nodiscard]] BRUSHFIRE_HD double term(const Reach& reach) const {
    const auto distance = reach.label<double>();
    return reciprocal && distance != 0 ? 1 / distance : distance;
  }
};

struct SumForSource : Terms {
  using Total = Sums;

  BRUSHFIRE_HD void operator()(const Reach& reach, Sums& sums) const { merge(sums, {term(reach), 1}); }
  BRUSHFIRE_HD static void merge(Sums& sums, const Sums& part) {
    sums = {sums.terms + part.terms, sums.reached + part.reached};
  }
  BRUSHFIRE_HD void finish(std::uint64_t search, const Sums& sums) const {
    terms[sources[search]] = sums.terms;
    if (!reciprocal) reached[sources[search]] = sums.reached - 1;
  }
};

struct AddAtTarget : Terms {
  BRUSHFIRE_HD void operator()(const Reach& reach) const {
    if (reach.vertex == sources[reach.search]) return;
    atomic_add(terms + reach.vertex, term(reach));
    if (!reciprocal) atomic_add(reached + reach.vertex, 1);
  }
};

/// Each vertex's sum of terms; and behind those, unless `reciprocal`, how many other pivots reach each.
Array<double> sum_terms(Context& context, bool reciprocal, const std::vector<Vertex>& pivots,
                        const AnalysisOptions& options) {
  const std::size_t vertices = context.graph().vertices();
  const std::vector<Vertex> own = detail::deal(pivots, options);
  const Array<Vertex> sources = context.upload(own);
  const Array<double> sums = filled(context, (reciprocal ? 1 : 2) * vertices, 0.0);
  const Terms terms{reciprocal, sources.data(), sums.data(), sums.data() + vertices};
  if (pivots.size() == vertices) {
    detail::analyse(context.reversed(), {own}, options, SumForSource{terms});
  } else {
    detail::analyse(context, {own}, options, AddAtTarget{terms});
  }
  return detail::collect(context, sums, options);
}

}  // namespace

Array<double> closeness(Context& context, const Pivots& sources, const AnalysisOptions& options) {
  detail::check_graph_for(context, options, "closeness");
  const Vertex vertices = context.graph().vertices();
  const std::vector<Vertex> pivots = detail::list_pivots(sources, vertices);
  const Array<double> sums = sum_terms(context, false, pivots, options);
  const Array<double> values(vertices);
  for (std::size_t vertex = 0, next = 0; vertex < vertices; ++vertex) {
    const std::size_t itself = next < pivots.size() && pivots[next] == vertex ? 1 : 0;
    const double reached = sums[vertices + vertex];
    const auto others = static_cast<double>(pivots.size() - itself);
    values[vertex] = sums[vertex] > 0 ? reached / sums[vertex] * (reached / others) : 0;
    next += itself;
  }
  return values;
}

Array<double> harmonic(Context& context, const Pivots& sources, const AnalysisOptions& options) {
  detail::check_graph_for(context, options, "harmonic centrality");
  const Vertex vertices = context.graph().vertices();
  const Array<double> values = sum_terms(context, true, detail::list_pivots(sources, vertices), options);
  const double scale = detail::scale_of(sources, vertices);
  for (double& value : values) value *= scale;
  return values;
}

}  // namespace brushfire
