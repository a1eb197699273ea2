#pragma once

#include <brushfire/engine/detail/schedule_terms.hpp>

// A burst serves long, thin traversals, whose time is the number of barriers. Each worker follows its own
// discoveries for many hops between barriers, within a window that slides with the least pending key.
// Labels that it sets too high are corrected later, so hops and weights are treated alike.
namespace brushfire::detail {

BRUSHFIRE_HD inline double first_burst_width(const Terms& terms) {
  if (!terms.weighted) return terms.tuning.burst_start_by_hops;
  return terms.options.delta > 0 ? terms.options.delta : width_for_share(terms.tuning.burst_start, terms);
}

/// A burst that hands over may have gained nothing, so a strict round always follows its refill.
BRUSHFIRE_HD inline bool should_burst(const Progress& now, const Terms& terms) {
  return terms.may_burst && now.last != Step::kRefill && is_small(now, terms) &&
         now.small_rounds >= terms.tuning.burst_after;
}

BRUSHFIRE_HD inline Turn burst_turn(const Progress& now, const Terms& terms) {
  return turn_of(Step::kBurst, now,
                 {now.least, now.least, key_above(now.least, now.burst_width, terms), false},
                 now.burst_width);
}

/// Whether a round's hubs have so many arcs that it leaves them unexpanded and hands over.
BRUSHFIRE_HD inline bool hubs_end_burst(std::uint64_t hub_arcs, const Terms& terms) {
  return hub_arcs > terms.burst_limit;
}

/// Steers the window toward the width at which the workers are just busy.
BRUSHFIRE_HD inline double next_burst_width(const Progress& now, const Turn& turn, const Tally& tally,
                                            const Terms& terms) {
  const Tuning& tuning = terms.tuning;
  const std::uint64_t busy = terms.frugal ? std::min(terms.burst_arcs, now.examined) : terms.burst_arcs;
  const auto wanted = static_cast<float>(std::max(as_real(busy), tuning.burst_carry * as_real(now.vertices)));
  const float room = wanted / static_cast<float>(now.burst_examined + 1);
  // Work answers to a change of width more than to the width, so a quick response would oscillate. Only
  // what lies outside a factor of two either way is answered briskly.
  const float excess = room / std::clamp(room, 0.5F, 2.0F);
  const float change = exp2f(log2f(room) * static_cast<float>(tuning.burst_gain)) * sqrtf(sqrtf(excess));
  float most = tally[Tally::kDeferred] > 0 ? 2 : 1;  // a window that held nothing back need not widen
  if (tuning.burst_lead * room * keys_apart(turn.window.low, now.least, terms) < turn.width) most = 0.95F;
  const double width = turn.width * std::clamp(change, 0.5F, most);
  return std::min(std::max(width, terms.weighted ? terms.graph.least_positive_weight : 1), 1e300);
}

BRUSHFIRE_HD inline void record_burst(Progress& now, const Turn& turn, const Tally& tally,
                                      const Terms& terms) {
  now.form = Form::kPile;
  now.vertices = tally[Tally::kVertices];
  now.least = tally[Tally::kLeast];
  now.burst_examined = (2 * now.burst_examined + tally[Tally::kExamined]) / 3;
  if (hubs_end_burst(tally[Tally::kArcs], terms) || now.vertices > terms.pile_capacity ||
      as_real(now.vertices) * terms.graph.mean_degree > as_real(terms.burst_limit)) {
    now.form = Form::kLabels;
    now.least = std::min(now.least, tally[Tally::kBeyond]);
    now.small_rounds = 0;
  }
  if (!terms.weighted || terms.options.delta == 0)
    now.burst_width = next_burst_width(now, turn, tally, terms);
}

}  // namespace brushfire::detail
