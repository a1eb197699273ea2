#pragma once

#include <brushfire/engine/graph.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace brushfire::detail::hierarchy {

/// A graph without its directions, weights, loops and parallel arcs.
struct Skeleton {
  std::vector<std::uint32_t> offsets{0};
  std::vector<Vertex> neighbours;

  [[nodiscard]] Vertex vertices() const { return static_cast<Vertex>(offsets.size() - 1); }
  [[nodiscard]] std::span<const Vertex> row(Vertex vertex) const {
    return {neighbours.data() + offsets[vertex], neighbours.data() + offsets[vertex + 1]};
  }
  /// The neighbours added since the last row are the next one.
  void end_row() { offsets.push_back(static_cast<std::uint32_t>(neighbours.size())); }
  /// The same, where they may repeat.
  void end_row_without_repeats();
};

Skeleton skeleton_of(const Graph& graph);

}  // namespace brushfire::detail::hierarchy
