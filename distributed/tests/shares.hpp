#pragma once

#include <brushfire/loaders/assembly/graph_access.hpp>

#include <algorithm>

#include "engine/graphs.hpp"
#include "ranks.hpp"

namespace brushfire::test {

/// Cuts the graph at random places, inside rows too. Some ranks get nothing.
inline distributed::Share share_of(const Graph& graph, const Group& group, Random& random) {
  using Cut = std::pair<Vertex, std::uint64_t>;  // a row, and an arc in it
  std::vector<Cut> cuts{{0, 0}, {graph.vertices(), graph.arcs()}};
  while (cuts.size() <= group.size()) {
    const std::uint64_t kind = random() % 8;
    const std::uint64_t arc = random() % (graph.arcs() + 1);
    const auto row = static_cast<Vertex>(random() % (graph.vertices() + 1));
    cuts.push_back(kind == 0                        ? cuts[random() % cuts.size()]
                   : kind < 4 && arc < graph.arcs() ? Cut(detail::row_of(graph, arc), arc)
                                                    : Cut(row, detail::offset_of(graph, row)));
  }
  std::ranges::sort(cuts);
  const auto [first, begin] = cuts[group.rank()];
  const auto [last, end] = cuts[group.rank() + 1];
  const Array<std::uint64_t> offsets(last + (end > detail::offset_of(graph, last) ? 2 : 1) - first);
  for (std::size_t row = 0; row < offsets.size(); ++row)
    offsets[row] = std::clamp(detail::offset_of(graph, first + row), begin, end) - begin;
  const std::vector<GlobalVertex> targets(graph.targets().begin() + begin, graph.targets().begin() + end);
  distributed::Share share{first,
                           Array<const std::uint64_t>(offsets),
                           Array<GlobalVertex>::copy_of(targets),
                           {},
                           graph.directed() ? Symmetry::kDirected : Symmetry::kUndirected};
  detail::with_weights(graph, [&, from = begin]<class Column>(const Column& weights) {
    share.weights = Column::copy_of(weights.span().subspan(from, targets.size()));
  });
  return share;
}

}  // namespace brushfire::test
