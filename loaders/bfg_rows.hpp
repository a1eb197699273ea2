#pragma once

#include <brushfire/engine/graph.hpp>
#include <brushfire/loaders/vertex_ids.hpp>

#include <cstdint>
#include <string>
#include <variant>

namespace brushfire::detail {

/// Some consecutive rows of a .bfg file, as views of the mapped file.
struct BfgRows {
  std::uint64_t graph_vertices = 0;
  std::uint64_t graph_arcs = 0;
  bool directed = true;
  /// One more than the rows. They count the whole graph's arcs, so `targets[0]` is arc `offsets[0]`.
  Offsets offsets;
  std::variant<Array<const std::uint32_t>, Array<const std::uint64_t>> targets;
  Weights weights;
};

/// Reads and checks only the blocks of the file that hold `count` rows from `first`, of the graph or of its
/// transpose. A count of 0 gives the sizes. Throws InputError.
BfgRows read_bfg_rows(const std::string& path, std::uint64_t first, std::uint64_t count,
                      bool transposed = false);

/// The first id where ids are consecutive, and otherwise all of them, as a view of the mapped file.
std::variant<std::int64_t, VertexIds> read_bfg_ids(const std::string& path);

}  // namespace brushfire::detail
