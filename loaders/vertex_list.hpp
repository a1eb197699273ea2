#pragma once

#include <brushfire/loaders/load.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace brushfire {

namespace detail {
// For callers that hold the ids without the whole graph.
Vertex find_vertex(const VertexIds& ids, const std::string& graph_name, std::string_view id);
std::vector<Vertex> read_vertex_list(const std::string& path, const VertexIds& ids,
                                     const std::string& graph_name);
}  // namespace detail

/// The vertex that the graph's file calls `id`. Throws InputError, which says what ids there are.
inline Vertex find_vertex(const LoadedGraph& graph, std::string_view id) {
  return detail::find_vertex(graph.ids, graph.reading.name, id);
}

/// Reads a file with an id on each line. Throws InputError with the file, line and cause.
inline std::vector<Vertex> read_vertex_list(const std::string& path, const LoadedGraph& graph) {
  return detail::read_vertex_list(path, graph.ids, graph.reading.name);
}

}  // namespace brushfire
