#include <brushfire/algorithms/walk.hpp>
#include <brushfire/engine/edges.hpp>
#include <brushfire/frontier/error.hpp>

#include <gmock/gmock.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "components/viewed.hpp"
#include "support/backends.hpp"
#include "support/odds.hpp"

namespace brushfire::test {
namespace {

using Cells = std::vector<Vertex>;

constexpr std::pair<double, double> kBiases[] = {{0.5, 2},    {2, 0.5},    {0.25, 1},       {4, 1},
                                                 {1, 30},     {1e-9, 1},   {1e9, 1e9},      {1e-9, 1e-9},
                                                 {1e9, 1e-9}, {1e12, 1e9}, {1e-310, 1e308}, {1e308, 1e-310}};

/// node2vec as its paper defines it.
class ExactOdds {
 public:
  ExactOdds(const Graph& graph, const WalkOptions& options) : rows_(graph.vertices()), options_(options) {
    for_each_arc(graph, [&](Vertex from, Vertex to, double weight) {
      rows_[from][to] += options.weighted ? weight : 1;
    });
  }

  [[nodiscard]] std::map<Vertex, long double> after(Vertex previous, Vertex at) const {
    std::map<Vertex, long double> odds;
    long double sum = 0;
    for (const auto& [next, weight] : rows_[at]) {
      const double divisor = next == previous ? options_.p : rows_[previous].contains(next) ? 1 : options_.q;
      sum += odds[next] = weight / divisor;
    }
    for (auto& [next, share] : odds) share /= sum;
    return odds;
  }

 private:
  std::vector<std::map<Vertex, long double>> rows_;
  const WalkOptions& options_;
};

class Node2vec : public OnBackend {
 protected:
  static Cells rows_of_walks(Context& context, const Cells& sources, const WalkOptions& options) {
    Cells cells(options.walkers * (options.steps + 1));
    walk(context, sources, options, {.walks = cells});
    return cells;
  }

  /// Checks where walkers went after each pair of vertices that `least` or more of them passed.
  static void expect_exact_odds(const Graph& graph, const Cells& sources, const WalkOptions& options,
                                std::uint64_t least) {
    SCOPED_TRACE(testing::Message() << "p " << options.p << ", q " << options.q << ", " << options.weighted);
    Context context = open(graph);
    const Cells cells = rows_of_walks(context, sources, options);
    std::map<std::pair<Vertex, Vertex>, std::map<Vertex, std::uint64_t>> counts;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (i % (options.steps + 1) >= 2 && cells[i] != kNoVertex)
        ++counts[{cells[i - 2], cells[i - 1]}][cells[i]];
    }
    const ExactOdds exact(graph, options);
    int checked = 0;
    for (auto& [pair, nexts] : counts) {
      std::uint64_t draws = 0;
      for (const auto& [next, hits] : nexts) draws += hits;
      if (draws < least) continue;
      ++checked;
      // Running sums show an error that is spread over many unlikely arcs.
      std::uint64_t hits = 0;
      long double sum = 0;
      for (const auto& [next, odds] : exact.after(pair.first, pair.second)) {
        ASSERT_TRUE(suits_odds(nexts[next], draws, static_cast<double>(odds)))
            << pair.first << " " << pair.second << " " << next;
        ASSERT_TRUE(suits_odds(hits += nexts[next], draws, static_cast<double>(sum += odds))) << next;
      }
      ASSERT_EQ(hits, draws);
    }
    EXPECT_GT(checked, 0);
  }

  /// Vertices 0 and 1 are joined, and have leaves of their own and in common, under shuffled ids.
  Edges two_hubs(Vertex first_own, Vertex second_own, Vertex common) {
    Edges edges{2 + first_own + second_own + common, {{0, 1}}};
    Cells leaves(edges.vertices - 2);
    std::iota(leaves.begin(), leaves.end(), 2);
    std::ranges::shuffle(leaves, random_);
    for (Vertex i = 0; i < leaves.size(); ++i) {
      if (i < first_own + common) edges.pairs.emplace_back(0, leaves[i]);
      if (i >= first_own) edges.pairs.emplace_back(1, leaves[i]);
    }
    return edges;
  }

