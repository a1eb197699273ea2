#pragma once

#include <brushfire/engine/hierarchy/metric.hpp>

#include <cstdint>
#include <optional>
#include <vector>

// One pair, on the calling thread. Everything lies in host memory.
namespace brushfire::detail::hierarchy {

/// The lower ends of the arcs that end at each rank, ascending.
struct LowerEnds {
  explicit LowerEnds(const Hierarchy& hierarchy);

  [[nodiscard]] std::span<const Vertex> of(Vertex rank) const {
    return {ends.data() + first[rank], ends.data() + first[rank + 1]};
  }

  std::vector<std::uint32_t> first;
  std::vector<Vertex> ends;
};

/// The graph that a hierarchy was made from.
struct Streets {
  Rows rows;  ///< With their edges.
  WeightColumn weight_of_edge;
};

struct Route {
  std::vector<Vertex> vertices;
  std::vector<Edge> edges;
};

std::optional<Distance> find_distance(const Hierarchy& hierarchy, const Metric& metric, Vertex source,
                                      Vertex target);

/// Empty if there is no path. No vertex repeats, and of parallel edges it takes the lightest, and then the
/// first.
Route find_route(const Hierarchy& hierarchy, const Metric& metric, const LowerEnds& lower,
                 const Streets& streets, Vertex source, Vertex target);

}  // namespace brushfire::detail::hierarchy
