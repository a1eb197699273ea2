#pragma once

#include <brushfire/engine/detail/schedule_terms.hpp>

// A burst serves long, thin traversals, whose time is the number of barriers. Each worker follows its own
// discoveries for many hops between barriers, within a window that slides with the least pending key.
// Labels that it sets too high are corrected later, so hops and weights are treated alike.
namespace brushfire::detail {

BRUSHFIRE_HD inline double first_burst_width(const Terms& terms) {
  if (!terms.weighted) return terms.tuning.burst_start;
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

BRUSHFIRE_HD inline void record_burst(Progress& now, const Turn& turn, const Tally& tally,
                                      const Terms& terms) {
  now.form = Form::kPile;
  now.vertices = tally[Tally::kVertices];
  now.least = tally[Tally::kLeast];
  if (hubs_end_burst(tally[Tally::kArcs], terms) || now.vertices > terms.pile_capacity ||
      as_real(now.vertices) * terms.graph.mean_degree > as_real(terms.burst_limit)) {
    now.form = Form::kLabels;
    now.least = std::min(now.least, tally[Tally::kBeyond]);
    now.small_rounds = 0;
  }
  if (terms.weighted && terms.options.delta > 0) return;

  // A round should also do enough to pay for carrying the pile. The root damps the response, since work
  // grows faster than the width.
  const auto wanted = static_cast<float>(std::max(terms.burst_arcs, now.vertices));
  const float change = sqrtf(wanted / static_cast<float>(tally[Tally::kExamined] + 1));
  const bool idle = change > 2;
  float most = idle ? 4 : 1.5F;
  if (tally[Tally::kDeferred] == 0) most = 1;  // a window that held nothing back need not widen
  if (!idle && terms.tuning.burst_lead * keys_apart(turn.window.low, now.least, terms) < turn.width)
    most = 0.85F;
  const double narrowest = terms.weighted ? terms.graph.least_positive_weight : 1;
  now.burst_width = std::min(std::max(turn.width * std::clamp(change, 0.25F, most), narrowest), 1e300);
}

}  // namespace brushfire::detail
