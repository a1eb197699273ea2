// Edges keep their identity in the graphs that are made from a prepared one.

#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/distances.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/algorithms/validator/validator.hpp>
#include <brushfire/algorithms/walk.hpp>
#include <brushfire/engine/detail/columns.hpp>
#include <brushfire/engine/prepare/prepared.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <vector>

#include "components/viewed.hpp"
#include "support/backends.hpp"

namespace brushfire::test {
namespace {

using Vertices = std::vector<Vertex>;
using Reals = std::vector<double>;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

class Derived : public OnBackend {
 protected:
  static Reals reals(const Paths& paths, Vertex vertices) {
    Reals distances(vertices);
    paths.copy_distances(std::span(distances));
    return distances;
  }

  /// Whether searches and walks from a few vertices agree.
  void expect_alike(const PreparedGraph& derived, const Graph& right, bool same_rows) {
    Context context(derived);
    Context fresh = open(right);
    const Vertex vertices = right.vertices();
    for (int search = 0; search < 2; ++search) {
      const Vertices source{static_cast<Vertex>(random_() % vertices)};
      ASSERT_EQ(reals(sssp(context, source), vertices), reals(sssp(fresh, source), vertices));
      ASSERT_EQ(reals(bfs(context, source), vertices), reals(bfs(fresh, source), vertices));
      if (!same_rows) continue;
      const WalkOptions options{.walkers = 50, .steps = 20, .seed = 1, .weighted = true};
      ASSERT_EQ(listed(walk(context, source, options).visits), listed(walk(fresh, source, options).visits));
    }
  }

