#pragma once

#include "calls.hpp"

#include <brushfire/algorithms/accessibility.hpp>
#include <brushfire/algorithms/centrality.hpp>
#include <brushfire/algorithms/flows.hpp>

#include <nanobind/stl/string.h>

#include <string>
#include <vector>

// The calls that reduce many searches. Their arrays lie in host memory.
namespace brushfire::python {

inline AnalysisOptions analysis_options(bool hops) { return {.hops = hops, .poll = SignalPoll()}; }

template <class T>
void convert_into(const Output& to, const Array<T>& values) {
  with_distances(to, [&](auto items) {
    if (items.size() != values.size()) throw InputError("an array has the wrong number of items");
    std::ranges::copy(values, items.begin());
  });
}

inline void find_centrality(Searcher& searcher, const std::string& kind, const std::optional<Input>& sources,
                            std::optional<std::uint64_t> samples, std::uint64_t seed, bool hops,
                            const Output& to) {
  Pivots pivots;
  if (sources) pivots = items_of<const Vertex>(*sources);
  if (samples) pivots = Samples{*samples, seed};
  if (kind == "eccentricity") {
    return std::visit([&](const auto& values) { convert_into(to, values); },
                      eccentricity(searcher.context(), pivots, analysis_options(hops)));
  }
  const auto find = kind == "closeness"  ? closeness
                    : kind == "harmonic" ? harmonic
                    : kind == "edges"    ? edge_betweenness
                                         : betweenness;
  convert_into(to, find(searcher.context(), pivots, analysis_options(hops)));
}

/// Calls `find(take)` without the GIL, and returns the length of each row and all rows' columns and
/// distances.
template <class Find>
nb::tuple gather_sparse_rows(Find find) {
  auto lengths = std::make_shared<std::vector<std::int64_t>>();
  auto columns = std::make_shared<std::vector<std::int64_t>>();
  auto distances = std::make_shared<std::vector<double>>();
  {
    const GilRelease unlocked;
    find([&](std::size_t /*index*/, SparseRow row) {
      lengths->push_back(static_cast<std::int64_t>(row.columns.size()));
      columns->insert(columns->end(), row.columns.begin(), row.columns.end());
      std::visit([&](auto span) { distances->insert(distances->end(), span.begin(), span.end()); },
                 row.distances);
    });
  }
  const auto as_numpy = []<class T>(const std::shared_ptr<std::vector<T>>& items) {
    return to_numpy(Array<T>(*items, items));
  };
  return nb::make_tuple(as_numpy(lengths), as_numpy(columns), as_numpy(distances));
}

/// The `count` nearest targets, or if that is 0 all that are reached.
template <class Owner>
nb::tuple find_sparse_rows(Owner& owner, const Input& sources, const std::optional<Input>& targets,
                           std::size_t count, bool hops, const Searcher::Limit& limit) {
  const auto from = items_of<const Vertex>(sources);
  const TableTargets to = Searcher::vertices_of(targets);
  const DistanceOptions options{.hops = hops, .max_distance = limit, .poll = SignalPoll()};
  return gather_sparse_rows([&](const SparseRowCallback& take) {
    count > 0 ? nearest(engine_of(owner), from, to, count, take, options)
              : within(engine_of(owner), from, to, take, options);
  });
}

template <class Owner>
void find_accessibility(Owner& owner, const Input& amounts, Distance radius, double decay, bool hops,
                        const Output& to) {
  convert_into(to, accessibility(engine_of(owner), items_of<const double>(amounts), radius, decay,
                                 analysis_options(hops)));
}

inline double find_flows(Searcher& searcher, const Input& sources, const Input& targets, const Input& amounts,
                         bool hops, const Output& to) {
  const Flows found = flows(searcher.context(), Searcher::pairs_of(sources, targets),
                            items_of<const double>(amounts), analysis_options(hops));
  convert_into(to, found.of_edges);
  return found.unserved;
}

inline void bind_analyses(nb::module_& module) {
  const auto any = nb::arg().noconvert();
  const auto maybe = nb::arg().noconvert().none();
  const auto find_diameter = [](Searcher& searcher, bool hops) {
    return diameter(searcher.context(), analysis_options(hops)).length;
  };
  module.def("centrality", find_centrality, any, any, maybe, maybe, any, any, any, WithoutGil());
  module.def("diameter", find_diameter, WithoutGil());
  module.def("sparse_rows", find_sparse_rows<Searcher>, any, any, maybe, any, any, maybe);
  module.def("accessibility", find_accessibility<Searcher>, any, any, any, any, any, any, WithoutGil());
  module.def("flows", find_flows, any, any, any, any, any, any, WithoutGil());
}

}  // namespace brushfire::python
