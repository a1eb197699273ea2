// A raster must give what a stored graph of the same arcs gives, bit for bit.

#include <brushfire/algorithms/accessibility.hpp>
#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/centrality.hpp>
#include <brushfire/algorithms/components.hpp>
#include <brushfire/algorithms/cores.hpp>
#include <brushfire/algorithms/distances.hpp>
#include <brushfire/algorithms/flows.hpp>
#include <brushfire/algorithms/route_index.hpp>
#include <brushfire/algorithms/sample.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/algorithms/topological_levels.hpp>
#include <brushfire/algorithms/validator/validator.hpp>
#include <brushfire/algorithms/walk.hpp>
#include <brushfire/engine/detail/raster_rows.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/frontier/error.hpp>

#include <gmock/gmock.h>

#include <functional>
#include <limits>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "engine/operators.hpp"
#include "engine/raster_operators.hpp"
#include "engine/rasters.hpp"
#include "engine/tunings.hpp"
#include "support/backends.hpp"

namespace brushfire::test {
namespace {

using Shape = std::vector<std::size_t>;
using Cells = std::vector<Vertex>;

template <class Variant>
std::vector<double> as_reals(const Variant& arrays) {
  return std::visit([](const auto& array) { return std::vector<double>(array.begin(), array.end()); },
                    arrays);
}

auto refused_with(const std::string& words) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

Raster of_costs(const std::vector<double>& costs, const Shape& shape) {
  return {Array<const double>::copy_of(costs), shape};
}

class Rasters : public OnBackend {
 protected:
  static Context view(const Raster& raster) { return Context(from_raster(raster, {.backend = GetParam()})); }
  static Context reference(const Raster& raster) {
    return Context(PreparedGraph(stored(raster), {.backend = Backend::kCpu}));
  }

  void for_each_raster(const std::vector<Shape>& shapes, const std::function<void(const Raster&)>& check) {
    for (const Shape& shape : shapes) {
      for (const Terrain terrain : kTerrains) {
        SCOPED_TRACE(testing::PrintToString(shape) + " terrain " + std::to_string(static_cast<int>(terrain)));
        check(make_raster(shape, terrain, random_));
      }
    }
  }

