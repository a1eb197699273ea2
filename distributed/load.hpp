#pragma once

#include <brushfire/distributed/graph.hpp>
#include <brushfire/loaders/load.hpp>

#include <string>
#include <variant>

namespace brushfire::distributed {

/// What a file calls its vertices: the id of vertex 0, where ids are consecutive, or else all of them.
using Ids = std::variant<std::int64_t, VertexIds>;

/// Not collective.
std::string spell(const Ids& ids, GlobalVertex vertex);

struct LoadedGraph {
  Graph graph;
  Ids ids;
  Reading reading;
};

/// Each rank reads its share of a .bfg, .sg, .wsg or Matrix Market file, which must not be compressed. The
/// file and the options mean what they do to `brushfire::load_graph`, and each rank gets about as many arcs.
LoadedGraph load_graph(MPI_Comm communicator, const std::string& path, const LoadOptions& options = {});

}  // namespace brushfire::distributed
