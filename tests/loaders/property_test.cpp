// Seeded graphs, large enough to span many blocks, bands and threads.
#include "loading.hpp"

#include <brushfire/loaders/generate.hpp>

#include <omp.h>

#include <map>
#include <random>

namespace brushfire::test {
namespace {

using detail::concat;

/// Compares long texts without printing them.
testing::AssertionResult same_text(const std::string& actual, const std::string& expected) {
  if (actual == expected) return testing::AssertionSuccess();
  const auto differing = std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end()).first;
  const std::size_t from = std::max<std::size_t>(differing - actual.begin(), 30) - 30;
  return testing::AssertionFailure() << "got '" << actual.substr(from, 200) << "', expected '"
                                     << expected.substr(from, 200) << "'";
}

class Property : public Loading {
 protected:
  void SetUp() override { omp_set_num_threads(5); }
  void TearDown() override { omp_set_num_threads(threads_); }

  std::int64_t below(std::uint64_t bound) { return static_cast<std::int64_t>(random_() % bound); }

  /// Loads random edges with hubs, loops and parallel arcs, and compares with a std::map of them.
  template <class Id>
  void expect_same_as_a_map(int edges, const std::function<Id(std::int64_t)>& id_of) {
    std::map<std::pair<Id, Id>, std::int64_t> arcs;
    const auto add = [&](const Id& from, const Id& to, std::int64_t weight) {
      const auto [arc, added] = arcs.emplace(std::pair(from, to), weight);
      if (!added)
        arc->second =
            options.duplicates == Duplicates::kSum ? arc->second + weight : std::min(arc->second, weight);
    };
    std::string text;
    for (int i = 0; i < edges; ++i) {
      const Id from = id_of(below(1 + below(edges / 8)));
      const Id to = id_of(below(1 << below(14)));
      const std::int64_t weight = below(1000);
      text += concat(from, " ", to, " ", weight, "\n");
      add(from, to, weight);
      if (options.undirected && from != to) add(to, from, weight);
    }
    std::string expected;
    for (const auto& [ends, weight] : arcs)
      expected += concat(expected.empty() ? "" : " ", ends.first, ">", ends.second, ":", weight);
    EXPECT_TRUE(same_text(outcome("edges.txt", text), expected));
  }

 private:
  int threads_ = omp_get_max_threads();
  std::mt19937_64 random_{20240229};
};

TEST_F(Property, DenseIdsWithGapsLoadAsAMapHoldsThem) {
  options.undirected = true;
  expect_same_as_a_map<std::int64_t>(200'000, [](std::int64_t n) { return 3 * n + 5; });
}

TEST_F(Property, SparseAndNegativeIdsLoadAsAMapHoldsThem) {
  options.duplicates = Duplicates::kSum;
  expect_same_as_a_map<std::int64_t>(
      150'000, [](std::int64_t n) { return n % 3 == 0 ? n : (n - 999) * 1'000'000'007; });
}

TEST_F(Property, TextIdsLoadAsAMapHoldsThem) {
  expect_same_as_a_map<std::string>(60'000, [](std::int64_t n) { return concat(n % 4 == 3 ? "" : "v", n); });
}

TEST_F(Property, EveryWrittenFormatReadsBackTheSame) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const std::int64_t largest[] = {0, 1000, std::int64_t{1} << 62, 1};
    const GenerateOptions how{seed, seed % 2 == 1, largest[seed / 2], seed / 2 == 3};
    const Graph graph = generate_kronecker(seed == 2 ? 13 : 4 + seed, 16, how);
    const VertexIds ids = VertexIds::counting_from(1, graph.vertices());
    const std::string expected = arcs_of(graph, ids);
    for (const std::string_view name : {"g.mtx", "g.bfg", "g.txt", "g.csv", "g.tsv", "g.wel"}) {
      EXPECT_TRUE(same_text(outcome_of(save(graph, ids, name)), expected)) << name << ", seed " << seed;
    }
    if (seed >= 4) continue;
    const LoadedGraph gap = load_graph(save(graph, ids, seed < 2 ? "g.sg" : "g.wsg"));
    EXPECT_TRUE(same_text(arcs_of(gap.graph, ids), expected)) << "GAP, seed " << seed;
    EXPECT_EQ(gap.graph.directed(), how.directed);
  }
}

