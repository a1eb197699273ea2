// Seeded properties of searches on shares that are cut anywhere, held against Boost.Graph and a single
// process.
#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/negative_cycle.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/distributed/detail/searcher.hpp>
#include <brushfire/distributed/validator.hpp>
#include <brushfire/loaders/assembly/graph_access.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/graphs.hpp"
#include "engine/tunings.hpp"
#include "ranks.hpp"
#include "support/gpu.hpp"
#include "support/scratch.hpp"

namespace brushfire::test {
namespace {

/// Cuts the graph at random places, inside rows too. Some ranks get nothing.
distributed::Share share_of(const Graph& graph, const Group& group, Random& random) {
  using Cut = std::pair<Vertex, std::uint64_t>;  // a row, and an arc in it
  std::vector<Cut> cuts{{0, 0}, {graph.vertices(), graph.arcs()}};
  while (cuts.size() <= group.size()) {
    const std::uint64_t kind = random() % 8;
    const std::uint64_t arc = random() % (graph.arcs() + 1);
    const auto row = static_cast<Vertex>(random() % (graph.vertices() + 1));
    cuts.push_back(kind == 0                        ? cuts[random() % cuts.size()]
                   : kind < 4 && arc < graph.arcs() ? Cut(detail::row_of(graph, arc), arc)
                                                    : Cut(row, detail::offset_of(graph, row)));
  }
  std::ranges::sort(cuts);
  const auto [first, begin] = cuts[group.rank()];
  const auto [last, end] = cuts[group.rank() + 1];
  const Array<std::uint64_t> offsets(last + (end > detail::offset_of(graph, last) ? 2 : 1) - first);
  for (std::size_t row = 0; row < offsets.size(); ++row)
    offsets[row] = std::clamp(detail::offset_of(graph, first + row), begin, end) - begin;
  const std::vector<GlobalVertex> targets(graph.targets().begin() + begin, graph.targets().begin() + end);
  distributed::Share share{first,
                           Array<const std::uint64_t>(offsets),
                           Array<GlobalVertex>::copy_of(targets),
                           {},
                           graph.directed() ? Symmetry::kDirected : Symmetry::kUndirected};
  detail::with_weights(graph, [&, from = begin]<class Column>(const Column& weights) {
    share.weights = Column::copy_of(weights.span().subspan(from, targets.size()));
  });
  return share;
}

struct Strategy {
  const char* name;
  Options options{};
  void (*retune)(detail::Tuning&) = nullptr;
  bool indexes = true;
};

const Strategy kStrategies[] = {
    {"auto"},
    {"like large", {}, like_large},
    {"restless", {}, restless},
    {"stubborn", {}, stubborn},
    {"unindexed", {}, like_large, false},
    {"pull", {.direction = Direction::kPull}, like_large},
    {"push and delta", {.direction = Direction::kPush, .delta = 40}, like_large},
    {"queue and marks", {.enqueue = Enqueue::kQueue, .dedup = Dedup::kMarks}},
    {"queue and sort", {.enqueue = Enqueue::kQueue, .dedup = Dedup::kSort}},
    {"compact and marks", {.enqueue = Enqueue::kCompact, .dedup = Dedup::kMarks}},
    {"compact and sort", {.enqueue = Enqueue::kCompact, .dedup = Dedup::kSort}},
};

Edges any_shape(Random& random) {
  const auto size = static_cast<Vertex>(1 + random() % 200);
  switch (random() % 8) {
    case 0:
      return uniform(1 + size % 3, size % 5, random);  // fewer vertices than ranks
    case 1:
      return star(2 * size);
    case 2:
      return lattice(2 + size % 14, 2);
    case 3:
      return joined(power_law(7, 2000, random), path(size / 4 + 1));
    case 4:
      return uniform(size, size, random);
    case 5:
      return uniform(3 * size, 30 * size, random);
    default:
      return power_law(9, 6000, random);
  }
}

class Searches : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::kGpu) BRUSHFIRE_NEED_GPU();
  }

  static distributed::Context context_for(const distributed::Graph& graph,
                                          const Strategy& strategy = {"auto"}) {
    distributed::Context context(graph, {.backend = GetParam(), .indexes = strategy.indexes});
    if (strategy.retune != nullptr) strategy.retune(context.detail().workspace().tuning);
    return context;
  }

  /// Searches by hops and then by weight in one context, and returns what ran in each.
  static std::array<Calls, 2> check(const Team& team, const Graph& whole, const Strategy& strategy,
                                    Random& random) {
    const distributed::Graph graph(team.communicator, share_of(whole, team.group, random));
    distributed::Context context = context_for(graph, strategy);
    Context single(PreparedGraph(whole, {.backend = Backend::kCpu}));
    std::array<Calls, 2> calls;
    for (const Metric metric : {Metric::kHops, Metric::kWeights}) {
      const auto any_vertices = [&](std::size_t count) {
        std::vector<Vertex> vertices(count);
        for (Vertex& vertex : vertices) vertex = static_cast<Vertex>(random() % whole.vertices());
        return vertices;
      };
      const std::vector<Vertex> sources = any_vertices(random() % 3 == 0 ? 3 : 1);
      const std::vector<Vertex> targets = any_vertices(random() % 4 == 0 ? 2 : 0);
      const std::vector<GlobalVertex> wide_sources(sources.begin(), sources.end());
      const std::vector<GlobalVertex> wide_targets(targets.begin(), targets.end());
      const bool hops = metric == Metric::kHops;
      SCOPED_TRACE(hops ? "bfs" : "sssp");
      Options options = strategy.options;
      options.parents = true;
      options.deterministic = random() % 2 == 0;
      if (!hops) options.direction = Direction::kAuto;
      if (random() % 5 == 0) options.max_distance = static_cast<std::int64_t>(random() % (hops ? 5 : 300));
      if (!hops && single.graph().min_weight() < 0 && random() % 3 == 0)
        options.max_distance = static_cast<std::int64_t>(random() % 300) - 100;

      const auto paths =
          (hops ? distributed::bfs : distributed::sssp)(context, wide_sources, options, wide_targets);
      calls[hops ? 0 : 1] = paths.statistics().calls;
      const std::vector<Vertex> parents = all_vertices(team.group, paths.parents().span());
      EXPECT_EQ(find_fault(whole, metric, sources, all_distances(team.group, paths), parents, {},
                           {targets, options.max_distance}),
                std::nullopt);
      EXPECT_EQ(find_fault(graph, {metric, wide_sources, wide_targets, options.max_distance},
                           paths.distances(), paths.parents().span()),
                std::nullopt);
      if (!options.deterministic) continue;

      options.targets = targets;
      const Paths right = hops ? bfs(single, sources, options) : sssp(single, sources, options);
      EXPECT_TRUE(std::ranges::equal(parents, right.parents()));
      EXPECT_TRUE(std::ranges::equal(all_vertices(team.group, paths.origins().span()), right.origins()));
      const Vertex end = any_vertices(1)[0];
      EXPECT_EQ(paths.distance(end), right.distance(end));
      EXPECT_TRUE(std::ranges::equal(paths.route(end), right.route(end)));
    }
    return calls;
  }
};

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

