#pragma once

#include <brushfire/engine/edges.hpp>
#include <brushfire/frontier/error.hpp>

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/range/iterator_range.hpp>

#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

// Boost.Graph graphs to Brushfire's. No other header includes this one, so only its users need Boost.
namespace brushfire {
namespace detail {

/// The narrowest of the library's weight types that holds a `Value`.
template <class Value>
using WeightFor = std::conditional_t<
    std::is_integral_v<Value>,
    std::conditional_t<std::numeric_limits<Value>::digits <= 31, std::int32_t, std::int64_t>,
    std::conditional_t<std::is_same_v<Value, float>, float, double>>;

template <class Value>
WeightFor<Value> as_weight(Value value) {
  if constexpr (std::is_unsigned_v<Value> && sizeof(Value) >= sizeof(std::int64_t)) {
    if (value >> 63 != 0) throw InputError("the weight " + std::to_string(value) + " is past 63 bits");
  }
  return static_cast<WeightFor<Value>>(value);
}

/// `each_edge` hears of every edge, in the order of the ends that are returned.
template <class BoostGraph, class IndexMap, class EachEdge>
auto boost_ends(const BoostGraph& graph, const IndexMap& index, EachEdge each_edge) {
  struct {
    std::vector<Vertex> from, to;
    EdgeOptions options;
  } ends;
  const std::uint64_t count = num_vertices(graph);
  if (count > kMaxVertices) throw InputError(std::to_string(count) + " vertices are more than the limit");
  ends.options = {.vertices = count, .undirected = boost::is_undirected_graph<BoostGraph>::value};
  for (const auto vertex : boost::make_iterator_range(vertices(graph))) {
    for (const auto edge : boost::make_iterator_range(out_edges(vertex, graph))) {
      const auto from = static_cast<Vertex>(get(index, vertex));
      const auto to = static_cast<Vertex>(get(index, target(edge, graph)));
      if (ends.options.undirected && to < from) continue;  // it is listed at both ends
      ends.from.push_back(from);
      ends.to.push_back(to);
      each_edge(edge);
    }
  }
  return ends;
}

}  // namespace detail

/// Copies a VertexListGraph and IncidenceGraph, with the weights of a property map, such as
/// `get(&Road::metres, graph)`. `index` numbers the vertices from 0.
template <class BoostGraph, class WeightMap, class IndexMap>
Graph from_boost(const BoostGraph& graph, const WeightMap& weight, const IndexMap& index) {
  using Value = std::remove_cv_t<typename boost::property_traits<WeightMap>::value_type>;
  std::vector<detail::WeightFor<Value>> weights;
  const auto ends = detail::boost_ends(graph, index, [&](const auto& edge) {
    weights.push_back(detail::as_weight<Value>(get(weight, edge)));
  });
  return from_edges(ends.from, ends.to, weights, ends.options);
}

/// The same, by the graph's `vertex_index`.
template <class BoostGraph, class WeightMap>
Graph from_boost(const BoostGraph& graph, const WeightMap& weight) {
  return from_boost(graph, weight, get(boost::vertex_index, graph));
}

/// The same, with the graph's `edge_weight` property if it has one, and otherwise with the weight 1.
template <class BoostGraph>
Graph from_boost(const BoostGraph& graph) {
  using Properties = typename boost::edge_property_type<BoostGraph>::type;
  if constexpr (boost::lookup_one_property<Properties, boost::edge_weight_t>::found) {
    return from_boost(graph, get(boost::edge_weight, graph));
  } else {
    const auto ends = detail::boost_ends(graph, get(boost::vertex_index, graph), [](const auto&) {});
    return from_edges(ends.from, ends.to, {}, ends.options);
  }
}

}  // namespace brushfire
