#include <brushfire/algorithms/sample.hpp>
#include <brushfire/engine/edges.hpp>
#include <brushfire/engine/raster.hpp>
#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/threads.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "components/viewed.hpp"
#include "support/backends.hpp"
#include "support/odds.hpp"

namespace brushfire::test {
namespace {

using Numbers = std::vector<std::int64_t>;
using Vertices = std::vector<Vertex>;

/// A sample in host memory.
struct Drawn {
  Numbers vertices, hops, sources, targets, edges;

  bool operator==(const Drawn&) const = default;
};

Drawn draw(Context& context, const Vertices& seeds, const Numbers& fanouts,
           const SampleOptions& options = {}) {
  const Sample found = sample(context, seeds, fanouts, options);
  const auto fetch = [&](const Array<std::int64_t>& items) { return listed(context.download(items)); };
  return {fetch(found.vertices), fetch(found.hops), fetch(found.sources), fetch(found.targets),
          fetch(found.edges)};
}

/// Holds a sample to all that is promised of it but its odds.
void expect_sound(const Drawn& drawn, const Graph& graph, bool reversed, const Vertices& seeds,
                  const Numbers& fanouts, bool weighted) {
  const EdgeList list = list_edges(graph);
  std::vector<std::map<std::int64_t, Vertex>> usable(graph.vertices());  // from edges to their other ends
  for (std::int64_t edge = 0; edge < std::ssize(list.from); ++edge) {
    const auto weight_of = [&]<class Column>(const Column& column) -> double {
      if constexpr (std::is_same_v<Column, std::monostate>) {
        return 1;
      } else {
        return static_cast<double>(column[edge]);
      }
    };
    const double weight = std::visit(weight_of, list.weights);
    if (weighted && (weight == 0 || std::isinf(weight))) continue;
    if (!graph.directed() || !reversed) usable[list.from[edge]][edge] = list.to[edge];
    if (!graph.directed() || reversed) usable[list.to[edge]][edge] = list.from[edge];
  }

  Drawn expected;
  std::map<Vertex, std::int64_t> positions;
  const auto reach = [&](Vertex vertex, std::int64_t hop) {
    if (positions.emplace(vertex, positions.size()).second) {
      expected.vertices.push_back(vertex);
      expected.hops.push_back(hop);
    }
    return positions[vertex];
  };
  for (const Vertex seed : seeds) reach(seed, 0);
  for (std::int64_t source = 0; source < std::ssize(expected.vertices); ++source) {
    const std::int64_t hop = expected.hops[source];
    auto& left = usable[expected.vertices[source]];
    for (std::int64_t wanted = hop < std::ssize(fanouts) ? fanouts[hop] : 0; wanted != 0 && !left.empty();
         --wanted) {
      ASSERT_LT(expected.edges.size(), drawn.edges.size());
      const auto arc = left.extract(drawn.edges[expected.edges.size()]);
      ASSERT_FALSE(arc.empty()) << "an edge is repeated, or does not leave its source";
      expected.sources.push_back(source);
      expected.targets.push_back(reach(arc.mapped(), hop + 1));
      expected.edges.push_back(arc.key());
    }
  }
  EXPECT_TRUE(drawn == expected);
}

class Sampling : public OnBackend {
 protected:
  /// How often each set of places was drawn, by many vertices whose arcs have these weights.
  static std::map<std::set<std::int64_t>, std::uint64_t> count_sets(const std::vector<double>& row,
                                                                    std::int64_t fanout, bool weighted,
                                                                    Vertex draws) {
    Vertices seeds(draws);
    std::iota(seeds.begin(), seeds.end(), 0);
    Vertices from;
    std::vector<double> weights;
    for (const Vertex seed : seeds) {
      from.insert(from.end(), row.size(), seed);
      weights.insert(weights.end(), row.begin(), row.end());
    }
    Context context = open(from_edges(from, Vertices(from.size()), weights), false);
    const Drawn drawn = draw(context, seeds, {fanout}, {.seed = 5, .weighted = weighted});
    std::vector<std::set<std::int64_t>> sets(draws);
    for (const std::int64_t edge : drawn.edges) sets[edge / row.size()].insert(edge % std::ssize(row));
    std::map<std::set<std::int64_t>, std::uint64_t> counts;
    for (const auto& set : sets) ++counts[set];
    return counts;
  }

  /// The odds of each set, where arcs are drawn one by one in proportion to their weight among those left.
  static std::map<std::set<std::int64_t>, long double> exact_odds(const std::vector<double>& row,
                                                                  int fanout) {
    std::map<std::set<std::int64_t>, long double> odds{{{}, 1}};
    for (; fanout > 0; --fanout) {
      for (const auto& [set, share] : std::exchange(odds, {})) {
        long double left = 0;
        for (std::int64_t i = 0; i < std::ssize(row); ++i) left += set.contains(i) ? 0 : row[i];
        for (std::int64_t i = 0; i < std::ssize(row); ++i) {
          if (auto grown = set; grown.insert(i).second) odds[grown] += share * row[i] / left;
        }
      }
    }
    return odds;
  }

