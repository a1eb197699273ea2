#pragma once

#include <brushfire/engine/graph.hpp>
#include <brushfire/frontier/error.hpp>
#include <brushfire/loaders/output_file.hpp>
#include <brushfire/loaders/vertex_ids.hpp>

#include <string>

// A route index on disk; docs/route-index.md describes the format.
//
//     save_index({index.graph().graph(), index.order()}, "roads.bfi");
//     const IndexFile file = load_index("roads.bfi");
//     const RouteIndex index(PreparedGraph(file.graph), {.order = file.order.span()});
namespace brushfire {

struct IndexFile {
  Graph graph;  ///< Its edges keep their numbers.
  Array<const Vertex> order;
  /// None, or a name for each vertex. Here they need not ascend, though `find` needs them to.
  VertexIds ids{};
};

/// The file appears whole or not at all.
void save_index(const IndexFile& index, const std::string& path);
/// The same, but the commit is left to the caller.
void save_index(const IndexFile& index, OutputFile& file);

/// Throws InputError if it is no index, or is damaged.
IndexFile load_index(const std::string& path);

}  // namespace brushfire
