#pragma once

#include <brushfire/algorithms/paths.hpp>
#include <brushfire/engine/graph.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace brushfire {

enum class Metric { kHops, kWeights };

/// Spells a vertex in a message.
using VertexNamer = std::function<std::string(Vertex)>;

/// Describes the first thing wrong with a result, or returns nothing if it is right. Every distance must
/// equal Boost.Graph's, doubles bit for bit, and the parents must form a tree of real, tight arcs that is
/// rooted in the sources. Empty `parents` skip the tree. Without `name`, messages count vertices from 0.
std::optional<std::string> find_fault(const Graph& graph, Metric metric, std::span<const Vertex> sources,
                                      const Distances& distances, std::span<const Vertex> parents = {},
                                      const VertexNamer& name = {});

}  // namespace brushfire
