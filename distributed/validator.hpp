#pragma once

#include <brushfire/algorithms/validator/validator.hpp>
#include <brushfire/distributed/graph.hpp>

namespace brushfire::distributed {

/// What a search was asked, in the arguments of `bfs` and `sssp`.
struct Question {
  Metric metric;
  std::span<const GlobalVertex> sources;
  std::span<const GlobalVertex> targets{};
  decltype(Options::max_distance) max_distance{};
};

/// Describes the first thing wrong with the ranks' results, or returns nothing if they are right. No rank has
/// the graph for Boost to search, so it checks a proof: no arc shortens a distance, and the parents form a
/// tree of real, tight arcs that is rooted in the sources. Without `name`, messages count vertices from 0.
std::optional<std::string> find_fault(const Graph& graph, const Question& question,
                                      const Distances& distances, std::span<const GlobalVertex> parents,
                                      const std::function<std::string(GlobalVertex)>& name = {});

}  // namespace brushfire::distributed
