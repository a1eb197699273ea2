#pragma once

#include <brushfire/engine/graph.hpp>

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <variant>

// Ways to read a graph whatever the types of its arrays.
namespace brushfire::detail {

inline std::uint64_t offset_of(const Graph& graph, std::size_t row) {
  return std::visit([&](const auto& offsets) -> std::uint64_t { return offsets[row]; }, graph.offsets());
}

inline Vertex row_of(const Graph& graph, std::uint64_t arc) {
  const auto search = [&](const auto& offsets) {
    return std::upper_bound(offsets.begin(), offsets.end(), arc) - offsets.begin();
  };
  return static_cast<Vertex>(std::visit(search, graph.offsets()) - 1);
}

/// Calls use(array) if the graph has weights.
template <class Use>
void with_weights(const Graph& graph, Use use) {
  std::visit(
      [&]<class WeightArray>(const WeightArray& weights) {
        if constexpr (!std::is_same_v<WeightArray, std::monostate>) use(weights);
      },
      graph.weights());
}

inline std::int64_t wide_weight(std::monostate, std::uint64_t) { return 1; }
template <class Weight>
auto wide_weight(const Array<const Weight>& weights, std::uint64_t arc) {
  return static_cast<std::conditional_t<std::is_integral_v<Weight>, std::int64_t, double>>(weights[arc]);
}

/// Calls visit(from, to, weight) for the arcs from `begin` up to `end`. The weight is an int64 or a double.
template <class Visit>
void for_each_arc(const Graph& graph, std::uint64_t begin, std::uint64_t end, Visit visit) {
  std::visit(
      [&](const auto& weights) {
        std::uint64_t arc = begin;
        for (Vertex from = row_of(graph, begin); arc < end; ++from) {
          const std::uint64_t row_end = std::min(end, offset_of(graph, from + 1));
          for (; arc < row_end; ++arc) visit(from, graph.targets()[arc], wide_weight(weights, arc));
        }
      },
      graph.weights());
}

}  // namespace brushfire::detail