  Cells draw_open(const Raster& raster, std::size_t count) {
    const Cells open = open_cells(raster);
    Cells drawn(count);
    for (Vertex& cell : drawn) cell = open[random_() % open.size()];
    return drawn;
  }
};

TEST_P(Rasters, AStepCostsTheMeanOfItsCellsTimesItsLength) {
  Raster raster = of_costs({1, 3, -1, 7}, {2, 2});
  raster.spacing = {3, 4};
  Context context = view(raster);
  EXPECT_THAT(as_reals(sssp(context, 0).distances()), testing::ElementsAre(0, 8, kUnreached<double>, 20));
  EXPECT_EQ(context.graph().arcs(), 6);
}

TEST_P(Rasters, SearchesEqualThoseOfTheStoredGraphUnderEveryTuning) {
  const std::vector<Shape> shapes{{1, 1},   {1, 70},    {70, 1},    {2, 2},     {40, 2},
                                  {37, 41}, {9, 1, 11}, {2, 2, 30}, {11, 9, 13}};
  for_each_raster(shapes, [&](const Raster& raster) {
    Context expected = reference(raster);
    const Graph& graph = expected.graph().graph();
    for (const auto retune :
         {+[](detail::Tuning&) {}, like_large, restless, stubborn, forgetful, impatient}) {
      Context context = view(raster);
      retune(context.detail().tuning);
      EXPECT_EQ(context.graph().arcs(), graph.arcs());
      const Cells sources = draw_open(raster, 1 + random_() % 3);
      for (const Metric metric : {Metric::kHops, Metric::kWeights}) {
        const auto search = [&](Context& in, const Options& options) {
          return metric == Metric::kHops ? bfs(in, sources, options) : sssp(in, sources, options);
        };
        const Paths paths = search(context, {.parents = true});
        const Array<Vertex> parents = paths.parents();
        EXPECT_EQ(find_fault(graph, metric, sources, paths.distances(), parents), std::nullopt);
        EXPECT_EQ(listed(search(context, {.deterministic = true}).parents()),
                  listed(search(expected, {.deterministic = true}).parents()));
      }
    }
  });
}

TEST_P(Rasters, LargeOnesStayRightWhenWorklistsOverflowAndTheHostTakesOver) {
  for (const Terrain terrain : {Terrain::kNoisy, Terrain::kPlateaus, Terrain::kMaze}) {
    for (const Shape& shape : {Shape{200, 210}, Shape{30, 31, 32}}) {
      const Raster raster = make_raster(shape, terrain, random_);
      Context expected = reference(raster);
      Context context = view(raster);
      context.detail().tuning.small_worklist = 0;
      for (const Cells& sources : {Cells{0}, draw_open(raster, 5'000)}) {
        EXPECT_EQ(as_reals(sssp(context, sources).distances()),
                  as_reals(sssp(expected, sources).distances()));
        EXPECT_EQ(as_reals(bfs(context, sources).distances()), as_reals(bfs(expected, sources).distances()));
      }
    }
  }
}

TEST_P(Rasters, TargetsRadiiStartsAndOriginsWork) {
  for_each_raster({{30, 33}, {8, 9, 10}}, [&](const Raster& raster) {
    Context expected = reference(raster);
    Context context = view(raster);
    const Cells sources = draw_open(raster, 3);
    const Cells target{static_cast<Vertex>(random_() % context.graph().vertices())};  // it may be a wall
    const auto answers = [&](Context& in) {
      const Paths to_target = sssp(in, sources, {.deterministic = true, .targets = target});
      return std::tuple{to_target.route(target[0]), listed(to_target.origins()),
                        sssp(in, sources, {.max_distance = 150.0}).reached().vertices,
                        bfs(in, sources, {.max_distance = 4}).reached().vertices,
                        as_reals(sssp_from(in, sources, std::vector{5.0, -20.0, 300.0}).distances())};
    };
    EXPECT_EQ(answers(context), answers(expected));
  });
}

TEST_P(Rasters, TablesWork) {
  for_each_raster({{1, 9}, {13, 14}, {4, 5, 6}}, [&](const Raster& raster) {
    Context expected = reference(raster);
    Context context = view(raster);
    const Cells sources = draw_open(raster, 40);
    const Cells targets{0, 5, 7, context.graph().vertices() - 1};  // some may be walls
    std::vector<VertexPair> pairs;
    for (const Vertex source : sources) pairs.push_back({source, targets[source % 2 + 1]});
    for (const bool hops : {false, true}) {
      const auto answers = [&](Context& in) {
        std::vector<std::vector<double>> rows{as_reals(pair_distances(in, pairs, {.hops = hops}))};
        const auto take = [&](std::size_t /*source*/, TableRow row) { rows.push_back(as_reals(row)); };
        const auto take_sparse = [&](std::size_t source, SparseRow row) {
          rows.emplace_back(row.columns.begin(), row.columns.end());
          take(source, row.distances);
        };
        distance_table(in, sources, targets, take, {.hops = hops});
        distance_table(in, sources, kAllVertices, take, {.hops = hops});
        within(in, sources, kAllVertices, take_sparse, {.hops = hops, .max_distance = hops ? 2 : 120});
        nearest(in, sources, targets, 2, take_sparse, {.hops = hops});
        return rows;
      };
      EXPECT_EQ(answers(context), answers(expected));
    }
  });
}

TEST_P(Rasters, UsersOperatorsAndSteppersWork) {
  for_each_raster({{1, 1}, {19, 23}, {5, 6, 7}}, [&](const Raster& raster) {
    Context expected = reference(raster);
    Context context = view(raster);
    const Cells source = draw_open(raster, 1);
    std::vector<float> heights(context.graph().vertices());
    std::vector<std::uint8_t> masked(heights.size());
    for (std::size_t cell = 0; cell < heights.size(); ++cell) {
      heights[cell] = static_cast<float>(random_() % 100);
      masked[cell] = heights[cell] < 20 ? 1 : 0;
    }
    const auto run_out = [](Stepper stepper) {
      std::vector<Cells> frontiers;
      while (stepper.step()) frontiers.push_back(stepper.frontier());
      return frontiers;
    };
    const auto answers = [&](Context& in) {
      const auto visits = in.upload(std::vector<int>(heights.size()));
      return std::tuple{neighbourhood(in, source[0], 5, in.upload(masked)),
                        as_reals(widest_paths(in, source[0]).labels()),
                        as_reals(climb(in, source[0], in.upload(heights), {.never_better = true}).labels()),
                        listed(climb(in, source[0], in.upload(heights), {}).parents()),
                        run_out(begin_hops(in, source)),
                        run_out(begin_counting(in, source, visits.data())),
                        listed(in.download(visits))};
    };
    EXPECT_EQ(answers(context), answers(expected));
  });
}

TEST_P(Rasters, BothArcsOfAnEdgeHaveANumberThatNoOtherHas) {
  for_each_raster({{1, 5}, {7, 2}, {3, 2, 4}}, [&](const Raster& raster) {
    Context context = view(raster);
    std::map<Edge, std::vector<Arc>> by_edge;
    for (const Arc& arc : list_arcs(context, open_cells(raster))) by_edge[arc.edge].push_back(arc);
    EXPECT_EQ(2 * by_edge.size(), context.graph().arcs());
    for (const auto& [edge, arcs] : by_edge) {
      ASSERT_EQ(arcs.size(), 2);
      EXPECT_LT(edge, context.graph().edges());
      EXPECT_EQ(std::tuple(arcs[0].from, arcs[0].to, arcs[0].weight),
                std::tuple(arcs[1].to, arcs[1].from, arcs[1].weight));
      EXPECT_LE(context.graph().min_weight(), arcs[0].weight);
      EXPECT_GE(context.graph().max_weight(), arcs[0].weight);
    }
  });
}

TEST_P(Rasters, ASourceOnAWallIsRefusedAndTheContextGoesOn) {
  Context context = view(of_costs({1, 1, 1, 1, 1, -3}, {2, 3}));
  const Cells sources{0, 5};
  const auto on_wall = refused_with("the source (1, 2) is on a wall: its cost is -3");
  std::vector<double> table(12);
  EXPECT_THAT([&] { bfs(context, sources, {.parents = true}); }, on_wall);
  EXPECT_THAT([&] { sssp(context, Frontier::all(context)); }, on_wall);
  EXPECT_THAT([&] { distance_table(context, sources, kAllVertices, table); }, on_wall);
  EXPECT_THAT([&] { begin_hops(context, Cells{0}).seed(sources); }, on_wall);
  EXPECT_THAT([&] { sssp(context, 6); }, refused_with("source 6 is no vertex"));
  EXPECT_EQ(sssp(context, 0, {.parents = true}).route(2), (Cells{0, 1, 2}));

  Context walls = view(of_costs({-1, -1, -1, -1}, {2, 2}));
  EXPECT_EQ(walls.graph().arcs(), 0);
  EXPECT_THAT([&] { sssp(walls, 0); }, refused_with("on a wall"));
}

TEST_P(Rasters, ADistancePastTheLargestDoubleIsRefused) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  Context context = view(of_costs({1, kLargest, kLargest, kLargest}, {1, 4}));
  EXPECT_THAT([&] { sssp(context, 0); }, refused_with("overflows"));
  Context round_about = view(of_costs({1, kLargest, 1, 1}, {2, 2}));
  EXPECT_EQ(sssp(round_about, 0).distance(2), Distance(1.0));
}

TEST_P(Rasters, WhatNeedsStoredArcsSaysSo) {
  Context context = view(of_costs({1, 2, 3, 4}, {2, 2}));
  const PreparedGraph& graph = context.graph();
  const std::vector<double> amounts(4, 1);
  const std::vector<VertexPair> pairs(4, {0, 3});
  const std::vector<std::function<void()>> calls{
      [&] { std::ignore = graph.graph(); },
      [&] { std::ignore = graph.adjacency(); },
      [&] { std::ignore = graph.with_weights({}); },
      [&] { std::ignore = context.simple(); },
      [&] { std::ignore = sssp(context, 0, {.parents = true}).edges(3); },
      [&] { bfs(context, 0, {.direction = Direction::kPull}); },
      [&] { sssp(context, 0, {.enqueue = Enqueue::kQueue}); },
      [&] { sssp(context, 0, {.dedup = Dedup::kSort}); },
      [&] { count_arcs(context); },
      [&] { components(context); },
      [&] { components(context, {.strong = true}); },
      [&] { cores(context); },
      [&] { topological_levels(context); },
      [&] { walk(context, 0, {.steps = 1}); },
      [&] { sample(context, Cells{0}, std::vector<std::int64_t>{1}); },
      [&] { std::ignore = RouteIndex(graph); },
      [&] { betweenness(context); },
      [&] { edge_betweenness(context); },
      [&] { closeness(context); },
      [&] { harmonic(context); },
      [&] { eccentricity(context); },
      [&] { diameter(context); },
      [&] { accessibility(context, amounts, 1.0); },
      [&] { flows(context, pairs, amounts); }};
  for (std::size_t i = 0; i < calls.size(); ++i)
    EXPECT_THAT(calls[i], refused_with("a raster stores no arcs")) << i;
  EXPECT_EQ(&context.reversed(), &context);
  EXPECT_EQ(sssp(context, 0, {.direction = Direction::kPush, .delta = 0.5}).distance(1), Distance(1.5));
}

TEST_P(Rasters, AContextHoldsUnder21BytesForEachCell) {
  Context context = view(make_raster({1100, 1100}, Terrain::kEqual, random_));
  sssp(context, 0, {.parents = true, .max_distance = 100.0});
  EXPECT_LT(context.detail().bytes(), 21 * context.graph().vertices());
}

BRUSHFIRE_ON_BOTH_BACKENDS(Rasters);

TEST(RasterArguments, AreRefusedWithTheirCause) {
  const auto making = [](const Shape& shape, const std::vector<double>& spacing = {}) {
    return [=] { from_raster({Array<const float>::copy_of(std::vector<float>(6)), shape, true, spacing}); };
  };
  EXPECT_THAT(making({6}), refused_with("2 or 3 dimensions, but the shape (6) has 1"));
  EXPECT_THAT(making({1, 1, 2, 3}), refused_with("2 or 3 dimensions"));
  EXPECT_THAT(making({0, 3}), refused_with("has no cells"));
  EXPECT_THAT(making({std::size_t{1} << 32, std::size_t{1} << 32}), refused_with("too many cells"));
  EXPECT_THAT(making({3, 3}), refused_with("6 costs do not match the shape (3, 3)"));
  EXPECT_THAT(making({2, 3}, {1}), refused_with("for each of the 2 axes"));
  EXPECT_THAT(making({2, 3}, {1, 0}), refused_with("positive and finite, not 0"));
  EXPECT_THAT(making({2, 3}, {std::nan(""), 1}), refused_with("positive and finite, not NaN"));
}

TEST(RasterIndices, AreExactUpToTheLargestRaster) {
  Random random(5);
  for (int trial = 0; trial < 20'000; ++trial) {
    const auto divisor =
        static_cast<std::uint32_t>(std::max<std::uint64_t>(random() >> (32 + trial % 32), 2));
    const auto multiple = static_cast<std::uint32_t>(random() >> 32) / divisor * divisor;
    for (const std::uint32_t number : {multiple, multiple - 1, kNoVertex})
      ASSERT_EQ(detail::Divisor{divisor}.into(number), number / divisor);
  }
}

}  // namespace
}  // namespace brushfire::test
