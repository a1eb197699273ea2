#include <brushfire/algorithms/accessibility.hpp>
#include <brushfire/algorithms/distances/table.hpp>
#include <brushfire/algorithms/route_index/state.hpp>
#include <brushfire/frontier/threads.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <thread>

#include "route_index/plain.hpp"
#include "support/backends.hpp"

namespace brushfire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Routes : public OnBackend {
 protected:
  static RouteIndex index_of(const Graph& graph, const RouteIndexOptions& options = {}) {
    return RouteIndex(PreparedGraph(graph, {.backend = GetParam()}), options);
  }

  static Context plain(const Graph& graph) {
    return Context(PreparedGraph(graph, {.backend = Backend::kCpu}));
  }

  std::vector<Vertex> draw(std::size_t count, Vertex vertices) {
    std::vector<Vertex> drawn(count);
    for (Vertex& vertex : drawn) vertex = static_cast<Vertex>(random_() % vertices);
    return drawn;
  }

  /// A lattice with gaps, one-way streets, parallel edges and loops.
  Edges town(Vertex side) {
    Edges streets{side * side};
    for (const auto& [from, to] : lattice(side, 2).pairs) {
      for (int lanes = 0; lanes < 3; ++lanes) {
        if (random_() % 2 == 0)
          streets.pairs.push_back(random_() % 2 == 0 ? std::pair(from, to) : std::pair(to, from));
      }
      if (random_() % 50 == 0) streets.pairs.emplace_back(from, from);
    }
    return scrambled(streets, random_);
  }

  void check_every_query(const RouteIndex& index, const Graph& graph) {
    const bool real = has_real_weights(graph);
    const Vertex vertices = graph.vertices();
    Context context = plain(graph);
    const std::vector<Vertex> sources = draw(37, vertices);
    const Lengths trees = table_of(context, sources, kAllVertices);
    ASSERT_TRUE(agree(table_of(index, sources, kAllVertices), trees, real));

    // Few targets turn the table round, and many make every vertex a stop.
    for (const std::size_t width : {3, 40, 150}) {
      const std::vector<Vertex> targets = draw(width, vertices);
      Lengths right;
      for (std::size_t row = 0; row < sources.size(); ++row) {
        for (const Vertex target : targets) right.push_back(trees[row * vertices + target]);
      }
      ASSERT_TRUE(agree(table_of(index, sources, targets), right, real)) << width;
      const Context memory(index.graph());
      const Array<double> table = memory.allocate<double>(right.size());
      distance_table(index, sources, targets, table.span());
      Lengths written;
      append_lengths(written, memory.download(table));
      ASSERT_TRUE(agree(written, right, true)) << width;
    }

    const EdgeList edges = list_edges(graph);
    std::vector<VertexPair> pairs;
    Lengths right;
    for (std::size_t row = 0; row < sources.size(); ++row) {
      pairs.push_back({sources[row], row == 0 ? sources[row] : draw(1, vertices)[0]});
      right.push_back(trees[row * vertices + pairs.back().target]);
      ASSERT_NO_FATAL_FAILURE(check_pair(index, graph, edges, pairs.back(), right.back()));
    }
    Lengths paired;
    std::visit([&](const auto& found) { append_lengths(paired, found); }, pair_distances(index, pairs));
    ASSERT_TRUE(agree(paired, right, real));
  }
};

TEST_P(Routes, EveryAnswerIsThatOfAPlainSearch) {
  const Edges shapes[] = {town(26), joined(path(70), joined(star(40), clique(45))),
                          uniform(300, 420, random_), Edges{5}};
  for (const Edges& shape : shapes) {
    for (const Weighing weighing : kWeighings) {
      for (const Symmetry symmetry : {Symmetry::kDirected, Symmetry::kUndirected}) {
        SCOPED_TRACE(testing::Message()
                     << shape.vertices << " vertices, weighing " << static_cast<int>(weighing));
        const Graph graph = make_graph(shape, symmetry, weighing, random_);
        ASSERT_NO_FATAL_FAILURE(check_every_query(index_of(graph), graph));
      }
    }
  }
}

TEST_P(Routes, WideSeparatorsAreExactOnOneThreadAndOnSeveral) {
  const Graph graph =
      directed(joined(town(70), joined(lattice(9, 3), uniform(900, 9000, random_))), Weighing::kSmall);
  for (const int count : {1, 3}) {
    set_threads(count);
    check_every_query(index_of(graph), graph);
  }
  set_threads(0);
}

