// The library's promises besides right distances: limits, errors, memory and traces.
#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/traverse.hpp>
#include <brushfire/frontier/error.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "engine/graphs.hpp"
#include "support/gpu.hpp"

namespace brushfire::test {
namespace {

template <class T>
Array<const T> array_of(const std::vector<T>& items) {
  return Array<const T>::copy_of(items);
}

class Contexts : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::kGpu) BRUSHFIRE_NEED_GPU();
  }

  static Context context_for(const Graph& graph) {
    return Context(PreparedGraph(graph, {.backend = GetParam()}));
  }

  template <class Weight>
  static std::int64_t length_of(const std::vector<Weight>& weights) {
    Context context = context_for(weighted_path(array_of(weights), static_cast<Vertex>(weights.size())));
    return std::get<Array<std::int64_t>>(sssp(context, 0).distances())[weights.size()];
  }

  Random random_{7};
};

TEST_P(Contexts, SumIntegersExactlyUpTo63Bits) {
  constexpr std::int32_t kMost32 = std::numeric_limits<std::int32_t>::max();
  constexpr std::int64_t kMost64 = std::numeric_limits<std::int64_t>::max();
  for (const std::int32_t last : {0, 1, 2})
    EXPECT_EQ(length_of<std::int32_t>({kMost32, kMost32, last}), 0xFFFF'FFFELL + last);
  EXPECT_EQ(length_of<std::int64_t>({1LL << 53, 1}), (1LL << 53) + 1);
  EXPECT_EQ(length_of<std::int64_t>({kMost64 - 1, 1}), kMost64);
  EXPECT_THROW(length_of<std::int64_t>({kMost64, 1}), InputError);
  EXPECT_THROW(length_of<std::int64_t>({kMost64, kMost64, kMost64}), InputError);
}

TEST_P(Contexts, RefuseNanAndMinusInfinityOnlyByWeight) {
  for (const double weight : {-HUGE_VAL, std::nan("")}) {
    Context context = context_for(weighted_path(array_of<double>({1, weight}), 2));
    EXPECT_THROW(sssp(context, 0), InputError);
    EXPECT_EQ(std::get<Array<std::int64_t>>(bfs(context, 0).distances())[2], 2);
  }
}

TEST_P(Contexts, RefuseBadArgumentsAndStillWork) {
  Context context = context_for(weighted_path(array_of<std::int32_t>({4, 5}), 2));
  const Paths paths = sssp(context, 0);
  EXPECT_THROW(static_cast<void>(paths.parents()), InputError);
  EXPECT_THROW(bfs(context, 3), InputError);
  EXPECT_THROW(sssp(context, 0, {.delta = -1}), InputError);
  EXPECT_THROW(sssp(context, 0, {.direction = Direction::kPull}), InputError);
  EXPECT_THROW(bfs(context, 0, {.dedup = Dedup::kSort, .direction = Direction::kPull}), InputError);
  EXPECT_EQ(std::get<Array<std::int64_t>>(paths.distances())[2], 9);
  bfs(context, 0);
  EXPECT_THROW(static_cast<void>(paths.distances()), InputError);
}

TEST_P(Contexts, KeepTheirMemoryAndStayWithinTheBound) {
  for (const Edges& edges : {lattice(200, 2), lattice(32, 3), power_law(14, 200'000, random_)}) {
    const Graph graph = make_graph(edges, Symmetry::kUndirected, Weighing::kSmall, random_);
    Context context = context_for(graph);
    sssp(context, 0, {.parents = true});
    const std::uint64_t bytes = context.detail().bytes();
    const void* labels = context.detail().scratch().labels;
    sssp(context, 1, {.parents = true});
    bfs(context, 2, {.parents = true});
    EXPECT_EQ(context.detail().bytes(), bytes);
    EXPECT_EQ(context.detail().scratch().labels, labels);
    const std::uint64_t wsg_bytes = 8 * (graph.arcs() + graph.vertices());
    EXPECT_LE(context.device_bytes(), 2 * wsg_bytes + 64ULL * graph.vertices());
  }
}

TEST_P(Contexts, TraceEveryRoundOnlyWhenAsked) {
  Context context = context_for(make_graph(star(500), Symmetry::kUndirected, Weighing::kUnit, random_));
  EXPECT_TRUE(bfs(context, 1).statistics().trace.empty());
  const Statistics statistics = bfs(context, 1, {.trace = true, .direction = Direction::kPush}).statistics();
  ASSERT_EQ(statistics.trace.size(), 3);
  EXPECT_EQ(statistics.trace[1].step, Step::kPush);
  EXPECT_EQ(statistics.trace[1].frontier, 1);
  EXPECT_EQ(statistics.trace[1].arcs, 500);
  EXPECT_EQ(statistics.trace[2].frontier, 499);
}

TEST_P(Contexts, TraceALargeRunAcrossLaunches) {
  Context context = context_for(make_graph(path(5000), Symmetry::kDirected, Weighing::kSmall, random_));
  const Statistics statistics = sssp(context, 0, {.trace = true, .delta = 0.5}).statistics();
  ASSERT_EQ(statistics.trace.size(), 5000);
  EXPECT_EQ(statistics.trace.back().step, Step::kBurst);
}

INSTANTIATE_TEST_SUITE_P(Cpu, Contexts, testing::Values(Backend::kCpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Contexts, testing::Values(Backend::kGpu));

struct AvoidVertex {
  Vertex avoided;

  [[nodiscard]] bool admits(Vertex /*from*/, Vertex to) const { return to != avoided; }
};

TEST(Discover, FollowsOnlyTheArcsThatTheOperatorAdmits) {
  Random random(1);
  Context context(PreparedGraph(make_graph(lattice(3, 2), Symmetry::kUndirected, Weighing::kUnit, random)));
  const Vertex source = 3;
  for (const Options& options :
       {Options{}, Options{.dedup = Dedup::kMarks}, Options{.direction = Direction::kPull}}) {
    const auto levels =
        std::get<Array<std::uint32_t>>(discover(context, AvoidVertex{4}, {&source, 1}, options).labels());
    EXPECT_EQ(std::vector(levels.begin(), levels.end()),
              (std::vector<std::uint32_t>{1, 2, 3, 0, ~0U, 4, 1, 2, 3}));
  }
}

TEST(Preparation, TakesTheCpuForASmallGraphAndSaysWhy) {
  const PreparedGraph prepared(weighted_path({}, 3));
  EXPECT_EQ(prepared.backend(), Backend::kCpu);
  EXPECT_NE(prepared.backend_reason().find("arcs"), std::string::npos);
}

TEST(Graphs, RefuseArraysThatAreNoCsr) {
  const auto targets = array_of<Vertex>({1, 0});
  EXPECT_THROW(Graph(array_of<std::uint32_t>({}), targets), InputError);
  EXPECT_THROW(Graph(array_of<std::uint32_t>({0, 1, 3}), targets), InputError);
  EXPECT_THROW(Graph(array_of<std::uint32_t>({0, 3, 2}), targets), InputError);
  EXPECT_THROW(Graph(array_of<std::uint32_t>({0, 2}), targets), InputError);
  EXPECT_THROW(Graph(array_of<std::uint32_t>({0, 1, 2}), targets, array_of<double>({1})), InputError);
}

}  // namespace
}  // namespace brushfire::test
