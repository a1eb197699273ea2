// Seeded tables against Boost.Graph, through the public calls.
#include <brushfire/algorithms/distances.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <bit>
#include <thread>

#include "distances/tables.hpp"

namespace brushfire::test {
namespace {

constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();

template <class Span>
void append_bits(Entries& entries, const Span& distances) {
  for (const auto distance : distances) entries.push_back(std::bit_cast<std::uint64_t>(distance));
}

Entries streamed(Context& context, const Vertices& sources, TableTargets targets,
                 const DistanceOptions& options = {}) {
  Entries entries;
  std::size_t rows = 0;
  const auto take = [&](std::size_t index, TableRow row) {
    EXPECT_EQ(index, rows++);
    std::visit([&](auto distances) { append_bits(entries, distances); }, row);
  };
  distance_table(context, sources, targets, take, options);
  EXPECT_EQ(rows, sources.size());
  return entries;
}

template <class Weight>
Graph chain(const std::vector<Weight>& weights) {
  return weighted_path(Array<const Weight>::copy_of(weights), static_cast<Vertex>(weights.size()));
}

TEST_P(Tables, EqualBoostOnEveryShapeAndWeighing) {
  unsigned plan = 0;
  for (const Edges& edges : shapes(random_)) {
    for (const Weighing weighing : kWeighings) {
      const bool directed = ++plan % 3 == 0;
      const Graph graph = make_graph(edges, directed ? Symmetry::kDirected : Symmetry::kUndirected, weighing,
                                     random_, plan % 5 == 0);
      SCOPED_TRACE(plan);
      Context context = open(graph, plan % 7 != 0);
      const bool hops = weighing == Weighing::kEqual;
      Oracle oracle(graph, hops);
      const Vertices sources = draw(plan % 4 == 0 ? 2 : 70, graph.vertices(), random_);
      const Vertices targets = draw(5, graph.vertices(), random_);
      EXPECT_TRUE(streamed(context, sources, kAllVertices, {.hops = hops}) ==
                  oracle.table(sources, kAllVertices));
      EXPECT_TRUE(streamed(context, sources, targets, {.hops = hops}) == oracle.table(sources, targets));

      std::vector<VertexPair> pairs;
      Entries right;
      for (const Vertex target : draw(2 * sources.size(), graph.vertices(), random_)) {
        pairs.push_back({sources[random_() % sources.size()], target});
        right.push_back(oracle.entry(pairs.back().source, target));
      }
      Entries answers;
      std::visit([&](const auto& array) { append_bits(answers, array); },
                 pair_distances(context, pairs, {.hops = hops}));
      EXPECT_TRUE(answers == right);
    }
  }
}

TEST_P(Tables, EqualBoostWhereOneSearchFillsTheMachine) {
  const Graph graph =
      make_graph(power_law(14, 1 << 19, random_), Symmetry::kUndirected, Weighing::kSmall, random_);
  Context context = open(graph);
  const Vertices sources = draw(5, graph.vertices(), random_);
  const Vertices targets = draw(100, graph.vertices(), random_);
  EXPECT_TRUE(streamed(context, sources, targets) == Oracle(graph, false).table(sources, targets));
}

TEST_P(Tables, LeaveWhatIsBeyondTheMaxDistanceUnreached) {
  for (const Weighing weighing : {Weighing::kUnit, Weighing::kSmall, Weighing::kFloat}) {
    const Graph graph = make_graph(lattice(12, 2), Symmetry::kUndirected, weighing, random_);
    Context context = open(graph);
    Oracle oracle(graph, false);
    const Vertices sources = draw(80, graph.vertices(), random_);
    const std::uint64_t some = oracle.entry(sources[0], 77);
    const double exact = oracle.real() ? std::bit_cast<double>(some) : static_cast<double>(some);
    for (const double limit : {0.0, exact, exact * 0.999, kUnreached<double>}) {
      EXPECT_TRUE(streamed(context, sources, kAllVertices, {.max_distance = limit}) ==
                  oracle.table(sources, kAllVertices, limit));
    }
    EXPECT_TRUE(streamed(context, sources, sources, {.max_distance = 3}) ==
                oracle.table(sources, sources, 3));
  }
}

TEST_P(Tables, FillBuffersOfIntegersOrDoubles) {
  Context context = open(chain<std::int32_t>({5, 7}));
  for (const std::size_t rows : {1, 200}) {
    const Vertices sources(rows, 1);
    std::vector<std::int64_t> integers(3 * rows);
    distance_table(context, sources, kAllVertices, integers);
    EXPECT_EQ(std::vector(integers.end() - 3, integers.end()), (std::vector<std::int64_t>{kFar, 0, 7}));

    // This one lies in the backend's memory.
    const Array<double> doubles = context.allocate<double>(2 * rows);
    for (const bool hops : {false, true}) {
      distance_table(context, sources, Vertices{2, 0}, doubles.span(), {.hops = hops});
      const Array<double> copy = context.download(doubles);
      EXPECT_EQ(copy[2 * rows - 2], hops ? 1 : 7);
      EXPECT_EQ(copy[2 * rows - 1], kUnreached<double>);
    }
  }
}

TEST_P(Tables, AreExactTo63BitsAndRefuseMore) {
  const Vertices sources(200, 0);
  Context fits = open(chain<std::int64_t>({kLargest - 1, 1}));
  EXPECT_EQ(streamed(fits, sources, Vertices{2}), Entries(sources.size(), kLargest));
  Context past = open(chain<std::int64_t>({kLargest, kLargest, 3}));
  EXPECT_THROW(streamed(past, sources, kAllVertices), InputError);
  EXPECT_EQ(streamed(past, sources, Vertices{1}), Entries(sources.size(), kLargest));
  // An unreached target makes a search sweep all that it can, but what it was not asked for is no error.
  for (const std::size_t rows : {1, 200}) {
    Vertices targets(rows, 0);
    targets.push_back(2);
    EXPECT_EQ(streamed(past, Vertices(rows, 1), targets).back(), kLargest);
  }
}

TEST_P(Tables, SearchFromTheTargetsIfThoseAreFarFewer) {
  for (const Weighing weighing : {Weighing::kUnit, Weighing::kSmall, Weighing::kFloat}) {
    const Graph graph = make_graph(uniform(90, 300, random_), Symmetry::kDirected, weighing, random_);
    Context context = open(graph, weighing != Weighing::kSmall);
    const Vertices sources = draw(500, graph.vertices(), random_);
    const Vertices targets = draw(3, graph.vertices(), random_);
    std::size_t reports = 0;
    const DistanceOptions options{.progress = [&](std::size_t, std::size_t) { ++reports; }};
    Oracle oracle(graph, false);
    const Entries right = oracle.table(sources, targets);
    EXPECT_TRUE(streamed(context, sources, targets, options) == right);
    EXPECT_TRUE(oracle.real() || reports <= targets.size());  // real sums would round differently

    std::vector<VertexPair> pairs;
    for (std::size_t i = 0; i < right.size(); ++i) pairs.push_back({sources[i / 3], targets[i % 3]});
    Entries answers;
    std::visit([&](const auto& array) { append_bits(answers, array); }, pair_distances(context, pairs));
    EXPECT_TRUE(answers == right);
  }
}

TEST_P(Tables, TakeNegativeWeightsAndReportACycleInReach) {
  const Graph graph = chain<std::int32_t>({5, -9, 2});
  Context context = open(graph);
  const Vertices sources = draw(50, 4, random_);
  const Vertices targets{3, 1};
  EXPECT_EQ(streamed(context, sources, kAllVertices), Oracle(graph, false).table(sources, kAllVertices));
  EXPECT_EQ(streamed(context, sources, targets, {.max_distance = 0}),
            Oracle(graph, false).table(sources, targets, 0));

  // 0→0 (-1), 1→2 (4)
  Context looped = open(Graph(Array<const Vertex>::copy_of(Vertices{0, 1, 2, 2}),
                              Array<const Vertex>::copy_of(Vertices{0, 2}),
                              Array<const double>::copy_of(std::vector{-1.0, 4.0})));
  EXPECT_THROW(streamed(looped, {1, 2, 0, 1}, kAllVertices), NegativeCycleError);
  EXPECT_EQ(streamed(looped, {1, 1}, Vertices{2}), Entries(2, std::bit_cast<std::uint64_t>(4.0)));
}

TEST_P(Tables, MayBeEmpty) {
  Context context = open(chain<std::int32_t>({1}));
  EXPECT_TRUE(streamed(context, {}, kAllVertices).empty());
  EXPECT_TRUE(streamed(context, {0, 1}, Vertices{}).empty());
  EXPECT_TRUE(std::get<Array<std::int64_t>>(pair_distances(context, {})).empty());
}

TEST_P(Tables, RefuseBadArguments) {
  Context context = open(chain<double>({1.5}));
  EXPECT_THROW(streamed(context, {2}, kAllVertices), InputError);
  EXPECT_THROW(streamed(context, {0}, Vertices{2}), InputError);
  EXPECT_THROW(pair_distances(context, std::vector<VertexPair>{{0, 2}}), InputError);
  std::vector<double> doubles(3);
  EXPECT_THROW(distance_table(context, Vertices{0}, kAllVertices, doubles), InputError);
  std::vector<std::int64_t> integers(2);
  EXPECT_THROW(distance_table(context, Vertices{0}, kAllVertices, integers), InputError);
  Context not_a_number = open(chain<double>({std::numeric_limits<double>::quiet_NaN()}));
  EXPECT_THROW(streamed(not_a_number, Vertices(200, 0), kAllVertices), InputError);
}

TEST_P(Tables, ReportProgressAndStopWhenThePollThrows) {
  const Graph graph = make_graph(lattice(6, 2), Symmetry::kUndirected, Weighing::kSmall, random_);
  Context context = open(graph);
  const Vertices sources = draw(1500, graph.vertices(), random_);
  const std::thread::id caller = std::this_thread::get_id();
  for (const bool hops : {false, true}) {
    const auto interrupt = [] { throw std::out_of_range("stop"); };
    EXPECT_THROW(streamed(context, sources, kAllVertices, {.hops = hops, .poll = interrupt}),
                 std::out_of_range);

    std::vector<std::size_t> reports;
    const auto progress = [&](std::size_t done, std::size_t total) {
      EXPECT_EQ(total, sources.size());
      reports.push_back(done);
    };
    const auto poll = [&] { EXPECT_EQ(std::this_thread::get_id(), caller); };
    EXPECT_TRUE(
        streamed(context, sources, kAllVertices, {.hops = hops, .progress = progress, .poll = poll}) ==
        Oracle(graph, hops).table(sources, kAllVertices));
    ASSERT_GT(reports.size(), 1U);
    EXPECT_TRUE(std::is_sorted(reports.begin(), reports.end()));
    EXPECT_EQ(reports.back(), sources.size());
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Tables, testing::Values(Backend::kCpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Tables, testing::Values(Backend::kGpu));

}  // namespace
}  // namespace brushfire::test