  /// The same with directed arcs, and so many from vertex 0 to 1 that most walkers from 0 take one.
  Graph funnel_into_hub(Vertex first_own, Vertex second_own, Vertex common) {
    Edges edges = two_hubs(first_own, second_own, common);
    for (std::size_t i = 1; i < edges.pairs.size(); i += 9) edges.pairs.push_back(edges.pairs[i]);
    edges.pairs.insert(edges.pairs.end(), 2 * (first_own + common), {0, 1});
    edges.pairs.insert(edges.pairs.end(), 2, {1, 0});
    return directed(edges, Weighing::kSmall);
  }
};

TEST_P(Node2vec, HasTheExactOddsAmongLoopsAndParallelArcs) {
  int round = 0;
  for (const auto& [p, q] : kBiases) {
    for (const Weighing weighing : {Weighing::kUnit, Weighing::kFloat, Weighing::kMostlyZero}) {
      const Symmetry symmetry = ++round % 2 == 0 ? Symmetry::kDirected : Symmetry::kUndirected;
      const std::size_t edges = weighing == Weighing::kMostlyZero ? 90 : 20;
      expect_exact_odds(make_graph(uniform(7, edges, random_), symmetry, weighing, random_, round % 4 == 0),
                        {0, 1, 2, 3, 4, 5, 6},
                        {.walkers = 14'000, .steps = 4, .seed = random_(), .weighted = true, .p = p, .q = q},
                        1);
    }
  }
}

TEST_P(Node2vec, HasTheExactOddsOnASimpleGraphWithArcsThatHaveNoWayBack) {
  const Graph graph =
      directed({5, {{0, 1}, {0, 2}, {1, 0}, {1, 2}, {1, 3}, {2, 3}, {2, 4}, {3, 1}, {3, 4}, {4, 0}}});
  for (const auto& [p, q] : kBiases)
    expect_exact_odds(graph, {0, 1, 2, 3, 4}, {.walkers = 20'000, .steps = 3, .p = p, .q = q}, 1);
}

TEST_P(Node2vec, HasTheExactOddsBetweenHubsWhereTrialsFail) {
  for (const bool weighted : {false, true}) {
    // Either row may be the shorter. Few arcs are near in the first two, and few are far in the others.
    WalkOptions options{.walkers = 10'000, .steps = 2, .weighted = weighted, .p = 0.5, .q = 1e4};
    expect_exact_odds(funnel_into_hub(700, 6000, 9), {0}, options, 1000);
    expect_exact_odds(funnel_into_hub(2000, 3000, 9), {0}, options, 1000);
    options.p = options.q = 1e-4;
    expect_exact_odds(funnel_into_hub(0, 9, 3000), {0}, options, 1000);
    options.p = 1;
    expect_exact_odds(funnel_into_hub(900, 9, 3000), {0}, options, 1000);
  }
  expect_exact_odds(funnel_into_hub(90'000, 70'000, 9), {0}, {.walkers = 5000, .steps = 2, .q = 1e4}, 1000);
}

// A step that read a hub's whole row would make this take hours.
TEST_P(Node2vec, BouncesBetweenLargeHubsUnderAnyBias) {
  constexpr Vertex kLeaves = 300'000;
  const Edges edges = two_hubs(kLeaves, kLeaves, 1);
  Context context = open(make_graph(edges, Symmetry::kUndirected, Weighing::kUnit, random_));
  for (const auto& [p, q] : kBiases)
    EXPECT_EQ(walk(context, 0, {.walkers = 200, .steps = 50, .p = p, .q = q}).steps, 10'000U);
  // From their one common neighbour a walker meets both hubs, and never leaves that triangle.
  const Vertex common = edges.pairs[1 + kLeaves].second;
  const Walks walks = walk(context, common, {.walkers = 300, .steps = 99, .q = 1e30});
  EXPECT_EQ(walks.visits[0] + walks.visits[1] + walks.visits[common], 30'000U);
  EXPECT_NEAR(static_cast<double>(walks.visits[common]), 10'000, 500);
}

TEST_P(Node2vec, RemembersThePreviousVertexAcrossLegsButNotARestart) {
  Edges ring = path(9);
  ring.pairs.emplace_back(8, 0);
  Context context = open(make_graph(ring, Symmetry::kUndirected, Weighing::kUnit, random_));
  EXPECT_THAT(listed(walk(context, 0, {.walkers = 20, .steps = 8999, .p = 1e30}).visits),
              testing::Each(20'000));

  const Cells cells =
      rows_of_walks(context, {0}, {.walkers = 30'000, .steps = 3, .restart = 0.5, .p = 1e-30});
  std::uint64_t at_source = 0;
  std::uint64_t turned = 0;
  for (std::size_t row = 0; row < cells.size(); row += 4) {
    at_source += cells[row + 1] != 0 && cells[row + 3] != 0 ? 1 : 0;
    turned += cells[row + 1] + cells[row + 3] == 9 ? 1 : 0;
  }
  // The second step leads to the source in any case. Half of those are restarts, after which it is even odds.
  EXPECT_TRUE(suits_odds(at_source, 30'000, 0.25));
  EXPECT_TRUE(suits_odds(turned, at_source, 0.25));
}

TEST_P(Node2vec, GivesTheWalksOfOneCpuThreadHoweverTheGraphWasPrepared) {
  const Graph graph = directed(power_law(10, 40'000, random_), Weighing::kFloat);
  std::vector<PreparedGraph> prepared;
  for (const bool indexes : {false, true})
    prepared.emplace_back(graph, PrepareOptions{.backend = GetParam(), .indexes = indexes});
  if (GetParam() == Backend::kGpu) prepared.emplace_back(on_device(Context(prepared[0]), graph));
  Context serial(PreparedGraph(graph, {.backend = Backend::kCpu}));
  const int threads_before = omp_get_max_threads();
  int round = 0;
  for (const auto& [p, q] : kBiases) {
    for (const bool weighted : {false, true}) {
      WalkOptions options{
          .walkers = 701, .steps = 13, .seed = random_(), .weighted = weighted, .p = p, .q = q};
      if (++round % 3 == 0) options.restart = 0.1;
      if (round % 5 == 0) options.target = 3;
      omp_set_num_threads(1);
      const Cells expected = rows_of_walks(serial, {0, 1, 5}, options);
      omp_set_num_threads(3);
      Context context(prepared[round % prepared.size()]);
      EXPECT_TRUE(rows_of_walks(context, {0, 1, 5}, options) == expected) << round;
      EXPECT_TRUE(rows_of_walks(context.reversed(), {0}, options) ==
                  rows_of_walks(serial.reversed(), {0}, options));
    }
  }
  omp_set_num_threads(threads_before);
}

// These walks are promised for ever. The first four lines are from before there were biases.
TEST_P(Node2vec, KeepsEachSeedsWalks) {
  const Cells from{0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4};
  const Cells to{1, 2, 4, 0, 2, 3, 0, 3, 4, 1, 4, 0, 2, 3};
  Context context = open(from_edges(from, to, std::vector{3, 1, 2, 5, 1, 7, 2, 2, 9, 4, 1, 1, 6, 3}));
  const auto spelled = [&](WalkOptions options) {
    std::string text;
    options.walkers = 3;
    options.steps = 11;
    for (const Vertex vertex : rows_of_walks(context, {0, 3}, options))
      text += (text.size() % 13 == 12 ? " " : "") + std::to_string(vertex);
    return text;
  };
  EXPECT_EQ(spelled({.seed = 1}), "043431012420 343120431340 012431231234");
  EXPECT_EQ(spelled({.seed = ~std::uint64_t{0}}), "020202310402 310231313131 012424234202");
  EXPECT_EQ(spelled({.seed = 7, .weighted = true}), "043101010431 313134310424 010431313131");
  EXPECT_EQ(spelled({.seed = 7, .restart = 0.3}), "043100010042 334043431334 010431024242");
  EXPECT_EQ(spelled({.seed = 7, .p = 0.5, .q = 2}), "040434313104 342402343120 024012423434");
  EXPECT_EQ(spelled({.seed = 7, .weighted = true, .p = 40, .q = 0.01}),
            "043104310431 342013420134 023104310431");
}

TEST_P(Node2vec, StartsWalkersFromEachSourceOrVertex) {
  Context context = open(directed(path(3)));
  EXPECT_THAT(listed(walk(context, Cells{2, 0}, {.walkers_each = 3}).visits), testing::ElementsAre(3, 0, 3));
  EXPECT_THAT(listed(walk(context, std::nullopt, {.walkers = 4}).visits), testing::ElementsAre(2, 1, 1));
  Cells cells(12);
  EXPECT_EQ(walk(context, std::nullopt, {.steps = 1, .walkers_each = 2}, {.walks = cells}).steps, 4U);
  EXPECT_EQ(cells, (Cells{0, 1, 1, 2, 2, kNoVertex, 0, 1, 1, 2, 2, kNoVertex}));
  Context empty = open(directed({}));
  EXPECT_EQ(walk(empty, std::nullopt, {.steps = 1, .walkers_each = 2, .p = 2}).steps, 0U);
}

TEST_P(Node2vec, RecordsTheFirstWalkWithoutWaitingForTheRest) {
  Context context = open(directed({2, {{0, 1}, {1, 0}}}));
  const auto stop = [](std::uint64_t /*walker*/, std::uint64_t /*step*/,
                       std::span<const Vertex> /*vertices*/) { throw 0; };
  for (const std::uint64_t steps : {std::uint64_t{80}, std::uint64_t{100'000}, ~std::uint64_t{0}})
    EXPECT_THROW(walk(context, 0, {.walkers = ~std::uint64_t{0}, .steps = steps, .record = stop}), int);
}

TEST_P(Node2vec, RecordsWhatItWritesToRowsAndCountsItOnce) {
  Context context = open(make_graph(lattice(9, 2), Symmetry::kUndirected, Weighing::kUnit, random_));
  for (const std::uint64_t steps : {30, 1500}) {
    WalkOptions options{.walkers = 100, .steps = steps, .target = 80, .p = 2, .q = 0.5};
    const Walks unrecorded = walk(context, 0, options);
    Cells recorded;
    options.record = [&](std::uint64_t walker, std::uint64_t /*step*/, std::span<const Vertex> vertices) {
      recorded.insert(recorded.end(), vertices.begin(), vertices.end());
      recorded.resize((walker + 1) * (steps + 1), kNoVertex);
    };
    Cells rows(100 * (steps + 1));
    std::vector<std::uint64_t> visits(81);
    const WalkTotals totals = walk(context, Cells{0}, options, {visits, rows});
    EXPECT_TRUE(recorded == rows);
    EXPECT_EQ(visits, listed(unrecorded.visits));
    EXPECT_EQ(std::pair(totals.steps, totals.arrived), std::pair(unrecorded.steps, unrecorded.arrived));
  }
}

TEST_P(Node2vec, RefusesBadArgumentsByTheirValue) {
  Context context = open(from_edges(Cells{0, 0, 0}, Cells{3, 2, 1}, std::vector{1, 1, -5}));
  const auto refuses = [&](const WalkOptions& options, const std::string& message) {
    EXPECT_THAT([&] { walk(context, std::nullopt, options); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  };
  refuses({.p = 0}, "p must be finite and positive, not 0");
  refuses({.q = -2}, "q must be finite and positive, not -2");
  refuses({.p = std::nan("")}, "p must be finite and positive, not nan");
  refuses({.q = INFINITY}, "q must be finite and positive, not inf");
  refuses({.walkers_each = std::uint64_t{1} << 62}, "on each of 4 sources");
  refuses({.weighted = true, .q = 2}, "an arc weighs -5 (arc 2,");
}

BRUSHFIRE_ON_BOTH_BACKENDS(Node2vec);

}  // namespace
}  // namespace brushfire::test