  template <class Weight>
  std::vector<Weight> draw_weights(std::size_t count) {
    std::vector<Weight> weights(count);
    for (Weight& weight : weights) weight = static_cast<Weight>(random_() % 4000) / 8;
    return weights;
  }
};

TEST_P(Derived, NewWeightsAndReversedViewsEqualGraphsMadeAnew) {
  unsigned plan = 0;
  for (const Edges& shape :
       {path(500), star(5000), lattice(30, 2), uniform(40, 500, random_), power_law(11, 40'000, random_)}) {
    for (const bool undirected : {false, true}) {
      Vertices from, to;
      for (const auto& pair : scrambled(shape, random_).pairs) {
        from.push_back(pair.first);
        to.push_back(pair.second);
      }
      const EdgeOptions options{shape.vertices, undirected};
      const auto first = draw_weights<std::int32_t>(from.size());
      const auto second = draw_weights<double>(from.size());
      const auto third = draw_weights<std::int64_t>(from.size());
      const Graph given = from_edges(from, to, first, options);
      const PreparedGraph graph(given, {.backend = GetParam(), .indexes = ++plan % 3 != 0});
      SCOPED_TRACE(plan);

      expect_alike(graph.with_weights(second), from_edges(from, to, second, options), true);
      expect_alike(graph.with_weights({}), from_edges(from, to, {}, options), true);
      expect_alike(graph.reverse(), from_edges(to, from, first, options), false);
      expect_alike(graph.reverse(), transpose(given), !undirected);
      expect_alike(graph.reverse().with_weights(third), from_edges(to, from, third, options), false);
      expect_alike(graph.with_weights(second).reverse().with_weights(third).reverse(),
                   from_edges(from, to, third, options), true);
      expect_alike(graph, given, true);

      const EdgeList edges = list_edges(graph.with_weights(second).reverse().graph());
      EXPECT_EQ(listed(edges.from), undirected ? from : to);
      EXPECT_EQ(listed(edges.to), undirected ? to : from);
      EXPECT_EQ(listed(std::get<Array<const double>>(edges.weights)), second);
    }
  }
}

TEST_P(Derived, TheEdgesOfPlainRowsAreThoseThatAreListed) {
  for (const Symmetry symmetry : {Symmetry::kDirected, Symmetry::kUndirected}) {
    const Graph given = make_graph(uniform(60, 900, random_), symmetry, Weighing::kSmall, random_);
    const EdgeList edges = list_edges(given);
    const auto weights = draw_weights<float>(edges.from.size());
    const Graph right = from_edges(edges.from.span(), edges.to.span(), weights, {60, !given.directed()});
    const Context context = open(given);
    expect_alike(context.graph().with_weights(weights), right, false);
    if (GetParam() == Backend::kCpu) continue;
    const auto on_card = context.upload(weights);
    expect_alike(
        PreparedGraph(on_device(context, given)).with_weights(std::span<const float>(on_card.span())), right,
        false);
  }
}

TEST(UndirectedRows, BothArcsOfAnEdgeHaveItsNumber) {
  std::mt19937_64 random(3);
  for (const Edges& shape :
       {star(9000), lattice(80, 2), uniform(50, 20'000, random), power_law(12, 60'000, random)}) {
    const Graph graph = make_graph(scrambled(shape, random), Symmetry::kUndirected, Weighing::kSmall, random);
    const EdgeList edges = list_edges(graph);
    const detail::EdgeIds ids = detail::number_edges(graph);
    const detail::Rows rows = detail::rows_of(graph);
    std::vector<int> arcs_of_edge(ids.count);
    for (Vertex from = 0; from < graph.vertices(); ++from) {
      for (std::uint64_t arc = rows.row(from).begin; arc < rows.row(from).end(); ++arc) {
        const Edge edge = detail::column_of(ids).at(arc);
        const Vertex to = rows.target(arc);
        ASSERT_EQ(std::minmax(from, to), std::minmax(edges.from[edge], edges.to[edge]));
        ASSERT_EQ(rows.weights.at<double>(arc), detail::column_of(edges.weights).at<double>(edge));
        arcs_of_edge[edge] += from == to ? 2 : 1;
      }
    }
    EXPECT_THAT(arcs_of_edge, testing::Each(2));
  }
}

TEST(UndirectedRows, AnArcWithoutAMirrorIsNamed) {
  const Graph graph(Array<const std::uint32_t>::copy_of(Vertices{0, 1, 2, 3}),
                    Array<const Vertex>::copy_of(Vertices{1, 0, 1}), {}, Symmetry::kUndirected);
  EXPECT_THAT([&] { list_edges(graph); }, ThrowsMessage<InputError>(HasSubstr("from 2 to 1 has no mirror")));
}

TEST_P(Derived, ShareTheArcsOfTheFirstGraph) {
  const PreparedGraph graph(directed(lattice(20, 2), Weighing::kSmall), {.backend = GetParam()});
  const detail::GraphView& view = graph.detail().view;
  EXPECT_EQ(graph.reverse().detail().view.out.targets, view.in.targets);
  EXPECT_EQ(graph.with_weights(Reals(graph.edges(), 2)).detail().view.out.targets, view.out.targets);
  EXPECT_THAT([&] { static_cast<void>(graph.with_weights(Reals(3))); },
              ThrowsMessage<InputError>(HasSubstr("3 weights")));
}

TEST_P(Derived, ARouteNamesTheLightestOfParallelEdgesAndNoClosedOne) {
  const Graph given = from_edges(Vertices{1, 0, 1, 2, 0}, Vertices{0, 1, 2, 1, 2}, Reals{5, 3, 4, 2, 9},
                                 {.undirected = true});
  Context context = open(given);
  EXPECT_EQ(sssp(context, 0, {.parents = true}).edges(2), (std::vector<Edge>{1, 3}));
  Context closed(context.graph().with_weights(Reals{5, kInfinity, 4, 2, 9}));
  EXPECT_EQ(sssp(closed, 2, {.parents = true}).edges(0), (std::vector<Edge>{3, 0}));
}

TEST_P(Derived, StartsEqualArcsFromAFurtherSource) {
  for (int round = 0; round < 30; ++round) {
    const auto vertices = static_cast<Vertex>(2 + random_() % (round < 24 ? 100 : 8000));
    Vertices from, to, sources;
    for (const auto& pair : uniform(vertices, 3 * std::size_t{vertices}, random_).pairs) {
      from.push_back(pair.first);
      to.push_back(pair.second);
    }
    auto weights = draw_weights<std::int64_t>(from.size());
    Context context = open(from_edges(from, to, weights, {vertices + 1}));
    auto starts = draw_weights<std::int64_t>(1 + random_() % 9);
    for (std::int64_t& start : starts) {
      start -= round % 2 == 0 ? 0 : 250;
      sources.push_back(static_cast<Vertex>(random_() % vertices));
      from.push_back(vertices);
      to.push_back(sources.back());
      weights.push_back(start);
    }
    Context further = open(from_edges(from, to, weights, {vertices + 1}));
    const Reals right = reals(sssp(further, vertices), vertices + 1);
    const Paths found = sssp_from(context, sources, starts, {.parents = true});
    const Reals distances = reals(found, vertices + 1);
    const Array<Vertex> origins = found.origins();
    for (Vertex vertex = 0; vertex < vertices; ++vertex) {
      ASSERT_EQ(distances[vertex], right[vertex]) << round;
      if (right[vertex] == kInfinity) continue;
      double length = kInfinity;
      for (std::size_t i = 0; i < sources.size(); ++i) {
        if (sources[i] == origins[vertex]) length = std::min(length, static_cast<double>(starts[i]));
      }
      for (const Edge edge : found.edges(vertex)) length += static_cast<double>(weights[edge]);
      ASSERT_EQ(length, right[vertex]) << round;
      vertex += vertices / 100;
    }
  }
}

TEST_P(Derived, ARealSumThatOverflowsIsRefused) {
  const auto overflows = ThrowsMessage<InputError>(HasSubstr("overflows"));
  Context context = open(from_edges(Vertices{0, 1}, Vertices{1, 2}, Reals{1e308, 1e308}));
  EXPECT_THAT([&] { sssp(context, 0); }, overflows);
  EXPECT_THAT([&] { pair_distances(context, std::vector<VertexPair>(50, {0, 2})); }, overflows);
  EXPECT_EQ(reals(sssp(context, 0, {.max_distance = 1.5e308}), 3), (Reals{0, 1e308, kInfinity}));
  Context bypassed =
      open(from_edges(Vertices{0, 1, 0, 0}, Vertices{1, 2, 2, 3}, Reals{1e308, 1e308, 1, kInfinity}));
  EXPECT_EQ(reals(sssp(bypassed, 0), 4), (Reals{0, 1e308, 1, kInfinity}));
}

TEST_P(Derived, ACycleThatIsNegativeOnlyByRoundingIsCalledSo) {
  const auto by_rounding = ThrowsMessage<NegativeCycleError>(HasSubstr("rounding"));
  Context zero = open(from_edges(Vertices{0, 1, 2}, Vertices{1, 2, 0}, Reals{0.1, 0.7, -0.8}));
  EXPECT_THAT([&] { sssp(zero, 0); }, by_rounding);
  Context negative(zero.graph().with_weights(Reals{0.1, 0.7, -0.81}));
  EXPECT_THAT([&] { sssp(negative, 0); },
              ThrowsMessage<NegativeCycleError>(testing::Not(HasSubstr("rounding"))));
}

BRUSHFIRE_ON_BOTH_BACKENDS(Derived);

}  // namespace
}  // namespace brushfire::test
