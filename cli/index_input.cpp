#include "index_input.hpp"

#include "console.hpp"
#include "reports.hpp"

#include <brushfire/engine/detail/columns.hpp>
#include <brushfire/loaders/index_file.hpp>
#include <brushfire/loaders/io/message.hpp>

#include <algorithm>

namespace brushfire::cli {
namespace {

/// Parallel arcs count as one, as they do in a loaded graph, whose rows ascend.
std::optional<std::string> first_other_arc(const Graph& indexed, const LoadedGraph& loaded) {
  if (indexed.vertices() != loaded.graph.vertices())
    return detail::concat("it has ", indexed.vertices(), " vertices, and the graph ",
                          loaded.graph.vertices());
  const detail::Rows indexed_rows = detail::rows_of(indexed);
  const detail::Rows loaded_rows = detail::rows_of(loaded.graph);
  const auto targets_of = [](const detail::Rows& rows, Vertex vertex) {
    return std::span(rows.targets + rows.offset(vertex), rows.row(vertex).count);
  };
  std::vector<Vertex> known;
  for (Vertex vertex = 0; vertex < indexed.vertices(); ++vertex) {
    const std::span<const Vertex> unsorted = targets_of(indexed_rows, vertex);
    known.assign(unsorted.begin(), unsorted.end());
    std::ranges::sort(known);
    known.erase(std::unique(known.begin(), known.end()), known.end());
    const std::span<const Vertex> given = targets_of(loaded_rows, vertex);
    const auto [in_index, in_graph] = std::ranges::mismatch(known, given);
    if (in_index == known.end() && in_graph == given.end()) continue;
    const bool is_new = in_index == known.end() || (in_graph != given.end() && *in_graph < *in_index);
    return detail::concat("only the ", is_new ? "graph" : "index", " has an arc from ",
                          shown_id(loaded.ids, vertex), " to ",
                          shown_id(loaded.ids, is_new ? *in_graph : *in_index));
  }
  return std::nullopt;
}

}  // namespace

void attach_index(const Arguments& arguments, TimedGraph& graph) {
  if (!arguments.has("index")) return;
  const Stopwatch watch;
  const std::string path = arguments.text("index");
  const IndexFile file = load_index(path);
  if (const auto difference = first_other_arc(file.graph, graph.loaded)) {
    detail::refuse(path, " is the index of another topology than that of ", graph.loaded.reading.name, ": ",
                   *difference, "; build it again, or read the graph with the same options");
  }
  graph.index = {path, file.order};
  graph.ms += watch.ms();
}

double rounding_of(const TimedGraph& graph) {
  const Weights& weights = graph.loaded.graph.weights();
  const bool real = std::holds_alternative<Array<const float>>(weights) ||
                    std::holds_alternative<Array<const double>>(weights);
  return graph.index && real ? kIndexRounding : 0;
}

}  // namespace brushfire::cli