TEST_P(Routes, AnyOrderGivesTheSameAnswers) {
  // In the order of its vertices a path is a tree whose labels no shared memory holds.
  for (const Edges& shape : {town(12), path(3500)}) {
    const Graph graph = make_graph(shape, Symmetry::kUndirected, Weighing::kMostlyZero, random_);
    std::vector<Vertex> order(graph.vertices());
    std::iota(order.begin(), order.end(), 0);
    check_every_query(index_of(graph, {.order = order}), graph);
    order[1] = order[0];
    EXPECT_THAT([&] { index_of(graph, {.order = order}); },
                ThrowsMessage<InputError>(HasSubstr("came before")));
    order.pop_back();
    EXPECT_THROW(index_of(graph, {.order = order}), InputError);
  }
}

TEST_P(Routes, NewWeightsLeaveTheOldIndexAsItWas) {
  for (const Symmetry symmetry : {Symmetry::kDirected, Symmetry::kUndirected}) {
    const Graph graph = make_graph(town(20), symmetry, Weighing::kSmall, random_);
    const RouteIndex index = index_of(graph);
    std::vector<double> closures(index.graph().edges());
    for (double& weight : closures)
      weight = random_() % 9 == 0 ? kUnreached<double> : static_cast<double>(random_() % 50);
    std::vector<std::int32_t> heavy(closures.size(), 1 << 27);
    for (const EdgeWeights& weights : {EdgeWeights(closures), EdgeWeights(heavy), EdgeWeights()}) {
      const RouteIndex changed = index.with_weights(weights);
      check_every_query(changed, index.graph().with_weights(weights).graph());
    }
    check_every_query(index, graph);
    heavy.pop_back();
    EXPECT_THROW(static_cast<void>(index.with_weights(heavy)), InputError);
  }
}

TEST_P(Routes, AReversedGraphKeepsItsEdges) {
  const PreparedGraph reversed =
      PreparedGraph(directed(town(12), Weighing::kSmall), {.backend = GetParam()}).reverse();
  check_every_query(RouteIndex(reversed), reversed.graph());
}

TEST_P(Routes, OfParallelEdgesTheLightestAndThenTheFirstIsTaken) {
  const std::vector<Vertex> from{0, 0, 0, 1};
  const std::vector<Vertex> to{1, 1, 1, 2};
  const RouteIndex index = index_of(from_edges(from, to, std::vector{5, 2, 2, 1}));
  EXPECT_THAT(index.edges(0, 2), ElementsAre(1, 3));
  EXPECT_THAT(index.with_weights(std::vector{1, 2, 2, 1}).edges(0, 2), ElementsAre(0, 3));
}

TEST_P(Routes, IntegersAreExactTo63BitsAndAnErrorPastThem) {
  constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
  const RouteIndex index =
      index_of(from_edges(std::vector<Vertex>{0, 1, 2, 3}, std::vector<Vertex>{1, 2, 3, 4},
                          std::vector<std::int64_t>{kMost - 1, 1, kMost, kMost}));
  EXPECT_EQ(index.distance(0, 2), Distance(kMost));
  EXPECT_EQ(index.distance(4, 0), std::nullopt);
  const std::vector<Vertex> first{0};
  EXPECT_THAT(table_of(index, first, std::vector<Vertex>{2, 1}), ElementsAre(kMost, kMost - 1));
  EXPECT_THAT(table_of(index, first, kAllVertices, {.max_distance = kMost}),
              ElementsAre(0, kMost - 1, kMost, kNever, kNever));
  const auto too_far = ThrowsMessage<InputError>(HasSubstr("63 bits"));
  EXPECT_THAT([&] { static_cast<void>(index.distance(0, 4)); }, too_far);
  EXPECT_THAT([&] { table_of(index, first, kAllVertices); }, too_far);
  EXPECT_THAT(([&] { pair_distances(index, std::vector<VertexPair>{{0, 3}}); }), too_far);
}