TEST_F(Property, IdsOfEveryKindSurviveBfgAndEdgeLists) {
  for (const std::string_view text :
       {"-4 7 1.0\n", "18446744073709551615 0\n", "\"a b\" ünï\n'=x %\n", "5 6\n"}) {
    const LoadedGraph loaded = load("in.txt", text);
    for (const std::string_view name : {"g.bfg", "g.txt", "g.csv", "g.tsv"}) {
      const LoadedGraph again = load_graph(save(loaded.graph, loaded.ids, name));
      EXPECT_EQ(arcs_of(again.graph, again.ids), arcs_of(loaded.graph, loaded.ids)) << name;
      EXPECT_EQ(again.reading.field, loaded.reading.field) << name;
    }
  }
}

TEST_F(Property, TheFirstFaultIsNamedByItsLineUnderAnyLineEnd) {
  constexpr int kEntries = 150'000;
  for (const std::string_view line_end : {"\n", "\r\n", "\r"}) {
    const std::int64_t faulty = kEntries / 2 + below(kEntries / 4);
    std::string body;
    for (int i = 0; i < kEntries; ++i)
      body += concat(i == faulty || i == kEntries - 9 ? 0 : 1 + below(99), " 1", line_end);
    const std::string banner = concat("%%MatrixMarket matrix coordinate pattern general", line_end, "99 99 ");
    EXPECT_TRUE(mentions(outcome("m.mtx", concat(banner, kEntries, line_end, body)),
                         {concat("line ", faulty + 3, ": the row")}));
    EXPECT_TRUE(mentions(outcome("m.mtx", concat(banner, faulty - 9, line_end, body)),
                         {concat("line ", faulty - 6, ": there are more")}));
  }
}

TEST_F(Property, OneRealAnywhereMakesEveryWeightReal) {
  constexpr int kEdges = 60'000;
  std::string text;
  std::string expected;
  for (int i = 0; i < kEdges; ++i) {
    const std::string weight = concat(i, i == kEdges / 2 ? ".5" : "");
    text += concat(i, " 0 ", weight, "\n");
    expected += concat(i == 0 ? "" : " ", i, ">0:", weight);
  }
  EXPECT_TRUE(same_text(outcome("e.txt", text), expected));
}

TEST_F(Property, ALargeArrayEqualsItsCoordinateTwin) {
  constexpr int kSide = 500;
  for (const std::string symmetry : {"general", "symmetric", "skew-symmetric"}) {
    std::string array;
    std::string entries;
    int count = 0;
    for (int column = 1; column <= kSide; ++column) {
      for (int row = symmetry == "general" ? 1 : column + (symmetry == "symmetric" ? 0 : 1); row <= kSide;
           ++row) {
        const std::int64_t value = below(20) == 0 ? 1 + below(99) : 0;
        array += concat(value, "  \n");
        if (value != 0) entries += concat(row, " ", column, " ", value, "\n");
        count += value != 0 ? 1 : 0;
      }
    }
    const std::string size = concat(" integer ", symmetry, "\n", kSide, " ", kSide);
    const std::string expected =
        outcome("c.mtx", concat("%%MatrixMarket matrix coordinate", size, " ", count, "\n", entries));
    EXPECT_TRUE(
        same_text(outcome("a.mtx", concat("%%MatrixMarket matrix array", size, "\n", array)), expected))
        << symmetry;
  }
}

using Generator = Property;

TEST_F(Generator, NumbersAGridRowByRow) {
  const VertexIds ids = VertexIds::counting_from(1, 9);
  EXPECT_EQ(arcs_of(generate_grid(3, {.directed = true}), ids),
            "1>2 1>4 2>3 2>5 3>6 4>5 4>7 5>6 5>8 6>9 7>8 8>9");
  EXPECT_EQ(generate_grid(3).arcs(), 24U);
  EXPECT_EQ(generate_grid(1).vertices(), 1U);
}

TEST_F(Generator, DependsOnTheSeedAndNotOnTheThreads) {
  const auto arcs_for = [](std::uint64_t seed) {
    return arcs_of(generate_uniform(9000, 16, {seed, true, 9}), VertexIds::counting_from(0, 9000));
  };
  const std::string parallel = arcs_for(1);
  omp_set_num_threads(1);
  EXPECT_TRUE(same_text(arcs_for(1), parallel));
  EXPECT_FALSE(same_text(arcs_for(2), parallel));
}

TEST_F(Generator, GivesHubsToKroneckerGraphsOnly) {
  const auto largest_degree = [](const Graph& graph) {
    std::uint64_t largest = 0;
    for (Vertex v = 0; v < graph.vertices(); ++v)
      largest = std::max(largest, detail::offset_of(graph, v + 1) - detail::offset_of(graph, v));
    return largest;
  };
  EXPECT_GT(largest_degree(generate_kronecker(12, 16)), 1000U);
  EXPECT_LT(largest_degree(generate_uniform(4096, 16)), 80U);
}

}  // namespace
}  // namespace brushfire::test