  static void expect_exact_odds(const std::vector<double>& row, int fanout, bool weighted) {
    constexpr Vertex kDraws = 20'000;
    auto counts = count_sets(row, fanout, weighted, kDraws);
    std::uint64_t hits = 0;
    for (const auto& [set, odds] : exact_odds(weighted ? row : std::vector<double>(row.size(), 1), fanout)) {
      EXPECT_TRUE(suits_odds(counts[set], kDraws, static_cast<double>(odds))) << testing::PrintToString(set);
      hits += counts[set];
    }
    EXPECT_EQ(hits, kDraws);
  }
};

TEST_P(Sampling, NumbersSeedsFirstAndExpandsEachVertexOnce) {
  Context context = open(from_edges(Vertices{3, 3, 1, 1, 0, 0, 4}, Vertices{1, 0, 3, 4, 0, 4, 2}));
  const Drawn drawn = draw(context, {3, 1, 3}, {kAllArcs, kAllArcs});
  EXPECT_EQ(drawn.vertices, (Numbers{3, 1, 0, 4, 2}));
  EXPECT_EQ(drawn.hops, (Numbers{0, 0, 1, 1, 2}));
  EXPECT_EQ(drawn.sources, (Numbers{0, 0, 1, 1, 2, 2, 3}));
  EXPECT_EQ(drawn.targets, (Numbers{1, 2, 0, 3, 2, 3, 4}));
  EXPECT_EQ(drawn.edges, (Numbers{0, 1, 2, 3, 4, 5, 6}));
  EXPECT_TRUE(draw(context, {}, {2}) == Drawn{});
  for (const Numbers& fanouts : {Numbers{}, Numbers{0, 5}})
    EXPECT_TRUE(draw(context, {4}, fanouts) == (Drawn{{4}, {0}, {}, {}, {}}));
}

TEST_P(Sampling, IsSoundAndThatOfOneCpuThreadOnRandomCases) {
  for (int round = 0; round < 64; ++round) {
    SCOPED_TRACE(round);
    const auto vertices = static_cast<Vertex>(1 + random_() % 300);
    const Edges edges = round % 3 == 0
                            ? power_law(8, 6000, random_)
                            : uniform(vertices, random_() % (vertices * std::uint64_t{6}), random_);
    const Graph graph = make_graph(edges, random_() % 2 == 0 ? Symmetry::kDirected : Symmetry::kUndirected,
                                   kWeighings[round % 8], random_, random_() % 2 == 0);
    PreparedGraph prepared(graph,
                           {.backend = GetParam(), .weights = round % 5 != 0, .indexes = round % 7 != 0});
    if (GetParam() == Backend::kGpu && random_() % 3 == 0)
      prepared = PreparedGraph(on_device(Context(prepared), graph));
    Context forward(prepared);
    Context serial(PreparedGraph(graph, {.backend = Backend::kCpu}));
    for (int call = 0; call < 4; ++call) {
      Vertices seeds(1 + random_() % 40);
      for (Vertex& seed : seeds) seed = random_() % edges.vertices;
      Numbers fanouts(1 + random_() % 3);
      for (std::int64_t& fanout : fanouts) fanout = Numbers{kAllArcs, 1, 2, 5, 32, 33, 70}[random_() % 7];
      const SampleOptions options{.seed = random_(), .weighted = call % 2 == 1};
      const bool reversed = random_() % 3 == 0;
      set_threads(3);
      const Drawn drawn = draw(reversed ? forward.reversed() : forward, seeds, fanouts, options);
      expect_sound(drawn, graph, reversed, seeds, fanouts, options.weighted);
      set_threads(1);
      EXPECT_TRUE(drawn == draw(reversed ? serial.reversed() : serial, seeds, fanouts, options));
    }
  }
  set_threads(0);
}

TEST_P(Sampling, DrawsEverySetEquallyOften) {
  for (const int fanout : {1, 2, 3, 5}) expect_exact_odds({9, 0, 1, 1, 4, 2}, fanout, false);
}

TEST_P(Sampling, DrawsByWeightAmongTheArcsLeft) {
  for (const int fanout : {1, 2, 4}) expect_exact_odds({9, 0, 1, 1.5, 4, 7}, fanout, true);
}

TEST_P(Sampling, KeepsTheOddsOfLightArcsBesideFarHeavierOnes) {
  expect_exact_odds({1e-200, 1.7e308, 3e-200, 1.7e308, 1e30, 2e-200}, 4, true);
  expect_exact_odds({5e-324, 1.5e-323, 1e-323}, 2, true);
}

TEST_P(Sampling, KeepsTheOddsUnderAWideFanOut) {
  // The 40 heavy arcs come first, and then one of the others.
  std::vector<double> row(44, 1e30);
  std::iota(row.begin(), row.begin() + 4, 1);
  constexpr Vertex kDraws = 4000;
  for (const bool weighted : {false, true}) {
    std::vector<std::uint64_t> hits(row.size());
    for (const auto& [set, count] : count_sets(row, 41, weighted, kDraws)) {
      for (const std::int64_t place : set) hits[place] += count;
    }
    for (std::size_t i = 0; i < row.size(); ++i)
      EXPECT_TRUE(suits_odds(hits[i], kDraws, weighted ? std::min(row[i] / 10, 1.0) : 41.0 / 44)) << i;
  }
}

TEST_P(Sampling, TakesFewOrAllArcsOfALargeHub) {
  constexpr Vertex kLeaves = 200'000;
  Context context = open(directed(star(kLeaves), Weighing::kFloat), false);
  for (const bool weighted : {false, true}) {
    for (const std::int64_t fanout : {std::int64_t{3}, std::int64_t{20'000}, kAllArcs}) {
      const Sample found = sample(context, Vertices{0}, Numbers{fanout, 2}, {.weighted = weighted});
      const std::size_t arcs = fanout < 0 ? kLeaves : fanout;
      EXPECT_EQ(std::pair(found.vertices.size(), found.edges.size()), std::pair(arcs + 1, arcs));
    }
  }
}

TEST_P(Sampling, FollowsNewWeights) {
  const Context first =
      open(from_edges(Vertices{1, 0, 0, 0}, Vertices{0, 1, 2, 3}, {}, {.undirected = true}));
  Context context(first.graph().with_weights(std::vector<float>{0, INFINITY, 2, 0}));
  EXPECT_EQ(draw(context, {0}, {3}, {.weighted = true}).edges, Numbers{2});
}

// These samples are promised for ever.
TEST_P(Sampling, KeepsEachSeedsSample) {
  Vertices leaves(20);
  std::iota(leaves.begin(), leaves.end(), 1);
  Context context = open(from_edges(Vertices(20), leaves, std::vector<int>(leaves.rbegin(), leaves.rend())));
  EXPECT_EQ(draw(context, {0}, {5}, {.seed = 7}).edges, (Numbers{8, 4, 17, 16, 5}));
  EXPECT_EQ(draw(context, {0}, {5}, {.seed = 7, .weighted = true}).edges, (Numbers{12, 6, 3, 7, 2}));
}

TEST_P(Sampling, ServesThreadsThatShareAGraphAndSurvivesACancelledCall) {
  const PreparedGraph graph(directed(power_law(10, 20'000, random_)), {.backend = GetParam()});
  Context context(graph);
  const Drawn expected = draw(context, {0, 1, 2}, {9, 9, 9});
  int polls = 0;
  const Poll poll = [&] {
    if (++polls == 9) throw 0;
  };
  EXPECT_THROW(draw(context, {0, 1, 2}, {9, 9, 9}, {.poll = poll}), int);
  const auto repeat = [&] {
    Context own(graph);
    for (int call = 0; call < 20; ++call) EXPECT_TRUE(draw(own, {0, 1, 2}, {9, 9, 9}) == expected);
  };
  const std::jthread other(repeat);
  repeat();
}

TEST_P(Sampling, RefusesBadArgumentsByTheirValue) {
  const auto refuses = [](double weight, const Vertices& seeds, const Numbers& fanouts, const char* message) {
    Context context = open(from_edges(Vertices{0, 0}, Vertices{1, 2}, std::vector{1, weight}));
    EXPECT_THAT([&] { draw(context, seeds, fanouts, {.weighted = true}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
    EXPECT_EQ(draw(context, {0}, {2}).edges.size(), 2U);
  };
  refuses(1, {0, 3}, {1}, "the seed vertex 3 is not among the graph's 3 vertices");
  refuses(1, {0}, {1, -2}, "a fan-out must be 0 or more, or -1 for all arcs, not -2");
  refuses(-4, {1}, {1}, "an arc weighs -4 (arc 1,");
  refuses(std::nan(""), {1}, {1}, "an arc weighs nan (arc 1,");
}

TEST_P(Sampling, RefusesARaster) {
  const auto costs = Array<const float>::copy_of(std::vector<float>(4, 1));
  Context context(from_raster({costs, {2, 2}}, {.backend = GetParam()}));
  EXPECT_THAT([&] { draw(context, {0}, {1}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("a sample")));
}

BRUSHFIRE_ON_BOTH_BACKENDS(Sampling);

}  // namespace
}  // namespace brushfire::test
