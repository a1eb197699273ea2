// Seeded tables against Boost.Graph: through the public calls, and through each way of batching alone.
#include <brushfire/algorithms/detail/shortest_each.hpp>
#include <brushfire/algorithms/distances.hpp>
#include <brushfire/algorithms/distances/table.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/algorithms/validator/reference.hpp>
#include <brushfire/engine/batch/methods.hpp>
#include <brushfire/frontier/error.hpp>

#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>
#include <bit>
#include <map>
#include <thread>

#include "engine/graphs.hpp"
#include "support/gpu.hpp"

namespace brushfire::test {
namespace {

namespace batch = detail::batch;
using Vertices = std::vector<Vertex>;
/// Entries as their bits, which must be Boost's.
using Entries = std::vector<std::uint64_t>;

constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t kFar = kUnreached<std::int64_t>;

template <class Span>
void append_bits(Entries& entries, const Span& distances) {
  for (const auto distance : distances) entries.push_back(std::bit_cast<std::uint64_t>(distance));
}

Vertices draw(std::size_t count, Vertex vertices, Random& random) {
  Vertices drawn(count);
  for (Vertex& vertex : drawn) vertex = static_cast<Vertex>(random() % vertices);
  return drawn;
}

/// Boost.Graph's answers for one graph.
class Oracle {
 public:
  Oracle(const Graph& graph, bool hops) : arcs_(graph, hops ? Weights() : graph.weights()) {}

  [[nodiscard]] bool real() const { return arcs_.real(); }

  std::uint64_t entry(Vertex source, Vertex target, double limit = kUnreached<double>) {
    if (!rows_.contains(source))
      rows_[source] = real() ? search<double, double>(source) : search<detail::Exact, std::int64_t>(source);
    const std::uint64_t bits = rows_[source][target];
    if (real())
      return std::bit_cast<double>(bits) > limit ? std::bit_cast<std::uint64_t>(kUnreached<double>) : bits;
    return static_cast<double>(std::bit_cast<std::int64_t>(bits)) > limit ? kFar : bits;
  }

  Entries table(const Vertices& sources, TableTargets targets, double limit = kUnreached<double>) {
    Entries entries;
    for (const Vertex source : sources) {
      for (Vertex i = 0; i < (targets ? targets->size() : arcs_.vertices()); ++i) {
        entries.push_back(entry(source, targets ? (*targets)[i] : i, limit));
      }
    }
    return entries;
  }

 private:
  template <class Length, class Entry>
  [[nodiscard]] Entries search(Vertex source) const {
    const auto lengths = detail::reference_distances<Length>(arcs_, std::span(&source, 1));
    Entries row;
    for (const Length length : lengths.value()) {
      const Entry entry = length == detail::kNoPath<Length> ? kUnreached<Entry> : static_cast<Entry>(length);
      row.push_back(std::bit_cast<std::uint64_t>(entry));
    }
    return row;
  }

  detail::Arcs arcs_;
  std::map<Vertex, Entries> rows_;
};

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

/// Shallow and deep, with hubs, isolated vertices and parts out of reach.
std::vector<Edges> shapes(Random& random) {
  return {power_law(9, 4000, random), lattice(18, 2), joined(star(700), path(40)), uniform(333, 400, random)};
}

class Tables : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    omp_set_num_threads(std::clamp(omp_get_max_threads(), 2, 4));
    if (GetParam() == Backend::kGpu) BRUSHFIRE_NEED_GPU();
  }

  static Context open(const Graph& graph, bool indexes = true) {
    return Context(PreparedGraph(graph, {.backend = GetParam(), .indexes = indexes}));
  }

  using Method = void (*)(batch::Job&);

#ifdef BRUSHFIRE_TEST_CUDA
  static constexpr Method kGpuMasks = batch::run_by_gpu_masks;
#else
  static constexpr Method kGpuMasks = nullptr;  // its tests are skipped
#endif

  static Method masks() { return GetParam() == Backend::kGpu ? kGpuMasks : batch::run_by_cpu_masks; }

  /// Returns how many rows `method` alone has filled.
  static std::size_t fill(Method method, Context& context, bool hops, const Vertices& sources,
                          const batch::Columns& columns, const batch::Tuning& tuning, Entries& entries) {
    Searches searches{sources};
    if (columns.starts != nullptr) searches.starts = {columns.starts, sources.size() + 1};
    if (columns.targets != nullptr)
      searches.targets = {columns.targets,
                          columns.entries(0, columns.starts != nullptr ? sources.size() : 1)};
    detail::Table table(columns, detail::is_real(context.graph(), hops));
    table.buffer = entries.data();
    table.piece_entries = 5000;
    std::size_t done = 0;
    detail::with_searcher(context.graph(), hops, [&](const batch::AnySearcher& searcher) {
      batch::Job job(context, searcher, searches, &table, tuning);
      method(job);
      done = job.done();
    });
    return done;
  }

