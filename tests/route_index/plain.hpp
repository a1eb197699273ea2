#pragma once

#include <brushfire/algorithms/route_index.hpp>
#include <brushfire/engine/edges.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <vector>

// Holds an index's answers to those of plain searches on the CPU.
namespace brushfire::test {

/// Holds every 63-bit integer and every double.
using AnyLength = long double;
using Lengths = std::vector<AnyLength>;
inline constexpr AnyLength kNever = std::numeric_limits<AnyLength>::infinity();

template <class Items>
void append_lengths(Lengths& lengths, const Items& items) {
  for (const auto item : items)
    lengths.push_back(item == kUnreached<std::remove_const_t<decltype(item)>> ? kNever : item);
}

template <class Engine>
Lengths table_of(Engine&& engine, std::span<const Vertex> sources, TableTargets targets,
                 const DistanceOptions& options = {}) {
  Lengths lengths;
  const auto take = [&](std::size_t /*index*/, TableRow row) {
    std::visit([&](auto span) { append_lengths(lengths, span); }, row);
  };
  distance_table(engine, sources, targets, take, options);
  return lengths;
}

inline bool has_real_weights(const Graph& graph) { return graph.weights().index() > 2; }

/// Integers must be equal, and reals may differ by rounding.
inline testing::AssertionResult agree(const Lengths& found, const Lengths& right, bool real) {
  if (found.size() != right.size())
    return testing::AssertionFailure() << found.size() << " entries for " << right.size();
  for (std::size_t i = 0; i < right.size(); ++i) {
    if (found[i] == right[i] || (real && std::abs(found[i] - right[i]) < 1e-13L * right[i])) continue;
    return testing::AssertionFailure() << "entry " << i << " is " << found[i] << ", not " << right[i];
  }
  return testing::AssertionSuccess();
}

inline AnyLength weight_at(const Weights& weights, Edge edge) {
  return std::visit(
      [&](const auto& array) -> AnyLength {
        if constexpr (requires { array[edge]; }) return array[edge];
        return 1;
      },
      weights);
}

/// Checks a pair's distance, and that its route is a path of that length.
inline void check_pair(const RouteIndex& index, const Graph& graph, const EdgeList& edges, VertexPair pair,
                       AnyLength right) {
  SCOPED_TRACE(testing::Message() << pair.source << " to " << pair.target);
  const auto distance = index.distance(pair.source, pair.target);
  const std::vector<Vertex> route = index.route(pair.source, pair.target);
  const std::vector<Edge> along = index.edges(pair.source, pair.target);
  ASSERT_EQ(distance.has_value(), right != kNever);
  ASSERT_EQ(route.size(), along.size() + (distance ? 1 : 0));
  if (!distance) return;
  ASSERT_EQ(std::holds_alternative<double>(*distance), has_real_weights(graph));
  ASSERT_EQ(route.front(), pair.source);
  ASSERT_EQ(route.back(), pair.target);
  ASSERT_EQ(std::set(route.begin(), route.end()).size(), route.size());
  AnyLength length = 0;
  for (std::size_t i = 0; i < along.size(); ++i) {
    const std::pair ends(edges.from[along[i]], edges.to[along[i]]);
    ASSERT_TRUE(ends == std::pair(route[i], route[i + 1]) ||
                (!graph.directed() && ends == std::pair(route[i + 1], route[i])));
    length += weight_at(edges.weights, along[i]);
  }
  const auto exact = std::visit([](auto value) { return static_cast<AnyLength>(value); }, *distance);
  ASSERT_TRUE(agree({exact, length}, {right, right}, has_real_weights(graph)));
}

}  // namespace brushfire::test
