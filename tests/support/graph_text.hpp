#pragma once

#include <brushfire/loaders/assembly/graph_access.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/vertex_ids.hpp>

#include <string>

namespace brushfire::test {

/// Every arc in the file's own ids, as in "1>2:5 2>3:0.5", or "1>2 2>3" without weights.
inline std::string arcs_of(const Graph& graph, const VertexIds& ids) {
  const bool weighted = !std::holds_alternative<std::monostate>(graph.weights());
  std::string text;
  detail::for_each_arc(graph, 0, graph.arcs(), [&](Vertex from, Vertex to, auto weight) {
    text += detail::concat(text.empty() ? "" : " ", ids.spell(from), ">", ids.spell(to));
    if (weighted) text += detail::concat(":", weight);
  });
  return text;
}

}  // namespace brushfire::test
