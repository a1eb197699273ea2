#pragma once

#include <brushfire/engine/graph.hpp>

#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>
#include <variant>
#include <vector>

namespace brushfire::detail {

/// Integer sums stop here, one past the largest distance, so that they never wrap.
inline constexpr std::uint64_t kPast63Bits = std::uint64_t{1} << 63;

template <class Length>
inline constexpr Length kNoPath = std::is_integral_v<Length> ? std::numeric_limits<Length>::max()
                                                             : std::numeric_limits<Length>::infinity();

using ReferenceDistances = std::variant<std::vector<std::uint64_t>, std::vector<double>>;

/// Boost.Graph's distances over the arcs of `graph`: by Dijkstra under `weights`, none of which may be
/// negative, or by BFS under `std::monostate`.
ReferenceDistances reference_distances(const Graph& graph, const Weights& weights,
                                       std::span<const Vertex> sources);

}  // namespace brushfire::detail