  /// Has `method` alone fill whole rows, shared targets, and rows with targets of their own.
  void check(Method method, const Graph& graph, bool hops, std::size_t rows, const batch::Tuning& tuning,
             bool indexes = true) {
    Context context = open(graph, indexes);
    Oracle oracle(graph, hops);
    const Vertices sources = draw(rows, graph.vertices(), random_);
    const Vertices targets = draw(3 * rows, graph.vertices(), random_);
    std::vector<std::uint64_t> starts{0};
    while (starts.size() <= rows) starts.push_back(starts.back() + 1 + random_() % 3);
    for (const batch::Columns columns : {batch::Columns{nullptr, nullptr, graph.vertices()},
                                         {targets.data(), nullptr, 3},
                                         {targets.data(), starts.data()}}) {
      Entries right;
      for (std::size_t row = 0; row < rows; ++row) {
        for (Vertex i = 0; i < columns.entries(row); ++i) {
          right.push_back(
              oracle.entry(sources[row], columns.targets != nullptr ? columns.targets_of(row)[i] : i));
        }
      }
      Entries entries(right.size(), 12345);
      ASSERT_EQ(fill(method, context, hops, sources, columns, tuning, entries), rows);
      ASSERT_TRUE(entries == right) << graph.vertices() << " vertices, " << rows << " rows of "
                                    << columns.width << ", weight type " << graph.weights().index();
    }
  }

  Random random_{7};
};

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

TEST_P(Tables, MasksOfEveryWidthPushAndPull) {
  batch::Tuning tuning{.least_masked = 1, .trial_levels = 1000, .group_bytes = 60'000};
  unsigned plan = 0;
  for (const Edges& edges : shapes(random_)) {
    for (const double pull_share : {0.0, 1.0 / 16, 2.0}) {
      tuning.pull_share = pull_share;
      const std::size_t rows = std::array{1, 64, 65, 200, 600}[++plan % 5];
      const Symmetry symmetry = plan % 2 == 0 ? Symmetry::kDirected : Symmetry::kUndirected;
      check(masks(), make_graph(edges, symmetry, Weighing::kSmall, random_), true, rows, tuning,
            plan % 7 != 0);
    }
  }
}

TEST_P(Tables, MasksTakeSmallerBatchesInLessMemory) {
  const Graph graph = make_graph(uniform(200, 900, random_), Symmetry::kDirected, Weighing::kUnit, random_);
  check(masks(), graph, true, 300, {.least_masked = 1, .most_bytes = 20'000});
}

TEST_P(Tables, ComeInGroupsOnTheCpuOnlyIfTheyAreStreamed) {
  Context context = open(make_graph(path(100), Symmetry::kUndirected, Weighing::kUnit, random_));
  const Vertices sources{0, 1};
  const Searches searches{sources};
  detail::Table table({nullptr, nullptr, 100}, false);
  detail::with_searcher(context.graph(), true, [&](const batch::AnySearcher& searcher) {
    const batch::Job job(context, searcher, searches, &table);
    EXPECT_EQ(job.bytes_per_row(), GetParam() == Backend::kCpu ? 0U : 800U);
    table.take_row = [](std::size_t /*row*/, const void* /*entries*/) {};
    EXPECT_EQ(job.bytes_per_row(), 800U);
  });
}

TEST_P(Tables, MasksLeaveADeepGraphToOtherMethods) {
  Context context = open(make_graph(path(20'000), Symmetry::kUndirected, Weighing::kUnit, random_));
  const Vertices sources = draw(64, 20'000, random_);
  Entries entries(sources.size() * sources.size());
  EXPECT_EQ(fill(masks(), context, true, sources, {sources.data(), nullptr, sources.size()}, {}, entries),
            0U);
}

INSTANTIATE_TEST_SUITE_P(Cpu, Tables, testing::Values(Backend::kCpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Tables, testing::Values(Backend::kGpu));

class Blocks : public Tables {};

TEST_P(Blocks, OutgrowTheirWorklistsAndKeysAndResume) {
  const batch::Tuning cramped{.first_worklist = 2, .rounds_per_launch = 6, .group_bytes = 60'000};
  unsigned plan = 0;
  for (const Edges& edges : shapes(random_)) {
    for (const Weighing weighing : kWeighings) {
      const Symmetry symmetry = ++plan % 3 == 0 ? Symmetry::kDirected : Symmetry::kUndirected;
      check(batch::run_by_blocks, make_graph(edges, symmetry, weighing, random_, plan % 5 == 0),
            weighing == Weighing::kUnit, plan % 11 == 0 ? 1200 : 9, plan % 7 < 3 ? batch::Tuning{} : cramped);
    }
  }
}

TEST_P(Blocks, SettleTargetsOnAGraphWiderThanABlock) {
  for (const Weighing weighing : {Weighing::kSmall, Weighing::kWideReal}) {
    check(batch::run_by_blocks, make_graph(lattice(30, 3), Symmetry::kUndirected, weighing, random_), false,
          6, {});
  }
}

INSTANTIATE_TEST_SUITE_P(Gpu, Blocks, testing::Values(Backend::kGpu));

}  // namespace
}  // namespace brushfire::test
