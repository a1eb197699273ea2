// Seeded tables against Boost.Graph, through each way of batching alone.
#include <brushfire/algorithms/detail/shortest_each.hpp>
#include <brushfire/algorithms/distances/table.hpp>
#include <brushfire/engine/batch/methods.hpp>

#include <optional>

#include "distances/tables.hpp"

namespace brushfire::test {
namespace {

namespace batch = detail::batch;

class Batches : public Tables {
 protected:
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

  struct Delivery {
    bool streamed;
    std::uint64_t group_bytes;
    std::optional<std::uint64_t> piece_entries{};
  };

  /// Checks a table of 100 rows of 200 from masks, and returns in how many groups it came.
  std::size_t count_groups(const Delivery& delivery) {
    const Graph graph = make_graph(uniform(200, 900, random_), Symmetry::kDirected, Weighing::kUnit, random_);
    Context context = open(graph);
    const Vertices sources = draw(100, 200, random_);
    std::size_t groups = 0;
    Searches searches{sources};
    searches.progress = [&](std::size_t /*done*/, std::size_t /*total*/) { ++groups; };
    Entries entries;
    detail::Table table({nullptr, nullptr, 200}, false);
    table.piece_entries = delivery.piece_entries.value_or(table.piece_entries);
    if (delivery.streamed) {
      table.take_row = [&](std::size_t row, const void* row_entries) {
        EXPECT_EQ(row * 200, entries.size());
        std::copy_n(static_cast<const std::uint64_t*>(row_entries), 200, std::back_inserter(entries));
      };
    } else {
      entries.resize(sources.size() * 200);
      table.buffer = entries.data();
    }
    detail::with_searcher(context.graph(), true, [&](const batch::AnySearcher& searcher) {
      batch::Job job(context, searcher, searches, &table, {.group_bytes = delivery.group_bytes});
      masks()(job);
    });
    EXPECT_TRUE(entries == Oracle(graph, true).table(sources, kAllVertices));
    return groups;
  }
};

TEST_P(Batches, MasksOfEveryWidthPushAndPull) {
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

TEST_P(Batches, MasksTakeSmallerBatchesInLessMemory) {
  const Graph graph = make_graph(uniform(200, 900, random_), Symmetry::kDirected, Weighing::kUnit, random_);
  check(masks(), graph, true, 300, {.least_masked = 1, .most_bytes = 20'000});
}

TEST_P(Batches, ComeInGroupsOnTheCpuOnlyIfTheyAreStreamed) {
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

TEST_P(Batches, MasksStreamOneBatchInSeveralGroups) {
  EXPECT_EQ(count_groups({.streamed = true, .group_bytes = 60'000}), 3U);
}

TEST_P(Batches, FillTheirGroupsExactlyAndTakeLargerOnesIntoABuffer) {
  constexpr std::uint64_t kQuarter = 25 * 200 * sizeof(double);
  EXPECT_EQ(count_groups({.streamed = true, .group_bytes = kQuarter, .piece_entries = 3000}), 4U);
  EXPECT_EQ(count_groups({.streamed = false, .group_bytes = kQuarter, .piece_entries = 3000}), 1U);
}

TEST_P(Batches, MasksLeaveADeepGraphToOtherMethods) {
  Context context = open(make_graph(path(20'000), Symmetry::kUndirected, Weighing::kUnit, random_));
  const Vertices sources = draw(64, 20'000, random_);
  Entries entries(sources.size() * sources.size());
  EXPECT_EQ(fill(masks(), context, true, sources, {sources.data(), nullptr, sources.size()}, {}, entries),
            0U);
}

INSTANTIATE_TEST_SUITE_P(Cpu, Batches, testing::Values(Backend::kCpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Batches, testing::Values(Backend::kGpu));

class Blocks : public Batches {};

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
