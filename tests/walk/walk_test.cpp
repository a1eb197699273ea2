#include <brushfire/algorithms/walk.hpp>
#include <brushfire/frontier/error.hpp>

#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#include "components/viewed.hpp"
#include "engine/graphs.hpp"
#include "support/gpu.hpp"
#include "walk/reference.hpp"

#if __has_include(<Random123/philox.h>)
#include <Random123/philox.h>
#endif

namespace brushfire::test {
namespace {

using Counts = std::vector<std::uint64_t>;

constexpr std::uint64_t kEndless = std::numeric_limits<std::uint64_t>::max();

Counts listed(const Array<std::uint64_t>& visits) { return {visits.begin(), visits.end()}; }

class Walking : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::kGpu) BRUSHFIRE_NEED_GPU();
  }

  static Context context_for(const Graph& graph) {
    return Context(PreparedGraph(graph, {.backend = GetParam()}));
  }

  Graph undirected(const Edges& edges, Weighing weighing = Weighing::kUnit) {
    return make_graph(edges, Symmetry::kUndirected, weighing, random_);
  }

  Graph directed(const Edges& edges, Weighing weighing = Weighing::kUnit) {
    return make_graph(edges, Symmetry::kDirected, weighing, random_, random_() % 2 == 0);
  }

  /// Arcs from vertex 0 to each of the others.
  template <class Weight>
  Graph fan(const std::vector<Weight>& weights) {
    const Graph shape = directed(star(static_cast<Vertex>(weights.size())));
    return {shape.offsets(), shape.targets(), Array<const Weight>::copy_of(weights)};
  }

  /// The counts, the totals and the recorded walks.
  static void expect_reference(Context& context, const Graph& graph, const std::vector<Vertex>& sources,
                               WalkOptions options) {
    const std::vector<Route> routes = reference_walks(graph, sources, options);
    Counts visits(graph.vertices());
    WalkTotals totals;
    for (const Route& route : routes) {
      for (const Vertex vertex : route) ++visits[vertex];
      totals.steps += route.size() - 1;
      totals.arrived += route.back() == options.target ? 1 : 0;
    }
    std::vector<Route> recorded;
    options.record = [&](std::uint64_t walker, std::uint64_t first_step, std::span<const Vertex> vertices) {
      if (first_step == 0) recorded.emplace_back();
      ASSERT_TRUE(walker + 1 == recorded.size() && first_step == recorded.back().size());
      recorded.back().insert(recorded.back().end(), vertices.begin(), vertices.end());
    };
    const Walks walks = walk(context, sources, options);
    EXPECT_TRUE(listed(walks.visits) == visits);
    EXPECT_TRUE(recorded == routes);
    EXPECT_EQ(walks.steps, totals.steps);
    EXPECT_EQ(walks.arrived, totals.arrived);
  }

  static void expect_reference(const Graph& graph, const std::vector<Vertex>& sources,
                               const WalkOptions& options) {
    Context context = context_for(graph);
    expect_reference(context, graph, sources, options);
  }

  static void expect_shares(const Walks& walks, const std::vector<double>& expected, double tolerance) {
    const auto visits = static_cast<double>(std::accumulate(walks.visits.begin(), walks.visits.end(), 0ULL));
    const double whole = std::accumulate(expected.begin(), expected.end(), 0.0);
    for (std::size_t vertex = 0; vertex < expected.size(); ++vertex)
      EXPECT_NEAR(static_cast<double>(walks.visits[vertex]) / visits, expected[vertex] / whole, tolerance)
          << vertex;
  }

  static std::string refusal(const Graph& graph, const std::vector<Vertex>& sources,
                             const WalkOptions& options, const WalkBuffers& buffers = {}) {
    Context context = context_for(graph);
    try {
      walk(context, sources, options, buffers);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  Random random_{5};
};

TEST_P(Walking, SettlesInProportionToDegreeOrToWeight) {
  const Edges edges{5, {{0, 1}, {0, 2}, {1, 2}, {2, 3}, {2, 4}, {3, 4}, {1, 3}}};
  const Graph graph = undirected(edges, Weighing::kFloat);
  std::vector<double> strengths(5);
  for (std::size_t arc = 0; arc < graph.arcs(); ++arc)
    strengths[graph.targets()[arc]] += std::get<Array<const float>>(graph.weights())[arc];
  Context context = context_for(graph);
  expect_shares(walk(context, 0, {.walkers = 200, .steps = 20'000}), {2, 3, 4, 3, 2}, 1e-3);
  expect_shares(walk(context, 0, {.walkers = 200, .steps = 20'000, .weighted = true}), strengths, 2e-3);
}

TEST_P(Walking, RestartsSettleIntoPersonalisedPageRank) {
  // On a directed cycle each vertex has 1 - p times the visits of the one before.
  Context context = context_for(directed({4, {{0, 1}, {1, 2}, {2, 3}, {3, 0}}}));
  expect_shares(walk(context, 0, {.walkers = 200, .steps = 10'000, .restart = 0.25}), {64, 48, 36, 27}, 1e-3);
  EXPECT_EQ(listed(walk(context, 2, {.walkers = 3, .steps = 9, .restart = 1}).visits), (Counts{0, 0, 30, 0}));
}

TEST_P(Walking, CrossesAPathInTheSquareOfItsLength) {
  Context context = context_for(undirected(path(11)));
  const Walks walks = walk(context, 0, {.walkers = 50'000, .steps = kEndless, .seed = 3, .target = 10});
  EXPECT_EQ(walks.arrived, 50'000U);
  EXPECT_EQ(walks.visits[10], 50'000U);
  // The variance of one crossing is 2/3 (10^4 - 10^2), so this is four standard errors.
  EXPECT_NEAR(static_cast<double>(walks.steps) / 50'000, 100, 1.45);
}

TEST_P(Walking, StopsAtADeadEndOrOnTheTarget) {
  Context context = context_for(directed(path(4)));
  const auto outcome = [&](Vertex source, const WalkOptions& options) {
    const Walks walks = walk(context, source, options);
    Counts all = listed(walks.visits);
    all.insert(all.end(), {walks.steps, walks.arrived});
    return all;
  };
  EXPECT_EQ(outcome(1, {.walkers = 5, .steps = kEndless}), (Counts{0, 5, 5, 5, 10, 0}));
  EXPECT_EQ(outcome(3, {.walkers = 5, .steps = 9, .restart = 1}), (Counts{0, 0, 0, 5, 0, 0}));
  EXPECT_EQ(outcome(0, {.walkers = 5, .steps = 1, .target = 2}), (Counts{5, 5, 0, 0, 5, 0}));
  EXPECT_EQ(outcome(0, {.walkers = 5, .steps = 2, .target = 2}), (Counts{5, 5, 5, 0, 10, 5}));
  EXPECT_EQ(outcome(2, {.walkers = 5, .steps = 9, .target = 2}), (Counts{0, 0, 5, 0, 0, 5}));
  EXPECT_EQ(outcome(0, {.walkers = 5, .steps = 0}), (Counts{5, 0, 0, 0, 0, 0}));
  EXPECT_EQ(outcome(0, {.walkers = 0, .steps = 9}), (Counts{0, 0, 0, 0, 0, 0}));
}

TEST_P(Walking, WeighsArcsAtAnyScaleAndNeverTakesAZero) {
  const auto expect_one_to_three = [&](auto unit) {
    Context context = context_for(fan<decltype(unit)>({0, unit, -unit * 0, 3 * unit, 0}));
    const Walks walks = walk(context, 0, {.walkers = 100'000, .steps = 5, .weighted = true});
    expect_shares(walks, {4, 0, 1, 0, 3, 0}, 3e-3);
    EXPECT_EQ(walks.visits[1] + walks.visits[3] + walks.visits[5], 0U);
  };
  expect_one_to_three(std::numeric_limits<double>::denorm_min());
  expect_one_to_three(std::numeric_limits<double>::max() / 3.5);
  expect_one_to_three(std::numeric_limits<float>::denorm_min());
  expect_one_to_three(std::numeric_limits<std::int64_t>::max() / 3);
  Context context = context_for(fan<double>({0, 0}));
  EXPECT_EQ(walk(context, 0, {.walkers = 9, .steps = 9, .weighted = true}).steps, 0U);
}

TEST_P(Walking, EqualsThePlainReferenceOnRandomCases) {
  for (int round = 0; round < 60; ++round) {
    SCOPED_TRACE(round);
    const auto vertices = static_cast<Vertex>(1 + random_() % 300);
    const Edges edges = uniform(vertices, random_() % (vertices * (round % 2 == 0 ? 3 : 20)), random_);
    const Weighing weighing = kWeighings[random_() % 5];
    const Graph graph = round % 3 == 0 ? directed(edges, weighing) : undirected(edges, weighing);
    std::vector<Vertex> sources(1 + random_() % 3);
    for (Vertex& source : sources) source = random_() % vertices;
    WalkOptions options{.walkers = random_() % 400, .steps = random_() % 70, .seed = random_()};
    if (random_() % 2 == 0) options.target = random_() % vertices;
    if (random_() % 3 == 0) options.restart = 0.1;
    options.weighted = random_() % 2 == 0;
    expect_reference(graph, sources, options);
  }
}

TEST_P(Walking, DrawsFromAHubWithAll64Bits) {
  // About 20 of these draws are settled by the low half of the fraction.
  const Graph graph = undirected(star(400'001), Weighing::kSmall);
  Context context(PreparedGraph(graph, {.backend = GetParam(), .indexes = false}));
  for (const bool weighted : {false, true})
    expect_reference(context, graph, {0}, {.walkers = 4000, .steps = 200, .weighted = weighted});
}

TEST_P(Walking, DrawsFromLongRowsOfUnevenWeights) {
  for (int round = 0; round < 12; ++round) {
    std::vector<std::int32_t> weights(65 + random_() % 5000);
    for (std::int32_t& weight : weights)
      weight = static_cast<std::int32_t>(random_() >> (33 + random_() % 31));
    if (round % 3 == 1) std::sort(weights.begin(), weights.end());
    if (round % 3 == 2) std::sort(weights.rbegin(), weights.rend());
    expect_reference(fan(weights), {0}, {.walkers = 5000, .steps = 1, .seed = random_(), .weighted = true});
  }
}

TEST_P(Walking, GivesTheSameWalksHoweverTheGraphWasPrepared) {
  // Its rows are sorted by weight, with many ties, unless the options forbid it.
  const Graph graph = directed(power_law(9, 20'000, random_), Weighing::kMostlyZero);
  for (int choice = 0; choice < 4; ++choice) {
    const PrepareOptions options{.backend = GetParam(), .weights = choice < 2, .indexes = choice % 2 == 0};
    std::vector prepared{PreparedGraph(graph, options)};
    if (GetParam() == Backend::kGpu) prepared.emplace_back(on_device(Context(prepared[0]), graph), options);
    for (const PreparedGraph& each : prepared) {
      Context context(each);
      for (const bool weighted : {false, true, true})
        expect_reference(context, graph, {0}, {.walkers = 300, .steps = 30, .weighted = weighted});
    }
  }
}

TEST_P(Walking, CountsTheSameAsOneCpuThread) {
  const Graph graph = undirected(power_law(12, 40'000, random_), Weighing::kFloat);
  const int threads_before = omp_get_max_threads();
  for (const bool weighted : {false, true}) {
    const WalkOptions options{.walkers = 30'001, .steps = 21, .seed = 9, .target = 1, .weighted = weighted};
    omp_set_num_threads(1);
    Context serial(PreparedGraph(graph, {.backend = Backend::kCpu}));
    const Counts expected = listed(walk(serial, 0, options).visits);
    for (const int threads : {2, 7}) {
      omp_set_num_threads(threads);
      Context context = context_for(graph);
      EXPECT_TRUE(listed(walk(context, 0, options).visits) == expected) << threads;
    }
  }
  omp_set_num_threads(threads_before);
}

TEST_P(Walking, CarriesWalkersOverLegsAndBatches) {
  const Graph graph = undirected(lattice(60, 2));
  expect_reference(graph, {0, 1, 2}, {.walkers = 150, .steps = 40'002, .target = 3599});
  // More walkers than either backend takes at once.
  Context context = context_for(directed(path(4)));
  const Walks walks =
      walk(context, std::vector<Vertex>{0, 1, 2}, {.walkers = 4'500'000, .steps = 1, .target = 3});
  EXPECT_EQ(listed(walks.visits), (Counts{1'500'000, 3'000'000, 3'000'000, 1'500'000}));
  EXPECT_EQ(walks.arrived, 1'500'000U);
}

TEST_P(Walking, RecordsAVeryLongWalkInStretches) {
  // Walker 1 is caught between vertices 0 and 1; the others stop at once.
  const Graph graph = directed({3, {{0, 1}, {1, 0}}});
  constexpr std::uint64_t kSteps = 4'200'001;
  Counts lengths(3);
  std::size_t longest = 0;
  std::uint64_t wrong = 0;
  const auto note = [&](std::uint64_t walker, std::uint64_t first_step, std::span<const Vertex> vertices) {
    wrong += first_step != lengths[walker] ? 1 : 0;
    for (const Vertex vertex : vertices) {
      wrong += vertex != (walker == 1 ? lengths[walker] % 2 : 2) ? 1 : 0;
      ++lengths[walker];
    }
    longest = std::max(longest, vertices.size());
  };
  Context context = context_for(graph);
  walk(context, std::vector<Vertex>{2, 0}, {.walkers = 3, .steps = kSteps, .record = note});
  EXPECT_EQ(lengths, (Counts{1, kSteps + 1, 1}));
  EXPECT_EQ(wrong, 0U);
  EXPECT_LT(longest, kSteps / 4);
}

TEST_P(Walking, FillsTheCallersMemory) {
  const Graph graph = undirected(lattice(3, 2));
  const std::vector<Vertex> sources{0, 4};
  const WalkOptions options{.walkers = 20'000, .steps = 6, .target = 8};
  Route rows;
  for (Route route : reference_walks(graph, sources, options)) {
    route.resize(7, kNoVertex);
    rows.insert(rows.end(), route.begin(), route.end());
  }
  Context context = context_for(graph);
  const auto visits = context.allocate<std::uint64_t>(9);
  const auto cells = context.allocate<Vertex>(rows.size());
  const WalkTotals totals = walk(context, sources, options, {visits.span(), cells.span()});
  EXPECT_EQ(listed(context.download(visits)), listed(walk(context, sources, options).visits));
  EXPECT_TRUE(std::equal(rows.begin(), rows.end(), context.download(cells).begin()));
  Route on_host(rows.size());
  EXPECT_EQ(walk(context, sources, options, {.walks = on_host}).steps, totals.steps);
  EXPECT_TRUE(on_host == rows);
}

TEST_P(Walking, SharesItsTablesBetweenContexts) {
  const Graph graph = undirected(power_law(10, 20'000, random_), Weighing::kSmall);
  const PreparedGraph prepared(graph, {.backend = GetParam()});
  int polls[2] = {};
  const auto run = [&](int& count) {
    Context context(prepared);
    expect_reference(context, graph, {0},
                     {.walkers = 99, .steps = 9, .weighted = true, .poll = [&] { ++count; }});
  };
  std::thread other([&] { run(polls[0]); });
  run(polls[1]);
  other.join();
  // Building the table polls once.
  EXPECT_EQ(std::abs(polls[0] - polls[1]), 1);
}

TEST_P(Walking, StopsWhenThePollThrows) {
  Context context = context_for(undirected(path(2)));
  int polls = 0;
  const Poll poll = [&] {
    if (++polls == 3) throw 0;
  };
  EXPECT_THROW(walk(context, 0, {.walkers = kEndless, .steps = kEndless, .poll = poll}), int);
  EXPECT_EQ(listed(walk(context, 0, {.steps = 2}).visits), (Counts{2, 1}));
}

TEST_P(Walking, RefusesBadArgumentsByTheirValue) {
  const Graph graph = undirected(path(3));
  EXPECT_EQ(refusal(graph, {}, {}), "a walk needs at least one source");
  EXPECT_EQ(refusal(graph, {0, 3}, {}), "the source 3 is not among the graph's 3 vertices");
  EXPECT_EQ(refusal(graph, {0}, {.target = 4}), "the target 4 is not among the graph's 3 vertices");
  EXPECT_EQ(refusal(graph, {0}, {.restart = 1.5}), "the restart probability must be from 0 to 1, not 1.5");
  for (const double restart : {-0.1, std::nan("")}) EXPECT_NE(refusal(graph, {0}, {.restart = restart}), "");
  Counts visits(2);
  Route cells(6);
  EXPECT_NE(refusal(graph, {0}, {}, {.visits = visits}), "");
  EXPECT_NE(refusal(graph, {0}, {.walkers = 2, .steps = 3}, {.walks = cells}), "");
  EXPECT_NE(refusal(graph, {0}, {.walkers = 6 + (1ULL << 63), .steps = kEndless}, {.walks = cells}), "");
}

TEST_P(Walking, RefusesBadWeightsOnlyIfWeighted) {
  const std::pair<Graph, std::string> cases[] = {{fan<std::int32_t>({1, -3, -4}), "-3"},
                                                 {fan<std::int64_t>({1, -3}), "-3"},
                                                 {fan<float>({1, INFINITY}), "inf"},
                                                 {fan<double>({1, std::nan("")}), "nan"}};
  for (const auto& [graph, weight] : cases) {
    EXPECT_EQ(refusal(graph, {1}, {.weighted = true}).find("an arc weighs " + weight + " (arc 1,"), 0U)
        << weight;
    EXPECT_EQ(refusal(graph, {0}, {.steps = 1}), "");
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Walking, testing::Values(Backend::kCpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Walking, testing::Values(Backend::kGpu));

// The CPU would take half a minute.
TEST(GpuWalking, CountsPast32Bits) {
  BRUSHFIRE_NEED_GPU();
  Random unused(0);
  const Graph loop = make_graph({1, {{0, 0}}}, Symmetry::kDirected, Weighing::kUnit, unused);
  Context context(PreparedGraph(loop, {.backend = Backend::kGpu}));
  const Walks walks = walk(context, 0, {.walkers = 1'000'000, .steps = 5001});
  EXPECT_EQ(walks.steps, 5'001'000'000U);
  EXPECT_EQ(walks.visits[0], 5'002'000'000U);
}

TEST(Philox, EqualsRandom123) {
#if __has_include(<Random123/philox.h>)
  Random random(1);
  for (int round = 0; round < 1000; ++round) {
    philox4x32_ctr_t counter;
    detail::walks::PhiloxWords ours{};
    for (int i = 0; i < 4; ++i) counter.v[i] = ours.word[i] = static_cast<std::uint32_t>(random());
    const std::uint64_t key = random();
    counter =
        philox4x32_R(10, counter, {{static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32)}});
    ours = detail::walks::philox(ours, key);
    ASSERT_TRUE(std::equal(counter.begin(), counter.end(), ours.word));
  }
#else
  GTEST_SKIP() << "needs Random123 (librandom123-dev)";
#endif
}

}  // namespace
}  // namespace brushfire::test
