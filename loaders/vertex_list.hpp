#pragma once

#include <brushfire/loaders/load.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace brushfire {

/// The vertex that the graph's file calls `id`. Throws InputError, which says what ids there are.
Vertex find_vertex(const LoadedGraph& graph, std::string_view id);

/// Reads a file with an id on each line. Throws InputError with the file, line and cause.
std::vector<Vertex> read_vertex_list(const std::string& path, const LoadedGraph& graph);

}  // namespace brushfire
