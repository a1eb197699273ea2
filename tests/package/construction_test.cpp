#include <brushfire/algorithms/boost_graph.hpp>
#include <brushfire/engine/edges.hpp>

#include <gmock/gmock.h>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>

#include <algorithm>
#include <map>
#include <random>
#include <tuple>
#include <vector>

namespace brushfire {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Arcs = std::vector<std::tuple<Vertex, Vertex, double>>;
using Ids = std::vector<Vertex>;

Arcs arcs_of(const Graph& graph) {
  Arcs arcs;
  const auto& offsets = std::get<Array<const std::uint32_t>>(graph.offsets());
  for (Vertex from = 0; from < graph.vertices(); ++from) {
    for (std::uint32_t arc = offsets[from]; arc < offsets[from + 1]; ++arc) {
      const auto weight = [&]<class Column>(const Column& column) -> double {
        if constexpr (std::is_same_v<Column, std::monostate>) {
          return 1;
        } else {
          return static_cast<double>(column[arc]);
        }
      };
      arcs.emplace_back(from, graph.targets()[arc], std::visit(weight, graph.weights()));
    }
  }
  return arcs;
}

template <class Weight>
bool weighs_in(const Graph& graph) {
  return std::holds_alternative<Array<const Weight>>(graph.weights());
}

TEST(FromEdges, RowsKeepTheOrderOfTheEdges) {
  std::mt19937 random(7);
  for (const bool undirected : {false, true}) {
    Ids from, to;
    std::vector<float> weights;
    Arcs expected;
    for (int edge = 0; edge < 70'000; ++edge) {  // enough for several threads
      const Vertex u = from.emplace_back(random() % 3000);
      const Vertex v = to.emplace_back(random() % 3000);
      expected.emplace_back(u, v, weights.emplace_back(edge));
      if (undirected && u != v) expected.emplace_back(v, u, edge);
    }
    std::stable_sort(expected.begin(), expected.end(),
                     [](const auto& a, const auto& b) { return std::get<0>(a) < std::get<0>(b); });
    const Graph graph = from_edges(from, to, weights, {.undirected = undirected});
    EXPECT_TRUE(weighs_in<float>(graph));
    EXPECT_EQ(graph.directed(), !undirected);
    EXPECT_TRUE(arcs_of(graph) == expected);
  }
}

TEST(FromEdges, CountsVerticesUnlessTold) {
  EXPECT_EQ(from_edges({}, {}).vertices(), 0);
  EXPECT_EQ(from_edges({}, {}, {}, {.vertices = 3}).vertices(), 3);
  EXPECT_EQ(from_edges(Ids{1}, Ids{4}).vertices(), 5);
  EXPECT_EQ(from_edges(Ids{1}, Ids{4}, {}, {.vertices = 9}).vertices(), 9);
}

TEST(FromEdges, NamesWhatIsWrong) {
  const auto refuses = [](const char* text) { return ThrowsMessage<InputError>(HasSubstr(text)); };
  const Ids two{0, 1};
  EXPECT_THAT([&] { from_edges(two, Ids{1}); }, refuses("2 sources but 1 targets"));
  EXPECT_THAT([&] { from_edges(two, two, std::vector{1}); }, refuses("1 weights do not match 2 edges"));
  EXPECT_THAT([&] { from_edges(two, two, {}, {.vertices = 1}); }, refuses("edge 1 touches vertex 1"));
  EXPECT_THAT([&] { from_edges(two, Ids{kNoVertex, 0}); }, refuses("edge 0 touches vertex 4294967295"));
  EXPECT_THAT([&] { from_edges({}, {}, {}, {.vertices = kNoVertex}); }, refuses("more than the limit"));
}

TEST(FromBoost, TakesTheWeightPropertyAndMirrorsUndirectedEdges) {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property,
                        boost::property<boost::edge_weight_t, short>>
      boost_graph(4);
  add_edge(2, 0, 7, boost_graph);
  const Graph graph = from_boost(boost_graph);
  EXPECT_EQ(graph.vertices(), 4);
  EXPECT_FALSE(graph.directed());
  EXPECT_TRUE(weighs_in<std::int32_t>(graph));
  EXPECT_EQ(arcs_of(graph), (Arcs{{0, 2, 7}, {2, 0, 7}}));
}

TEST(FromBoost, TakesBundledWeightsAndAnyIndex) {
  struct Road {
    std::uint64_t metres;
  };
  using Roads = boost::adjacency_list<boost::listS, boost::listS, boost::directedS, boost::no_property, Road>;
  Roads roads;
  const auto a = add_vertex(roads);
  const auto b = add_vertex(roads);
  const auto edge = add_edge(a, b, Road{12}, roads).first;
  std::map<Roads::vertex_descriptor, int> index{{a, 1}, {b, 0}};
  const auto convert = [&] {
    return from_boost(roads, get(&Road::metres, roads), boost::make_assoc_property_map(index));
  };
  EXPECT_TRUE(weighs_in<std::int64_t>(convert()));
  EXPECT_EQ(arcs_of(convert()), (Arcs{{1, 0, 12}}));
  roads[edge].metres = std::uint64_t{1} << 63;
  EXPECT_THROW(convert(), InputError);
}

TEST(FromBoost, AGraphWithoutWeightsCountsHops) {
  const std::vector<std::pair<int, int>> edges{{0, 1}, {2, 1}};
  const Graph graph = from_boost(
      boost::compressed_sparse_row_graph<>(boost::edges_are_sorted, edges.begin(), edges.end(), 3));
  EXPECT_TRUE(std::holds_alternative<std::monostate>(graph.weights()));
  EXPECT_EQ(arcs_of(graph), (Arcs{{0, 1, 1}, {2, 1, 1}}));
}

}  // namespace
}  // namespace brushfire