TEST_P(Searches, SurviveAPileThatOverflowsAndMessagesInPieces) {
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

TEST_P(Searches, TakeNegativeWeightsAsOneProcessDoes) {
  constexpr std::array kKinds{Weighing::kSmall, Weighing::kMostlyZero, Weighing::kPast53Bits,
                              Weighing::kFloat};
  for_each_team([&](const Team& team) {
    for (std::size_t seed = 0; seed < 2 * std::size(kStrategies); ++seed) {
      SCOPED_TRACE(seed);
      Random random(seed * 16 + team.group.size());
      const Weighing weighing = kKinds[seed % kKinds.size()];
      const Graph plain = make_graph(any_shape(random), Symmetry::kDirected, weighing, random);
      check(team, with_potentials(plain, random), kStrategies[seed % std::size(kStrategies)], random);
    }
  });
}

/// The arcs of `edges` as a directed graph, each of the weight `weigh(from, to)`.
template <class Weigh>
Graph weighed(const Edges& edges, Symmetry symmetry, Weigh weigh) {
  Random unused(0);
  const Graph shape = make_graph(edges, symmetry, Weighing::kUnit, unused);
  std::vector<decltype(weigh(0, 0))> weights;
  for_each_arc(shape, [&](Vertex from, Vertex to, double) { weights.push_back(weigh(from, to)); });
  return {shape.offsets(), shape.targets(), Array<const decltype(weigh(0, 0))>::copy_of(weights)};
}

/// Empty if the search finds distances, which must then pass the proof.
std::vector<Vertex> cycle_from(Vertex start, const Graph& whole, const Team& team, Backend backend) {
  Random random(whole.arcs());
  const distributed::Graph graph(team.communicator, share_of(whole, team.group, random));
  distributed::Context context(graph, {.backend = backend});
  const GlobalVertex source = start;
  try {
    const auto paths = distributed::sssp(context, {&source, 1}, {.parents = true});
    EXPECT_EQ(find_fault(graph, {Metric::kWeights, {&source, 1}}, paths.distances(), paths.parents().span()),
              std::nullopt);
    return {};
  } catch (const distributed::NegativeCycleError& error) {
    EXPECT_EQ(distributed::bfs(context, {&source, 1}).distance(source), Distance(std::int64_t{0}));
    return {error.cycle().begin(), error.cycle().end()};
  }
}

TEST_P(Searches, NameANegativeCycleJustWhereOneProcessDoes) {
  for_each_team([](const Team& team) {
    int cycles = 0;
    for (int seed = 0; seed < 12; ++seed) {
      SCOPED_TRACE(seed);
      Random random(seed);
      const Edges edges = uniform(30, 55, random);
      const auto draw = [&](Vertex, Vertex) { return static_cast<std::int64_t>(random() % 8) - 3; };
      // The last kind reaches the lowest label before any watch.
      const Graph whole =
          seed % 3 == 0   ? weighed(edges, Symmetry::kDirected, draw)
          : seed % 3 == 1 ? weighed(edges, Symmetry::kDirected,
                                    [&](Vertex, Vertex) { return 0.25 * static_cast<double>(draw(0, 0)); })
                          : weighed(edges, Symmetry::kDirected,
                                    [](Vertex, Vertex) { return -(std::int64_t{1} << 58) * 3; });
      const std::vector<Vertex> sources{0};
      const std::vector<Vertex> cycle = cycle_from(0, whole, team, GetParam());
      Context single(PreparedGraph(whole, {.backend = Backend::kCpu}));
      EXPECT_EQ(cycle.empty(),
                error_of<NegativeCycleError>([&] { sssp(single, sources); }) == "nothing was thrown");
      if (cycle.empty()) continue;
      ++cycles;
      EXPECT_EQ(find_cycle_fault(whole, sources, cycle), std::nullopt);
    }
    EXPECT_GT(cycles, 2);
    EXPECT_LT(cycles, 12);
  });
}

TEST_P(Searches, FindANegativeCycleAmongCyclesOfLengthZero) {
  // Each vertex of the ring from 40 to 79 shares a cycle of length zero with a lower one. 80 has no arcs.
  Edges edges{81};
  std::vector<Vertex> ring(40);
  std::iota(ring.begin(), ring.end(), 40);
  for (const Vertex on : ring)
    edges.pairs.insert(edges.pairs.end(), {{on, 40 + (on + 1) % 40}, {on, on - 40}, {on - 40, on}});
  const Graph whole = weighed(edges, Symmetry::kDirected,
                              [](Vertex from, Vertex to) { return from == 79 && to == 40 ? -1 : 0; });
  for_each_team([&](const Team& team) {
    EXPECT_EQ(cycle_from(3, whole, team, GetParam()), ring);
    EXPECT_TRUE(cycle_from(80, whole, team, GetParam()).empty());
  });
}

TEST_P(Searches, EndWhereRoundingLowersCyclesOfLengthZero) {
  for_each_team([](const Team& team) {
    if (team.group.size() != 3) return;  // some of these take thousands of rounds
    for (int seed = 0; seed < 6; ++seed) {
      SCOPED_TRACE(seed);
      Random random(seed);
      std::vector<double> heights(16);
      for (double& height : heights) height = std::uniform_real_distribution(0.0, 100.0)(random);
      const Graph whole = weighed(lattice(4, 2), Symmetry::kUndirected,
                                  [&](Vertex from, Vertex to) { return heights[to] - heights[from]; });
      const std::vector<Vertex> cycle = cycle_from(0, whole, team, GetParam());
      Context single(PreparedGraph(whole, {.backend = Backend::kCpu}));
      EXPECT_EQ(cycle.empty(), error_of<NegativeCycleError>([&] { sssp(single, std::vector<Vertex>{0}); }) ==
                                   "nothing was thrown");
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Cpu, Searches, testing::Values(Backend::kCpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Searches, testing::Values(Backend::kGpu));

TEST(Shares, ThatFormNoGraphAreRefusedOnEveryRank) {
  const Group world(MPI_COMM_WORLD);
  const auto error_after = [&](const std::function<void(distributed::Share&)>& damage) {
    const std::vector<std::uint32_t> offsets{0, 1};
    distributed::Share share{world.rank(), Array(std::span(offsets)),
                             Array<GlobalVertex>::copy_of(std::vector<GlobalVertex>{0})};
    if (world.rank() == 1) damage(share);
    return error_of<InputError>([&] { distributed::Graph(MPI_COMM_WORLD, share); });
  };
  const auto far = Array<GlobalVertex>::copy_of(std::vector{GlobalVertex{1} << 32});
  EXPECT_TRUE(mentions(error_after([&](auto& share) { share.targets = far; }), {"vertex 4294967296"}));
  EXPECT_TRUE(mentions(error_after([](auto& share) { share.first = 7; }), {"rank 1 starts at vertex 7"}));
  EXPECT_TRUE(mentions(error_after([](auto& share) { share.targets = {}; }), {"offsets of rank 1"}));
  EXPECT_TRUE(
      mentions(error_after([](auto& share) { share.symmetry = Symmetry::kUndirected; }), {"directed"}));
  const auto real = Array<const double>::copy_of(std::vector{0.5});
  EXPECT_TRUE(mentions(error_after([&](auto& share) { share.weights = real; }), {"weights"}));
}

class Huge : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("BRUSHFIRE_MPI_HUGE") == nullptr) GTEST_SKIP() << "needs BRUSHFIRE_MPI_HUGE=1, and 64 GB";
  }

  Group world{MPI_COMM_WORLD};
};

TEST_F(Huge, AMessageMayPass31BitsOfItems) {
  constexpr std::uint64_t kItems = (std::uint64_t{1} << 31) + 4099;
  const Array<std::uint8_t> items(world.rank() < 2 ? kItems : 0);
  std::ranges::fill(items, 0);
  for (std::uint64_t i = 0; world.rank() == 0 && i < kItems; i += 4099) items[i] = 1;
  detail::mpi::Starts outgoing(world.size() + 1, world.rank() == 0 ? kItems : 0);
  outgoing[0] = outgoing[1] = 0;
  EXPECT_EQ(world.exchange(items.data(), outgoing, items.data(), 1).back(), world.rank() == 1 ? kItems : 0);
  for (std::uint64_t i = 0; i < items.size(); i += 4099) EXPECT_EQ(items[i], 1);
}

TEST_F(Huge, AGraphMayPass32BitsOfVertices) {
  // Each rank's last vertex has an arc to the next one's.
  const std::uint64_t rows = (std::uint64_t{1} << 32) / world.size() + 1000;
  const Array<std::uint32_t> offsets(rows + 1);
  std::ranges::fill(offsets, 0);
  offsets[rows] = 1;
  const std::vector<GlobalVertex> next{((world.rank() + 1) % world.size() + 1) * rows - 1};
  const distributed::Share share{world.rank() * rows, Array<const std::uint32_t>(offsets),
                                 Array(std::span(next))};
  distributed::Context context({MPI_COMM_WORLD, share}, {.backend = Backend::kCpu, .indexes = false});
  const GlobalVertex last = world.size() * rows - 1;
  const auto paths = distributed::bfs(context, {&last, 1});
  EXPECT_EQ(paths.distance(last - rows), Distance(static_cast<std::int64_t>(world.size() - 1)));
  EXPECT_EQ(paths.distance(last - (std::uint64_t{1} << 32)), std::nullopt);
}

TEST(Layout, NumbersVerticesPast32Bits) {
  constexpr std::uint64_t kRows = 1'200'000'000;
  const auto group = std::make_shared<Group>(MPI_COMM_WORLD);
  const detail::mpi::Layout layout(group, {group->rank() * kRows, kRows});
  EXPECT_EQ(layout.vertices(), group->size() * kRows);
  EXPECT_EQ(layout.owner_of(layout.vertices() - 1), group->size() - 1);
  const GlobalVertex last = layout.own().end() - 1;
  EXPECT_EQ(layout.rows_among({&last, 1}, "source"), std::vector<Vertex>{kRows - 1});
  EXPECT_EQ(layout.global(kRows - 1), last);
}

TEST(Proof, FindsEachKindOfFault) {
  for_each_team([](const Team& team) {
    // 0 -> 1 and 0 -> 4 weigh 2. The ring 1, 2, 3 weighs nothing. 1 -> 4 weighs 5, and 5 is out of reach.
    const auto array = []<class T>(std::initializer_list<T> items) { return Array<const T>::copy_of(items); };
    const Graph whole(array({0U, 2U, 4U, 5U, 6U, 6U, 6U}), array({1U, 4U, 2U, 4U, 3U, 1U}),
                      array({2, 2, 0, 5, 0, 0}));
    Random random(team.group.size());
    const distributed::Graph graph(team.communicator, share_of(whole, team.group, random));
    constexpr std::int64_t kFar = kUnreached<std::int64_t>;
    constexpr GlobalVertex kNone = distributed::kNoGlobalVertex;
    const auto fault_with = [&](Vertex vertex, std::int64_t distance, GlobalVertex parent) {
      std::vector<std::int64_t> distances{0, 2, 2, 2, 2, kFar};
      std::vector<GlobalVertex> parents{0, 0, 1, 2, 0, kNone};
      distances[vertex] = distance;
      parents[vertex] = parent;
      const GlobalVertex source = 0;
      return find_fault(graph, {Metric::kWeights, {&source, 1}},
                        Array(std::span(distances).subspan(graph.first(), graph.owned())),
                        std::span(parents).subspan(graph.first(), graph.owned()))
          .value_or("valid");
    };
    EXPECT_EQ(fault_with(0, 0, 0), "valid");
    EXPECT_TRUE(mentions(fault_with(4, 7, 1), {"vertex 4 is 7", "it is 2"}));
    EXPECT_TRUE(mentions(fault_with(4, kFar, kNone), {"vertex 4 is unreached"}));
    EXPECT_TRUE(mentions(fault_with(4, 1, 0), {"vertex 4", "slack"}));
    EXPECT_TRUE(mentions(fault_with(4, 2, 3), {"vertex 4", "no arc"}));
    EXPECT_TRUE(mentions(fault_with(4, 2, kNone), {"no parent"}));
    EXPECT_TRUE(mentions(fault_with(5, kFar, 0), {"has a parent"}));
    EXPECT_TRUE(mentions(fault_with(1, 2, 3), {"cycle"}));
    EXPECT_TRUE(mentions(fault_with(0, 0, 1), {"source 0"}));
  });
}

}  // namespace
}  // namespace brushfire::test

int main(int argc, char** argv) {
  int granted = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  constexpr int kSkipped = 77;
  return status == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 0 ? kSkipped : status;
}