TEST_P(Routes, ManySourcesTakeSeveralSweeps) {
  const Graph graph = directed(town(20), Weighing::kSmall);
  const RouteIndex index = index_of(graph);
  const std::vector<Vertex> sources = draw(300, graph.vertices());
  const detail::RouteCall call(index, false);
  detail::hierarchy::Customized cramped = call.customized();
  cramped.most_bytes = 1;
  std::vector<std::int64_t> entries(sources.size() * graph.vertices());
  detail::Table table({.width = graph.vertices()}, false);
  table.buffer = entries.data();
  std::vector<std::size_t> reports;
  sweep(cramped, false,
        {.sources = sources, .progress = [&](std::size_t done, std::size_t) { reports.push_back(done); }},
        table);
  Lengths found;
  append_lengths(found, entries);
  Context context = plain(graph);
  EXPECT_TRUE(agree(found, table_of(context, sources, kAllVertices), false));
  EXPECT_GT(reports.size(), 2);
  EXPECT_EQ(reports.back(), sources.size());
}

TEST_P(Routes, PairsThatShareEndsComeInTheOrderAsked) {
  const Graph graph = directed(town(20), Weighing::kSmall);
  std::vector<VertexPair> pairs(2000);
  for (VertexPair& pair : pairs) pair = {draw(1, 50)[0], draw(1, 400)[0]};
  Context context = plain(graph);
  const auto listed_by = [&](auto&& engine) {
    return listed(std::get<0>(pair_distances(engine, pairs, {.max_distance = std::int64_t{900}})));
  };
  EXPECT_EQ(listed_by(index_of(graph)), listed_by(context));
}

TEST_P(Routes, NearestWithinAndAccessibilityAreThoseOfPlainSearches) {
  const Graph graph = directed(town(50), Weighing::kSmall);
  const RouteIndex index = index_of(graph);
  Context context = plain(graph);
  const std::vector<Vertex> sources = draw(60, graph.vertices());
  const std::vector<Vertex> targets = draw(90, graph.vertices());
  const auto rows_of = [&](auto&& engine, std::int64_t radius) {
    std::vector<std::int64_t> rows;
    const auto take = [&](std::size_t /*index*/, SparseRow row) {
      rows.insert(rows.end(), row.columns.begin(), row.columns.end());
      std::ranges::copy(std::get<0>(row.distances), std::back_inserter(rows));
      rows.push_back(-1);
    };
    nearest(engine, sources, targets, 4, take, {.max_distance = radius});
    within(engine, sources, targets, take, {.max_distance = radius});
    return rows;
  };
  for (const std::int64_t radius : {0, 300, 4000}) {
    EXPECT_EQ(rows_of(index, radius), rows_of(context, radius));
    for (const Vertex gap : {1, 40, 5000}) {
      std::vector<double> amounts(graph.vertices());
      for (Vertex vertex = gap - 1; vertex < amounts.size(); vertex += gap) amounts[vertex] = vertex % 7 + 1;
      EXPECT_THAT(listed(accessibility(index, amounts, radius, 0.001)),
                  testing::Pointwise(testing::DoubleNear(1e-8),
                                     listed(accessibility(context, amounts, radius, 0.001))));
    }
  }
  std::vector<Vertex> all(graph.vertices());
  std::iota(all.begin(), all.end(), 0);
  const auto nearest_by = [&](auto&& engine, std::size_t among) {
    std::vector<std::uint64_t> columns;
    nearest(engine, all, std::span(all).first(among), 1, [&](std::size_t /*index*/, SparseRow row) {
      columns.insert(columns.end(), row.columns.begin(), row.columns.end());
    });
    return columns;
  };
  for (const std::size_t among : {5, 2000}) EXPECT_EQ(nearest_by(index, among), nearest_by(context, among));
  EXPECT_TRUE(detail::plain_searches_pay(index, 2500, 2500, 0, {.max_distance = std::int64_t{300}}));
  EXPECT_FALSE(detail::plain_searches_pay(index, 2500, 2500, 0, {.max_distance = std::int64_t{4000}}));
}

TEST_P(Routes, ThreadsShareAnIndex) {
  const Graph graph = directed(town(20), Weighing::kSmall);
  const RouteIndex index = index_of(graph);
  const EdgeList edges = list_edges(graph);
  const std::vector<Vertex> sources = draw(4, graph.vertices());
  Context context = plain(graph);
  const Lengths right = table_of(context, sources, kAllVertices);
  std::vector<std::jthread> team;
  for (std::size_t row = 0; row < sources.size(); ++row) {
    team.emplace_back([&, row] {
      for (Vertex target = 0; target < graph.vertices(); target += 9)
        check_pair(index, graph, edges, {sources[row], target}, right[row * graph.vertices() + target]);
      EXPECT_TRUE(agree(table_of(index, sources, kAllVertices), right, false));
    });
  }
}

