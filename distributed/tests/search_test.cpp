// Seeded properties of BFS and SSSP across ranks.
#include <cmath>
#include <numeric>

#include "searches.hpp"

namespace brushfire::test {
namespace {

TEST_P(Searches, AgreeWithBoostOnAnySharesUnderEveryStrategy) {
  for_each_team([](const Team& team) {
    const char* scale = std::getenv("BRUSHFIRE_MPI_LAPS");
    const std::size_t laps = scale != nullptr ? std::stoul(scale) : 8;
    for (std::size_t seed = 0; seed < laps * std::size(kStrategies); ++seed) {
      const Strategy& strategy = kStrategies[seed % std::size(kStrategies)];
      SCOPED_TRACE(testing::Message() << strategy.name << ", seed " << seed);
      Random random(seed * 16 + team.group.size());
      const Edges edges = any_shape(random);
      const Symmetry symmetry = random() % 2 == 0 ? Symmetry::kDirected : Symmetry::kUndirected;
      check(team, make_graph(edges, symmetry, kWeighings[seed % std::size(kWeighings)], random), strategy,
            random);
    }
  });
}

TEST_P(Searches, PullOnDenseFrontiers) {
  for_each_team([](const Team& team) {
    Random random(team.group.size());
    std::array<std::uint64_t, 2> pulls{};
    for (const Symmetry symmetry : {Symmetry::kDirected, Symmetry::kUndirected, Symmetry::kUndirected}) {
      const Graph whole = make_graph(uniform(5000, 100000, random), symmetry, Weighing::kSmall, random);
      const auto calls = check(team, whole, {"like large", {}, like_large}, random);
      pulls = {pulls[0] + calls[0].pull, pulls[1] + calls[1].pull};
    }
    EXPECT_GT(pulls[0], 0U);
    EXPECT_GT(pulls[1], 0U);
  });
}

TEST_P(Searches, KeepInStepWhereRanksWouldPlanDifferently) {
  for_each_team([](const Team& team) {
    Random random(3);
    const auto never_pull = [](detail::Tuning& tuning) {
      like_large(tuning);
      tuning.pull_arc_cost = tuning.pull_sweep_cost = tuning.pull_vertex_cost = 1e9;
      tuning.window_arcs *= 3;
    };
    const Graph whole =
        make_graph(uniform(5000, 100000, random), Symmetry::kUndirected, Weighing::kSmall, random);
    const Strategy strategy{"at odds", {}, team.group.rank() == 0 ? like_large : +never_pull};
    EXPECT_GT(check(team, whole, strategy, random)[0].pull, 0U);
  });
}

TEST_P(Searches, CrossManyHopsBetweenExchanges) {
  constexpr Vertex kHops = 5000;
  for_each_team([](const Team& team) {
    Random random(7);
    const Graph whole = make_graph(path(kHops + 1), Symmetry::kUndirected, Weighing::kSmall, random);
    auto context = context_for({team.communicator, share_of(whole, team.group, random)});
    const GlobalVertex source = 0;
    const auto paths = distributed::bfs(context, {&source, 1});
    EXPECT_EQ(paths.distance(kHops), Distance(std::int64_t{kHops}));
    EXPECT_LT(paths.statistics().rounds, kHops / 10);
    EXPECT_EQ(paths.bytes_exchanged() > 0, team.group.size() > 1);
    EXPECT_LT(distributed::sssp(context, {&source, 1}).statistics().rounds, kHops / 10);
  });
}

TEST_P(Searches, SurviveAWorklistThatOverflowsAndMessagesInPieces) {
  for_each_team([](const Team& team) {
    Random random(11);
    const Graph whole = make_graph(clique(300), Symmetry::kDirected, Weighing::kSmall, random);
    const distributed::Graph graph(team.communicator, share_of(whole, team.group, random));
    graph.detail().layout.group().message_bytes = 60;
    auto context = context_for(graph, {"stubborn", {}, stubborn});
    std::vector<GlobalVertex> sources(40);
    std::iota(sources.begin(), sources.end(), 0);
    const auto paths = distributed::sssp(context, sources, {.trace = true});
    const std::vector<Round>& rounds = paths.statistics().trace;
    if (team.group.size() > 1 && GetParam() == Backend::kCpu) {
      EXPECT_GT(std::ranges::count(rounds, Step::kRefill, &Round::step), 0) << "no burst handed over";
    }
    const std::vector<Vertex> narrow(sources.begin(), sources.end());
    EXPECT_EQ(find_fault(whole, Metric::kWeights, narrow, all_distances(team.group, paths)), std::nullopt);
  });
}

TEST_P(Searches, ThatFailOnOneRankFailOnAllAndLeaveTheContextFit) {
  for_each_team([](const Team& team) {
    if (team.group.size() == 1) return;
    Random random(3);
    const Graph whole = make_graph(lattice(12, 2), Symmetry::kUndirected, Weighing::kSmall, random);
    auto context = context_for({team.communicator, share_of(whole, team.group, random)});
    const GlobalVertex source = 5;
    Options options;
    options.poll = [&] {
      if (team.group.rank() == 1) throw std::bad_alloc();
    };
    EXPECT_TRUE(mentions(error_of<ResourceError>([&] {
                           distributed::sssp(context, {&source, 1}, options);
                         }),
                         {"rank 1: out of memory"}));
    const GlobalVertex stray = GlobalVertex{1} << 40;
    EXPECT_TRUE(mentions(error_of<InputError>([&] {
                           distributed::bfs(context, {&stray, 1});
                         }),
                         {"source 1099511627776 is no vertex"}));
    const auto paths = distributed::sssp(context, {&source, 1});
    EXPECT_EQ(find_fault(whole, Metric::kWeights, std::vector<Vertex>{5}, all_distances(team.group, paths)),
              std::nullopt);
    EXPECT_TRUE(mentions(error_of<InputError>([&] { (void)paths.parents(); }), {"Options::parents"}));
    distributed::bfs(context, {&source, 1});
    EXPECT_TRUE(mentions(error_of<InputError>([&] { (void)paths.distances(); }), {"overwritten"}));
  });
}

TEST_P(Searches, RefuseDistancesThatNoLabelHolds) {
  for_each_team([](const Team& team) {
    const auto error_with = [&]<class Weight>(Weight weight, Weight other) {
      Random random(1);
      const auto weights = Array<const Weight>::copy_of(std::vector<Weight>{other, weight, other, weight, 1});
      auto context =
          context_for({team.communicator, share_of(weighted_path(weights, 5), team.group, random)});
      const GlobalVertex source = 0;
      return error_of<InputError>([&] { distributed::sssp(context, {&source, 1}); });
    };
    constexpr std::int64_t kHalf = (std::int64_t{1} << 62) + 9;
    EXPECT_TRUE(mentions(error_with(kHalf, std::int64_t{1}), {"past 63 bits"}));
    EXPECT_TRUE(mentions(error_with(kHalf, std::int64_t{-1}), {"past 63 bits"}));
    EXPECT_TRUE(mentions(error_with(-kHalf, std::int64_t{1}), {"past 63 bits"}));
    EXPECT_TRUE(mentions(error_with(-1e308, 1.0), {"below the lowest double"}));
    EXPECT_TRUE(mentions(error_with(-HUGE_VAL, 1.0), {"minus infinity"}));
  });
}

INSTANTIATE_TEST_SUITE_P(Cpu, Searches, testing::Values(Backend::kCpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Searches, testing::Values(Backend::kGpu));

}  // namespace
}  // namespace brushfire::test
