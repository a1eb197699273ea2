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

}  // namespace
}  // namespace brushfire
