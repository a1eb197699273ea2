#pragma once

#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/distributed/detail/searcher.hpp>
#include <brushfire/distributed/validator.hpp>

#include "engine/tunings.hpp"
#include "shares.hpp"
#include "support/gpu.hpp"
#include "support/scratch.hpp"

// Searches on shares that are cut anywhere, held against Boost.Graph and a single process.
namespace brushfire::test {

inline const Strategy kStrategies[] = {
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

inline Edges any_shape(Random& random) {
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

}  // namespace brushfire::test
