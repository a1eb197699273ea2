#include <brushfire/algorithms/validator/validator.hpp>

#include <gmock/gmock.h>

#include <vector>

namespace brushfire {
namespace {

using testing::HasSubstr;
using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;
using Vertices = std::vector<Vertex>;

constexpr std::int64_t kFar = kUnreached<std::int64_t>;
constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
constexpr double kInfinity = kUnreached<double>;

template <class Weight>
Graph make_graph(const Vertices& offsets, const Vertices& targets, const std::vector<Weight>& weights) {
  return {Array<const Vertex>::copy_of(offsets), Array<const Vertex>::copy_of(targets),
          Array<const Weight>::copy_of(weights)};
}

template <class Distance>
std::string verdict(const Graph& graph, const Vertices& sources, const std::vector<Distance>& distances,
                    const Vertices& parents = {}, Metric metric = Metric::kWeights) {
  return find_fault(graph, metric, sources, Array<Distance>::copy_of(distances), parents).value_or("right");
}

/// 0→1 (7 and 2, in parallel), 0→2 (9), 1→2 (3), 2→2 (0), 2→3 (0), 3→2 (0), and 4→0 (1).
Graph sample() {
  return make_graph({0, 3, 4, 6, 7, 8}, {1, 1, 2, 2, 2, 3, 2, 0}, Integers{7, 2, 9, 3, 0, 0, 0, 1});
}

std::string verdict_on_parents(const Vertices& parents) {
  return verdict(sample(), {0}, Integers{0, 2, 5, 5, kFar}, parents);
}

TEST(Validator, AcceptsARightTreeAmongParallelArcsAndLoops) {
  EXPECT_EQ(verdict_on_parents({0, 0, 1, 2, kNoVertex}), "right");
}

TEST(Validator, IgnoresWeightsWhenCountingHops) {
  EXPECT_EQ(verdict(sample(), {0}, Integers{0, 1, 1, 2, kFar}, {0, 0, 0, 2, kNoVertex}, Metric::kHops),
            "right");
  EXPECT_THAT(verdict(sample(), {0}, Integers{0, 1, 1, 2, kFar}, {0, 0, 1, 2, kNoVertex}, Metric::kHops),
              HasSubstr("slack"));
}

TEST(Validator, MeasuresFromTheNearestOfRepeatedSources) {
  EXPECT_EQ(verdict(sample(), {4, 3, 4}, Integers{1, 3, 0, 0, 0}, {4, 0, 3, 3, 4}), "right");
}

TEST(Validator, CatchesAWrongDistance) {
  EXPECT_EQ(verdict(sample(), {0}, Integers{0, 2, 5, 6, kFar}),
            "the distance of vertex 3 is 6, but Boost.Graph finds 5");
  EXPECT_THAT(verdict(sample(), {0}, Integers{0, 2, 5, kFar, kFar}), HasSubstr("is unreached, but"));
  EXPECT_THAT(verdict(sample(), {0}, Integers{0, 2, 5, 5, 1}), HasSubstr("finds unreached"));
}

TEST(Validator, CatchesAZeroWeightParentCycle) {
  EXPECT_THAT(verdict_on_parents({0, 0, 3, 2, kNoVertex}), HasSubstr("cycle"));
  EXPECT_THAT(verdict_on_parents({0, 0, 2, 2, kNoVertex}), HasSubstr("cycle through vertex 2"));
}

TEST(Validator, CatchesAParentCycleWhoseWeightsAreLostToRounding) {
  const Graph graph = make_graph({0, 1, 2, 3}, {1, 2, 1}, Reals{1e12, 1e-9, 1e-9});
  EXPECT_EQ(verdict(graph, {0}, Reals{0, 1e12, 1e12}, {0, 0, 1}), "right");
  EXPECT_THAT(verdict(graph, {0}, Reals{0, 1e12, 1e12}, {0, 2, 1}), HasSubstr("cycle"));
}

TEST(Validator, CatchesAParentCycleOfPositiveWeight) {
  const Graph graph = make_graph({0, 1, 2, 3}, {1, 2, 1}, Integers{1, 1, 1});
  EXPECT_THAT(verdict(graph, {0}, Integers{0, 1, 2}, {0, 2, 1}), HasSubstr("the parent of vertex 1 is 2"));
}

TEST(Validator, CatchesAParentWithNoArc) {
  EXPECT_EQ(verdict_on_parents({0, 0, 1, 1, kNoVertex}),
            "the parent of vertex 3 is 1, which has no arc to it");
}

TEST(Validator, CatchesASlackParent) {
  EXPECT_EQ(verdict_on_parents({0, 0, 0, 2, kNoVertex}),
            "the parent of vertex 2 is 0, whose arc to it is slack");
}

TEST(Validator, CatchesMissingAndNeedlessParents) {
  EXPECT_THAT(verdict_on_parents({0, kNoVertex, 1, 2, kNoVertex}), HasSubstr("has no parent"));
  EXPECT_THAT(verdict_on_parents({0, 0, 1, 2, 0}), HasSubstr("unreached, but has a parent"));
  EXPECT_THAT(verdict_on_parents({4, 0, 1, 2, kNoVertex}), HasSubstr("not its own parent"));
}

TEST(Validator, ComparesDoublesBitForBit) {
  const Graph graph = make_graph({0, 1, 2, 2}, {1, 2}, Reals{0.1, 0.2});
  EXPECT_EQ(verdict(graph, {0}, Reals{0, 0.1, 0.1 + 0.2}), "right");
  EXPECT_THAT(verdict(graph, {0}, Reals{0, 0.1, 0.3}), HasSubstr("0.30000000000000004"));
}

TEST(Validator, SumsFloatsAsDoubles) {
  const Graph graph = make_graph({0, 1, 2, 2}, {1, 2}, std::vector<float>{16777216, 1});
  EXPECT_EQ(verdict(graph, {0}, Reals{0, 16777216, 16777217}, {0, 0, 1}), "right");
}

TEST(Validator, TakesAnInfiniteWeightForNoPath) {
  const Graph graph = make_graph({0, 1, 2, 2}, {1, 2}, Reals{kInfinity, 1});
  EXPECT_EQ(verdict(graph, {0}, Reals{0, kInfinity, kInfinity}, {0, kNoVertex, kNoVertex}), "right");
}

TEST(Validator, IsExactUpTo63BitsAndNeverWraps) {
  const Graph fits = make_graph({0, 1, 2, 3}, {1, 2, 0}, Integers{kLargest - 1, 1, kLargest});
  EXPECT_EQ(verdict(fits, {0}, Integers{0, kLargest - 1, kLargest}, {0, 0, 1}), "right");
  const Graph past = make_graph({0, 1, 2, 3, 3}, {1, 2, 3}, Integers{kLargest, kLargest, 3});
  EXPECT_THAT(verdict(past, {0}, Integers{0, kLargest, kFar, 1}), HasSubstr("vertex 2 is past 63 bits"));
}

TEST(Validator, CatchesResultsOfTheWrongShape) {
  EXPECT_THAT(verdict(sample(), {0}, Integers{0}), HasSubstr("one distance for each"));
  EXPECT_THAT(verdict_on_parents({0}), HasSubstr("one parent for each"));
  EXPECT_THAT(verdict(sample(), {0}, Reals{0, 2, 5, 5, kInfinity}), HasSubstr("should be integers"));
}

TEST(Validator, NamesVerticesAsTheCallerAsks) {
  const auto letter = [](Vertex v) { return std::string(1, static_cast<char>('a' + v)); };
  const auto fault = find_fault(sample(), Metric::kWeights, Vertices{0},
                                Array<std::int64_t>::copy_of(Integers{0, 3, 5, 5, kFar}), {}, letter);
  EXPECT_THAT(fault.value_or(""), HasSubstr("vertex b is 3"));
}

/// 0→1 (5), 0→2 (1), 1→2 (-6), 2→3 (2); and out of reach, the negative cycle 4→5 (-3), 5→4 (1), with 5→0 (0).
Graph downhill() {
  return make_graph({0, 2, 3, 4, 4, 5, 7}, {1, 2, 2, 3, 5, 4, 0}, Integers{5, 1, -6, 2, -3, 1, 0});
}

std::string verdict_within(const Graph& graph, const Extent& extent, const Integers& distances,
                           const Vertices& parents = {}) {
  return find_fault(graph, Metric::kWeights, Vertices{0}, Array<std::int64_t>::copy_of(distances), parents,
                    {}, extent)
      .value_or("right");
}

TEST(Validator, ChecksNegativeWeightsBesideACycleOutOfReach) {
  EXPECT_EQ(verdict(downhill(), {0}, Integers{0, 5, -1, 1, kFar, kFar}, {0, 0, 1, 2, kNoVertex, kNoVertex}),
            "right");
  EXPECT_THAT(verdict(downhill(), {0}, Integers{0, 5, 1, 3, kFar, kFar}), HasSubstr("finds -1"));
  EXPECT_THAT(verdict(downhill(), {4}, Integers{-3, 2, -4, -2, 0, -3}), HasSubstr("negative cycle"));
  const Graph real = make_graph({0, 1, 2, 2}, {1, 2}, Reals{0.1, -0.3});
  EXPECT_EQ(verdict(real, {0}, Reals{0, 0.1, 0.1 - 0.3}, {0, 0, 1}), "right");
  EXPECT_THAT(verdict(real, {0}, Reals{0, 0.1, -0.2}), HasSubstr("finds -0.19999999999999998"));
}

TEST(Validator, WantsAnotherParentForASourceBelowZero) {
  const Integers distances{0, 5, -1, 1, kFar, kFar};
  EXPECT_EQ(verdict(downhill(), {0, 2}, distances, {0, 0, 1, 2, kNoVertex, kNoVertex}), "right");
  EXPECT_THAT(verdict(downhill(), {0, 2}, distances, {0, 0, 2, 2, kNoVertex, kNoVertex}),
              HasSubstr("parent of vertex 2"));
}

TEST(Validator, CatchesADistanceBelow63Bits) {
  const Graph graph = make_graph({0, 1, 2, 2}, {1, 2}, Integers{-kLargest, -1});
  EXPECT_THAT(verdict(graph, {0}, Integers{0, -kLargest, kFar}), HasSubstr("vertex 2 is past 63 bits"));
}

TEST(Validator, RefusesWeightsThatHaveNoOrder) {
  for (const double weight : {-kInfinity, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_THAT(verdict(make_graph({0, 1, 1}, {1}, Reals{weight}), {0}, Reals{0, 0}), HasSubstr("NaN"));
  }
}

TEST(Validator, WantsExactlyWhatLiesWithinTheMaxDistance) {
  const Integers near{0, 2, kFar, kFar, kFar};
  EXPECT_EQ(verdict_within(sample(), {.max_distance = 4.9}, near, {0, 0, kNoVertex, kNoVertex, kNoVertex}),
            "right");
  EXPECT_THAT(verdict_within(sample(), {.max_distance = 5}, near), HasSubstr("vertex 2 is unreached"));
  EXPECT_THAT(verdict_within(sample(), {.max_distance = 1}, near), HasSubstr("beyond the limit"));
  EXPECT_THAT(verdict_within(sample(), {.max_distance = 2}, near, {0, 0, 1, kNoVertex, kNoVertex}),
              HasSubstr("unreached, but has a parent"));
}

TEST(Validator, WantsAllThatIsNoFartherThanTheFarthestTarget) {
  const Integers all{0, 2, 5, 5, kFar};
  EXPECT_EQ(verdict_within(sample(), {Vertices{1}}, {0, 2, kFar, kFar, kFar}), "right");
  EXPECT_THAT(verdict_within(sample(), {Vertices{1}}, all), HasSubstr("beyond the limit"));
  EXPECT_THAT(verdict_within(sample(), {Vertices{2, 1}}, {0, 2, 5, kFar, kFar}), HasSubstr("vertex 3"));
  EXPECT_EQ(verdict_within(sample(), {Vertices{1, 4}}, all), "right");
  EXPECT_EQ(verdict_within(sample(), {Vertices{4}, 2}, {0, 2, kFar, kFar, kFar}), "right");
  EXPECT_THAT(verdict_within(sample(), {Vertices{5}}, all), HasSubstr("target 5 is no vertex"));
}

TEST(Validator, FollowsParentsBeyondTheLimitUnderNegativeWeights) {
  const Integers near{0, kFar, -1, kFar, kFar, kFar};
  EXPECT_EQ(verdict_within(downhill(), {.max_distance = 0}, near, {0, 0, 1, 2, kNoVertex, kNoVertex}),
            "right");
  EXPECT_EQ(verdict_within(downhill(), {.max_distance = 0}, near, {0, 0, 1, kNoVertex, kNoVertex, kNoVertex}),
            "right");
  EXPECT_THAT(verdict_within(downhill(), {.max_distance = 0}, near,
                             {0, kNoVertex, 1, kNoVertex, kNoVertex, kNoVertex}),
              HasSubstr("vertex 1 is an ancestor"));
}

TEST(Validator, ChecksARoute) {
  const auto judge = [](Vertex target, const Vertices& route) {
    return find_route_fault(sample(), Metric::kWeights, Vertices{0},
                            Array<std::int64_t>::copy_of(Integers{0, 2, 5, 5, kFar}), target, route)
        .value_or("right");
  };
  EXPECT_EQ(judge(3, {0, 1, 2, 3}), "right");
  EXPECT_EQ(judge(0, {0}), "right");
  EXPECT_EQ(judge(4, {}), "right");
  EXPECT_THAT(judge(3, {}), HasSubstr("missing"));
  EXPECT_THAT(judge(3, {0, 2, 3}), HasSubstr("is 9 long"));
  EXPECT_THAT(judge(3, {0, 1, 3}), HasSubstr("no arc from 1 to 3"));
  EXPECT_THAT(judge(3, {1, 2, 3}), HasSubstr("does not start at a source"));
  EXPECT_THAT(judge(3, {0, 1, 2}), HasSubstr("ends at 2"));
  EXPECT_THAT(judge(2, {0, 1, 2, 3, 2}), HasSubstr("passed twice"));
  EXPECT_THAT(judge(3, {0, 9, 3}), HasSubstr("9 is no vertex"));
}

TEST(Validator, AcceptsAnyNearestSourceAsOrigin) {
  // 0→2 (1), 1→2 (1), 2→3 (1), 1→4 (1), 0→4 (2), and 5 alone.
  const Graph graph = make_graph({0, 2, 4, 5, 5, 5, 5}, {2, 4, 2, 4, 3}, Integers{1, 2, 1, 1, 1});
  const auto judge = [&](const Vertices& origins) {
    return find_origin_fault(graph, Metric::kWeights, Vertices{0, 1},
                             Array<std::int64_t>::copy_of(Integers{0, 0, 1, 2, 1, kFar}), origins)
        .value_or("right");
  };
  EXPECT_EQ(judge({0, 1, 0, 0, 1, kNoVertex}), "right");
  EXPECT_EQ(judge({0, 1, 0, 1, 1, kNoVertex}), "right");
  EXPECT_EQ(judge({0, 1, 0, 0, 0, kNoVertex}), "the origin of vertex 4 is 0, from which it is 2 and not 1");
  EXPECT_THAT(judge({0, 0, 0, 0, 1, kNoVertex}), HasSubstr("from which it is unreached"));
  EXPECT_THAT(judge({0, 1, 0, 2, 1, kNoVertex}), HasSubstr("is no source"));
  EXPECT_THAT(judge({0, 1, 0, 0, 1, 0}), HasSubstr("unreached, but has an origin"));
}

TEST(Validator, ChecksANegativeCycle) {
  const auto judge = [](const Graph& graph, Vertex source, const Vertices& cycle) {
    return find_cycle_fault(graph, Vertices{source}, cycle).value_or("right");
  };
  EXPECT_EQ(judge(downhill(), 4, {5, 4}), "right");
  EXPECT_EQ(judge(make_graph({0, 1}, {0}, Reals{-1e-300}), 0, {0}), "right");
  EXPECT_EQ(judge(make_graph({0, 1, 2, 3}, {1, 2, 1}, Reals{-1e300, -1, -1}), 0, {1, 2}), "right");
  EXPECT_EQ(judge(downhill(), 0, {4, 5}), "no source reaches the cycle");
  EXPECT_EQ(judge(make_graph({0, 1, 2}, {1, 1}, Reals{kInfinity, -1}), 0, {1}),
            "no source reaches the cycle");
  EXPECT_EQ(judge(downhill(), 0, {1, 2}), "there is no arc from 2 to 1");
  EXPECT_EQ(judge(sample(), 0, {2, 3}), "the cycle's weights sum to 0");
  EXPECT_EQ(judge(make_graph({0, 1, 2}, {1, 0}, Reals{0.5, -0.5}), 0, {0, 1}),
            "Boost.Graph finds no negative cycle");
  EXPECT_EQ(judge(downhill(), 4, {}), "the cycle is empty");
}

}  // namespace
}  // namespace brushfire
