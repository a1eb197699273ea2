#pragma once

#include <brushfire/engine/graph.hpp>
#include <brushfire/frontier/cpu/team.hpp>
#include <brushfire/frontier/error.hpp>
#include <brushfire/loaders/assembly/graph_access.hpp>

#include <atomic>
#include <cmath>
#include <span>

namespace brushfire::python {

/// Gives each vertex the parent that SciPy's Dijkstra does: of those on a shortest path the nearest, which it
/// settles first, and of equals the highest. Only a strictly nearer vertex is taken, so no cycle can form.
/// Returns how many reached vertices still have no parent. No weight may be negative.
inline std::uint64_t break_ties_like_scipy(const Graph& graph, std::span<const double> distances,
                                           std::span<Vertex> parents) {
  if (distances.size() != graph.vertices() || parents.size() != graph.vertices()) {
    throw InputError("the arrays must have an entry for each vertex");
  }
  const auto offer = [&](Vertex from, Vertex to) {
    const auto loses = [&](Vertex held) {
      return held >= graph.vertices() || distances[from] < distances[held] ||
             (distances[from] == distances[held] && from > held);
    };
    const std::atomic_ref parent(parents[to]);
    for (Vertex held = parent.load(); loses(held) && !parent.compare_exchange_weak(held, from);) {
    }
  };
  const auto offer_all = [&](const auto& offsets, const auto& weights) {
#pragma omp parallel for schedule(dynamic, 1024) num_threads(detail::cpu::threads_for(graph.arcs() / 4))
    for (Vertex from = 0; from < graph.vertices(); ++from) {
      const double here = distances[from];
      if (std::isinf(here)) continue;
      for (auto arc = offsets[from]; arc < offsets[from + 1]; ++arc) {
        const Vertex to = graph.targets()[arc];
        const double there = here + static_cast<double>(detail::wide_weight(weights, arc));
        if (there == distances[to] && here < there && !std::isinf(there)) offer(from, to);
      }
    }
  };
  std::visit(offer_all, graph.offsets(), graph.weights());

  std::uint64_t orphans = 0;
  for (Vertex vertex = 0; vertex < graph.vertices(); ++vertex) {
    orphans += parents[vertex] == kNoVertex && !std::isinf(distances[vertex]) ? 1 : 0;
  }
  return orphans;
}

}  // namespace brushfire::python
