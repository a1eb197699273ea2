// The schedule is a pure function of counts, so its choices for huge graphs are tested with no graph.
#include <brushfire/engine/detail/schedule.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace brushfire::detail {
namespace {

constexpr std::uint64_t kMillion = 1 << 20;

/// 16 million vertices of degree 32, with weights spread evenly up to 256.
Terms expander(bool weighted) {
  Terms terms{};
  terms.graph = {.vertices = 16 * kMillion,
                 .arcs = 512 * kMillion,
                 .linked_vertices = 16 * kMillion,
                 .max_degree = 64,
                 .mean_degree = 32,
                 .typical_degree = 32,
                 .flat = false,
                 .min_weight = 1,
                 .max_weight = 256,
                 .least_positive_weight = 1,
                 .weight_quantiles = {}};
  for (int k = 0; k < kQuantiles; ++k)
    terms.graph.weight_quantiles[k] = std::max(1.0, 256 * std::exp2(-(k + 1) / 2.0));
  terms.tuning = kGpuTuning;
  terms.limit = terms.unreached = ~std::uint32_t{0};
  terms.monotone = true;
  terms.local_arcs = 1000;
  terms.small_arcs = 2 * kMillion;
  terms.burst_limit = 8 * kMillion;
  terms.burst_arcs = kMillion / 2;
  terms.pile_capacity = 4 * kMillion;
  terms.weighted = terms.sorted = weighted;
  terms.may_pull = terms.may_burst = true;
  return terms;
}

Turn turn_for(const Terms& terms, std::uint64_t vertices) {
  return choose_turn(starting_progress(terms, vertices, 32 * vertices), terms);
}

TEST(Schedule, QueuesThenCompactsThenPullsAsTheFrontierGrows) {
  const Terms terms = expander(false);
  EXPECT_EQ(turn_for(terms, 0).step, Step::kDone);
  EXPECT_EQ(turn_for(terms, 100).step, Step::kPush);
  EXPECT_FALSE(turn_for(terms, 100).compact);
  EXPECT_EQ(turn_for(terms, kMillion).step, Step::kPush);
  EXPECT_TRUE(turn_for(terms, kMillion).compact);
  EXPECT_EQ(turn_for(terms, 8 * kMillion).step, Step::kPull);
}

TEST(Schedule, BurstsAtOnceOnAFlatGraphAndOtherwiseAfterManySmallRounds) {
  Terms terms = expander(false);
  Progress now = starting_progress(terms, 1, 2);
  Tally thin = Tally::empty();
  thin[Tally::kVertices] = thin[Tally::kArcs] = 1;
  while (choose_turn(now, terms).step == Step::kPush) record(now, choose_turn(now, terms), thin, terms);
  EXPECT_EQ(choose_turn(now, terms).step, Step::kBurst);
  EXPECT_EQ(now.rounds, terms.tuning.burst_after);
  terms.graph.flat = true;
  EXPECT_EQ(turn_for(terms, 1).step, Step::kBurst);
}

TEST(Schedule, RefillsFromTheLeastKeyWhenAPileOverflows) {
  Terms terms = expander(true);
  terms.graph.flat = true;
  terms.pile_capacity = 10;
  Progress now = starting_progress(terms, 1, 2);
  Tally tally = Tally::empty();
  tally[Tally::kVertices] = 11;
  tally[Tally::kLeast] = 40;
  record(now, choose_turn(now, terms), tally, terms);
  EXPECT_EQ(choose_turn(now, terms).step, Step::kRefill);
  EXPECT_EQ(choose_turn(now, terms).window.base, 40);
}

TEST(Schedule, NarrowsABurstThatOverworksOrRunsFarAheadAndWidensAnIdleOne) {
  Terms terms = expander(true);
  terms.graph.flat = true;
  const auto width_after = [&](std::uint64_t examined, std::uint64_t advance) {
    Progress now = starting_progress(terms, 1, 2);
    now.burst_width = 1000;
    now.burst_examined = examined;
    Tally tally = Tally::empty();
    tally[Tally::kVertices] = tally[Tally::kDeferred] = 10;
    tally[Tally::kExamined] = examined;
    tally[Tally::kLeast] = advance;
    record(now, choose_turn(now, terms), tally, terms);
    return now.burst_width;
  };
  EXPECT_NEAR(width_after(terms.burst_arcs, 1000), 1000, 1);
  EXPECT_LT(width_after(8 * terms.burst_arcs, 1000), 800);
  EXPECT_LT(width_after(terms.burst_arcs, 10), 990);
  EXPECT_GT(width_after(100, 10), 1500);
}

TEST(Schedule, CutsTheWindowNarrowerTheHigherTheFrontiersDegree) {
  const Terms terms = expander(true);
  EXPECT_EQ(turn_for(terms, 100).window.high, terms.unreached);
  const std::uint64_t ordinary = turn_for(terms, kMillion).window.high;
  EXPECT_LT(ordinary, 64);
  EXPECT_LT(choose_turn(starting_progress(terms, kMillion, 256 * kMillion), terms).window.high, ordinary);
}

TEST(Schedule, JumpsOverEmptyKeys) {
  const Terms terms = expander(true);
  Progress now = starting_progress(terms, 0, 0);
  now.window = {0, 0, 10, false};
  now.beyond = 5000;
  const Turn turn = choose_turn(now, terms);
  EXPECT_EQ(turn.step, Step::kRefill);
  EXPECT_EQ(turn.window.low, 10);
  EXPECT_GT(turn.window.high, 5000);
}

TEST(Schedule, NeverMakesAnEmptyWindow) {
  Terms terms = expander(true);
  EXPECT_EQ(key_above(7, 0.1, terms), 8);
  EXPECT_EQ(key_above(7, 1e30, terms), terms.unreached);
  terms.format = KeyFormat::of<double>(false);
  terms.unreached = ordered(HUGE_VAL);
  EXPECT_EQ(key_above(ordered(1e12), 1e-9, terms), ordered(1e12) + 1);
  EXPECT_EQ(key_above(ordered(-3), 5, terms), ordered(2));
  EXPECT_EQ(key_above(ordered(1e308), 1e308, terms), terms.unreached);
}

TEST(Schedule, StopsOnceEveryKeyUpToTheLimitIsFinal) {
  for (const bool weighted : {false, true}) {
    Terms terms = expander(weighted);
    terms.limit = 3;
    Progress now = starting_progress(terms, 1, 2);
    Tally thin = Tally::empty();
    thin[Tally::kVertices] = thin[Tally::kArcs] = 1;
    while (choose_turn(now, terms).step != Step::kDone) {
      thin[Tally::kLeast] = now.rounds + 1;
      record(now, choose_turn(now, terms), thin, terms);
    }
    // By weight, an arc of weight zero may still lead to the limit.
    EXPECT_EQ(now.rounds, weighted ? 4 : 3);
    EXPECT_TRUE(now.local);
  }
}

TEST(Schedule, FallsBackOnWholeFrontiersWhenNegativeWeightsRepeatTooMuchWork) {
  Terms terms = expander(true);
  terms.monotone = terms.sorted = terms.may_pull = false;
  terms.graph.flat = true;
  Progress now = starting_progress(terms, 1, 2);
  Tally tally = Tally::empty();
  tally[Tally::kVertices] = tally[Tally::kArcs] = 1;
  tally[Tally::kLeast] = 40;
  tally[Tally::kExamined] = 100 * terms.graph.arcs;
  record(now, choose_turn(now, terms), tally, terms);
  EXPECT_EQ(choose_turn(now, terms).step, Step::kRefill);
  for (int round = 0; round < 100; ++round) {
    record(now, choose_turn(now, terms), tally, terms);
    ASSERT_EQ(choose_turn(now, terms).step, Step::kPush);
    ASSERT_EQ(choose_turn(now, terms).window.high, terms.unreached);
  }
}

}  // namespace
}  // namespace brushfire::detail
