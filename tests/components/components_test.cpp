#include <brushfire/algorithms/components.hpp>
#include <brushfire/algorithms/components/validator.hpp>
#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/threads.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "components/viewed.hpp"
#include "support/backends.hpp"

namespace brushfire::test {
namespace {

/// Components {0, 3, 5}, {1, 4}, {2} and {6}. No arc leaves 0, and none joins it to 3.
Graph small_graph() {
  Random unused(0);
  return make_graph({7, {{5, 0}, {5, 3}, {1, 4}, {1, 4}, {2, 2}}}, Symmetry::kDirected, Weighing::kUnit,
                    unused);
}

class Labelling : public OnBackend {
 protected:
  /// Weak and strong; undirected and directed; with sorted rows and a transpose, and without.
  void expect_right(const Edges& edges) {
    for (const Symmetry symmetry : {Symmetry::kUndirected, Symmetry::kDirected}) {
      const Graph graph = make_graph(edges, symmetry, Weighing::kSmall, random_, random_() % 2 == 0);
      for (const bool indexes : {false, true}) {
        Context context = open(graph, indexes);
        for (const bool strong : {false, true}) {
          EXPECT_EQ(find_fault(graph, components(context, {.strong = strong})).value_or(""), "")
              << edges.vertices << " vertices, directed " << graph.directed() << ", indexes " << indexes
              << ", strong " << strong;
        }
      }
    }
  }
};

TEST_P(Labelling, NamesEachComponentByItsSmallestVertex) {
  Context context = open(small_graph());
  const Components found = components(context);
  EXPECT_EQ(listed(found.labels), (std::vector<Vertex>{0, 1, 2, 0, 1, 0, 6}));
  EXPECT_EQ(found.count, 4U);
  EXPECT_EQ(found.largest, 3U);
}

TEST_P(Labelling, StrongOnesNeedAPathBothWays) {
  Context context = open(directed({6, {{4, 1}, {1, 3}, {3, 4}, {3, 0}, {0, 5}, {5, 0}, {2, 2}, {2, 4}}}));
  const Components found = components(context, {.strong = true});
  EXPECT_EQ(listed(found.labels), (std::vector<Vertex>{0, 1, 2, 1, 1, 0}));
  EXPECT_EQ(found.count, 3U);
  EXPECT_EQ(found.largest, 3U);
}

TEST_P(Labelling, StrongOnesEqualBoostOnCyclesAndSeveralGiants) {
  Edges cycle = path(40'000);
  Edges small_cycles = cycle;
  cycle.pairs.emplace_back(39'999, 0);
  for (Vertex first = 0; first + 3 < 40'000; first += 4) small_cycles.pairs.emplace_back(first + 3, first);
  const Edges giants = joined(joined(uniform(9000, 40'000, random_), path(500)),
                              joined(uniform(8000, 30'000, random_), small_cycles));
  for (const Edges& edges : {cycle, small_cycles, giants}) {
    expect_right(edges);
    set_threads(32);  // fewer would leave all to the serial search
    expect_right(scrambled(edges, random_));
    set_threads(0);
  }
}

TEST_P(Labelling, TakesGraphsWithNoArcsOrNoVertices) {
  for (const Vertex vertices : {0, 1, 300}) {
    Context context = open(make_graph({vertices}, Symmetry::kDirected, Weighing::kUnit, random_));
    const Components found = components(context);
    EXPECT_EQ(found.count, vertices);
    EXPECT_EQ(found.largest, std::min(vertices, 1U));
  }
}

TEST_P(Labelling, EqualsBoostOnRandomGraphsOfEveryDensity) {
  for (int round = 0; round < 40; ++round) {
    const auto vertices = static_cast<Vertex>(1 + random_() % (round < 32 ? 200 : 20'000));
    expect_right(uniform(vertices, random_() % (3 * vertices), random_));
  }
}

TEST_P(Labelling, EqualsBoostOnPathsLatticesAndHubs) {
  for (const Edges& edges : {path(40'000), lattice(150, 2), star(20'000), power_law(14, 60'000, random_)}) {
    expect_right(edges);
    expect_right(scrambled(edges, random_));
  }
}

TEST_P(Labelling, FindsBridgesLateInLongRows) {
  // Each hub's leaves have two other neighbours first, and hubs are joined by their last arcs.
  Edges edges = lattice(100, 2);
  for (const Vertex leaves : {1023, 1026, 1027, 2050, 2051, 5000}) {
    const Vertex hub = edges.vertices;
    edges.vertices += 1 + 3 * leaves;
    for (Vertex leaf = hub + 1; leaf < edges.vertices; leaf += 3)
      edges.pairs.insert(edges.pairs.end(), {{leaf, leaf + 1}, {leaf, leaf + 2}, {hub, leaf}});
    if (leaves % 2 == 0) edges.pairs.emplace_back(hub, 5050);
    if (leaves == 1027) edges.pairs.emplace_back(5050, hub);
  }
  expect_right(edges);
}

TEST_P(Labelling, CountsMillionsOfTinyComponents) {
  constexpr Vertex kPairs = 2'000'000;
  Edges edges{2 * kPairs + 1, {{2 * kPairs, 7}}};
  for (Vertex low = 0; low < kPairs; ++low) edges.pairs.emplace_back(low, low + kPairs);
  const Graph graph = make_graph(edges, Symmetry::kDirected, Weighing::kUnit, random_);
  Context context = open(graph, false);
  const Components found = components(context);
  EXPECT_EQ(found.count, kPairs);
  EXPECT_EQ(found.largest, 3U);
  EXPECT_EQ(find_fault(graph, found).value_or(""), "");
}

TEST_P(Labelling, FindsTheLargestAmongRivalsOfAlmostOneSize) {
  // The vote for the giant may go either way, and so may the bound that spares counting the other.
  for (Vertex vertices = 40; vertices < 80; ++vertices) {
    for (const Vertex cut : {vertices / 2 - 1, vertices / 2, vertices / 2 + 1}) {
      Edges edges{vertices + vertices % 3, {}};
      for (Vertex vertex = 1; vertex < vertices; ++vertex)
        if (vertex != cut) edges.pairs.emplace_back(vertex - 1, vertex);
      Context context =
          open(make_graph(scrambled(edges, random_), Symmetry::kUndirected, Weighing::kUnit, random_));
      const Components found = components(context);
      EXPECT_EQ(found.count, 2 + vertices % 3);
      EXPECT_EQ(found.largest, std::max(cut, vertices - cut));
    }
  }
}

TEST_P(Labelling, FillsTheCallersMemoryIfItFits) {
  Context context = open(small_graph());
  const Array<Vertex> labels = context.allocate<Vertex>(7);
  EXPECT_EQ(components(context, labels.span()).count, 4U);
  EXPECT_EQ(listed(context.download(labels)), (std::vector<Vertex>{0, 1, 2, 0, 1, 0, 6}));
  EXPECT_EQ(components(context, std::span<Vertex>()).largest, 3U);
  EXPECT_THROW(components(context, labels.span().first(6)), InputError);
}

TEST_P(Labelling, StopsWhenThePollThrows) {
  Context context = open(small_graph());
  EXPECT_THROW(components(context, {.poll = [] { throw 0; }}), int);
  EXPECT_EQ(components(context).count, 4U);
}

BRUSHFIRE_ON_BOTH_BACKENDS(Labelling);

TEST(GpuLabelling, WorksOnAViewOfDeviceMemory) {
  BRUSHFIRE_NEED_GPU();
  Random random(3);
  const Graph graph = make_graph(power_law(12, 9000, random), Symmetry::kDirected, Weighing::kSmall, random);
  const DeviceGraph view = on_device(Context(PreparedGraph(graph, {.backend = Backend::kGpu})), graph);
  for (const bool indexes : {false, true}) {
    Context context(PreparedGraph(view, {.indexes = indexes}));
    EXPECT_EQ(find_fault(graph, components(context)).value_or(""), "");
    EXPECT_EQ(find_fault(graph, components(context, {.strong = true})).value_or(""), "");
  }
}

TEST(ComponentsValidator, NamesTheFirstFault) {
  const auto fault = [](const std::vector<Vertex>& labels, Vertex count, Vertex largest) {
    const auto name = [](Vertex vertex) { return std::string(1, static_cast<char>('a' + vertex)); };
    return find_fault(small_graph(), {{count, largest}, Array<Vertex>::copy_of(labels)}, name).value_or("");
  };
  EXPECT_EQ(fault({0, 1, 2, 0, 1, 0, 6}, 4, 3), "");
  EXPECT_EQ(fault({0, 1, 2, 3, 1, 0, 6}, 4, 3), "vertex d is in component d, but Boost.Graph has it in a");
  EXPECT_EQ(fault({0, 1, 2, 0, 1, 0, 99}, 4, 3), "vertex g is in component 99, but Boost.Graph has it in g");
  EXPECT_EQ(fault({0, 1, 2, 0, 1, 0, 6}, 5, 3), "5 components were counted, but Boost.Graph has 4");
  EXPECT_EQ(fault({0, 1, 2, 0, 1, 0, 6}, 4, 2),
            "the largest component has 2 vertices, but Boost.Graph's has 3");
  EXPECT_EQ(fault({0}, 4, 3), "1 labels do not match 7 vertices");
}

}  // namespace
}  // namespace brushfire::test