TEST_P(Routes, BadArgumentsAreRefused) {
  const RouteIndex index = index_of(directed(path(3), Weighing::kSmall));
  const std::vector<Vertex> first{0};
  for (const double bad : {-1.0, std::nan(""), -kUnreached<double>}) {
    EXPECT_THAT(([&] {
                  static_cast<void>(index.with_weights(std::vector{1.0, bad}));
                }),
                ThrowsMessage<InputError>(HasSubstr("edge 1 is negative or NaN")));
  }
  EXPECT_THROW(static_cast<void>(index.with_weights(std::vector{1e308, 1e308})), InputError);
  EXPECT_THROW(index_of(from_edges(first, first, std::vector{-1})), InputError);
  EXPECT_THROW(static_cast<void>(index.distance(0, 3)), InputError);
  EXPECT_THROW(static_cast<void>(index.route(3, 0)), InputError);
  EXPECT_THROW(table_of(index, first, std::vector<Vertex>{3}), InputError);
  EXPECT_THROW(pair_distances(index, std::vector<VertexPair>{{3, 0}}), InputError);
  EXPECT_THROW(table_of(index, first, first, {.hops = true}), InputError);
  EXPECT_THROW(table_of(index.with_weights(std::vector{0.5, 1.5}), first, first, {.max_distance = -1.0}),
               InputError);
  std::vector<std::int64_t> exact(1);
  EXPECT_THROW(distance_table(index.with_weights(std::vector{1.0, 2.0}), first, first, std::span(exact)),
               InputError);
}

TEST_P(Routes, AnEmptyGraphHasAnEmptyIndex) {
  const RouteIndex index = index_of(from_edges({}, {}));
  EXPECT_EQ(index.vertices(), 0);
  EXPECT_TRUE(table_of(index, {}, kAllVertices).empty());
  EXPECT_TRUE(accessibility(index, {}, 1.0).empty());
}

BRUSHFIRE_ON_BOTH_BACKENDS(Routes);

TEST(RouteBuild, GraphsWithoutSmallSeparatorsAreRefused) {
  Random random(3);
  const std::pair<Edges, const char*> cases[] = {{uniform(8'000, 80'000, random), "vertices to cut it"},
                                                 {power_law(17, 1'100'000, random), "its regions touch"}};
  for (const auto& [edges, sign] : cases) {
    const PreparedGraph graph(make_graph(edges, Symmetry::kUndirected, Weighing::kUnit, random),
                              {.indexes = false});
    EXPECT_THAT([&] { RouteIndex{graph}; },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr(sign), HasSubstr("search it plainly"))));
  }
}

TEST(RouteBuild, AnOrderThatWouldFillMemoryIsRefused) {
  Random random(4);
  const PreparedGraph graph(make_graph(star(200'000), Symmetry::kUndirected, Weighing::kUnit, random));
  std::vector<Vertex> centre_first(graph.vertices());
  std::iota(centre_first.begin(), centre_first.end(), 0);
  EXPECT_THAT(([&] { RouteIndex(graph, {.order = centre_first}); }),
              ThrowsMessage<InputError>(HasSubstr("it would need over")));
}

TEST(RouteBuild, LongStreetsAndHubsGiveAFlatTree) {
  Random random(4);
  const Edges shape = joined(path(30'000), star(30'000));
  const RouteIndex index{PreparedGraph(make_graph(shape, Symmetry::kUndirected, Weighing::kUnit, random))};
  EXPECT_LT(index.detail().topology->on_host.height, 30);
}

TEST(RouteBuild, ProgressRisesAndMayAbandonTheBuild) {
  Random random(5);
  const PreparedGraph graph(make_graph(lattice(40, 2), Symmetry::kUndirected, Weighing::kUnit, random));
  std::vector<double> shares;
  const auto note = [&](std::size_t done, std::size_t total) {
    shares.push_back(static_cast<double>(done) / static_cast<double>(total));
  };
  const RouteIndex index(graph, {.progress = note});
  EXPECT_GT(shares.size(), 3);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_THROW(RouteIndex(graph, {.poll = [] { throw std::range_error("stop"); }}), std::range_error);
}

}  // namespace
}  // namespace brushfire::test
