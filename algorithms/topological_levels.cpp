// Topological levels by Kahn's algorithm: take the vertices that no arc enters, and take their arcs out. The
// round in which a vertex goes is its level. Each vertex that is left has a predecessor that is left too, so
// going from one to the next comes round to a cycle.
#include <brushfire/algorithms/detail/peeling.hpp>
#include <brushfire/algorithms/detail/result.hpp>
#include <brushfire/algorithms/topological_levels.hpp>
#include <brushfire/engine/execute.hpp>

#include <algorithm>
#include <functional>
#include <vector>

namespace brushfire {
namespace {

/// The lowest, so that every run and backend names the same cycle.
struct NotePredecessor {
  Vertex* predecessors;
  BRUSHFIRE_HD void operator()(Vertex from, Vertex to) const { atomic_min(predecessors + to, from); }
};

std::vector<Vertex> find_cycle(Context& context, const Frontier& left) {
  const Array<Vertex> noted = filled(context, context.graph().vertices(), kNoVertex);
  for_each(context, arcs_of(left), NotePredecessor{noted.data()});
  const Array<Vertex> predecessors = context.download(noted);
  Vertex on_cycle = reduce(context, left, kNoVertex, std::identity{}, Minimum{});
  for (Vertex step = 0; step < left.size(); ++step) on_cycle = predecessors[on_cycle];
  std::vector<Vertex> cycle{on_cycle};
  while (predecessors[cycle.back()] != on_cycle) cycle.push_back(predecessors[cycle.back()]);
  std::ranges::reverse(cycle);
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  return cycle;
}

}  // namespace

std::uint32_t topological_levels(Context& context, std::span<std::uint32_t> levels,
                                 const LevelOptions& options) {
  context.graph().detail().require_stored_arcs("a topological order");
  detail::check_room(levels.size(), context.graph().vertices(), "levels");
  const PollScope polling(context, options.poll);
  const Buckets buckets = detail::peel_sources(context, Frontier::all(context));
  if (const Frontier left = buckets.waiting(); !left.empty())
    throw CycleError("the graph has the cycle ", find_cycle(context, left),
                     ", so it has no topological order");
  if (!levels.empty()) context.copy(levels, buckets.rounds());
  return buckets.count();
}

TopologicalLevels topological_levels(Context& context, const LevelOptions& options) {
  const Array<std::uint32_t> levels(context.graph().vertices());
  return {levels, topological_levels(context, levels.span(), options)};
}

}  // namespace brushfire
