#pragma once

#include <brushfire/engine/prepared_graph.hpp>
#include <brushfire/frontier/array.hpp>

#include <cstddef>
#include <variant>
#include <vector>

namespace brushfire {

/// An array of costs, as a graph whose vertices are its cells in C order; docs/rasters.md is the guide. An
/// arc joins each two neighbouring cells, and weighs the mean of their costs times the length of the step. A
/// cell whose cost is NaN, infinite or negative is a *wall*, and has no arcs.
struct Raster {
  /// They are never written, and must stay as they are while the prepared graph lives.
  std::variant<Array<const float>, Array<const double>> costs{};
  std::vector<std::size_t> shape{};  ///< Two or three extents, of which the last varies fastest.
  bool diagonals = true;             ///< A cell has 8 or 26 neighbours, and not 4 or 6.
  std::vector<double> spacing{};     ///< The length of a step along each axis. By default all are 1.
  bool on_gpu = false;               ///< The costs lie in a GPU's memory, and the graph runs there.
};

/// The undirected graph of a raster. It stores no arcs, and views the costs unless they must go to a GPU. Of
/// the options only `backend` and `stream` count. Traversals and many searches work on it, unless a source is
/// a wall; whatever needs stored arcs throws InputError.
///
/// An `Arc` has the same `edge` both ways, and that is below `edges()`, but not every such number is an edge.
/// `min_weight()` and `max_weight()` are only bounds.
PreparedGraph from_raster(const Raster& raster, const PrepareOptions& options = {});

}  // namespace brushfire
