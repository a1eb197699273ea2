// Negative weights and cycles across ranks.
#include <brushfire/algorithms/negative_cycle.hpp>

#include <numeric>

#include "searches.hpp"

namespace brushfire::test {
namespace {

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

}  // namespace
}  // namespace brushfire::test
