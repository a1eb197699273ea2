#pragma once

#include <brushfire/algorithms/paths.hpp>
#include <brushfire/engine/graph.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>

// Each function describes the first thing wrong with a result, or returns nothing if it is right. Without
// `name`, messages count vertices from 0.
namespace brushfire {

enum class Metric { kHops, kWeights };

/// Spells a vertex in a message.
using VertexNamer = std::function<std::string(Vertex)>;

/// Where a search was asked to stop, as in `Options`. What is farther than `max_distance`, or than the
/// farthest target, must be unreached. Under negative weights the targets limit nothing.
struct Extent {
  std::span<const Vertex> targets{};
  std::variant<std::monostate, std::int64_t, double> max_distance{};
};

/// Every distance must equal Boost.Graph's, doubles bit for bit, and the parents must form a tree of real,
/// tight arcs that is rooted in the sources. Empty `parents` skip the tree. Under negative weights the tree
/// may pass through vertices beyond the extent, and a source whose distance is below 0 has a parent like any
/// vertex.
std::optional<std::string> find_fault(const Graph& graph, Metric metric, std::span<const Vertex> sources,
                                      const Distances& distances, std::span<const Vertex> parents = {},
                                      const VertexNamer& name = {}, const Extent& extent = {});

/// The route must lead from a source to `target` over real arcs, pass no vertex twice, and be as long as
/// `distances` says; or be empty, if the target is unreached. `find_fault` checks those distances.
std::optional<std::string> find_route_fault(const Graph& graph, Metric metric,
                                            std::span<const Vertex> sources, const Distances& distances,
                                            Vertex target, std::span<const Vertex> route,
                                            const VertexNamer& name = {});

/// Each vertex's origin must be a source from which it is as far as `distances` says; or `kNoVertex`, if it
/// is unreached. `find_fault` checks those distances.
std::optional<std::string> find_origin_fault(const Graph& graph, Metric metric,
                                             std::span<const Vertex> sources, const Distances& distances,
                                             std::span<const Vertex> origins, const VertexNamer& name = {});

/// The cycle lists each vertex once, in the order of its arcs. They must be real, sum to less than 0, and be
/// reached from a source. Boost's Bellman-Ford must also find a negative cycle, where rounding leaves the sum
/// in doubt, and with integers wherever its V rounds are quick.
std::optional<std::string> find_cycle_fault(const Graph& graph, std::span<const Vertex> sources,
                                            std::span<const Vertex> cycle, const VertexNamer& name = {});

}  // namespace brushfire
