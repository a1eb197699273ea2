#pragma once

#include <brushfire/engine/detail/burst_schedule.hpp>
#include <brushfire/engine/detail/hops_schedule.hpp>
#include <brushfire/engine/detail/progress.hpp>
#include <brushfire/engine/detail/weights_schedule.hpp>

// The schedule decides every round from counts alone. It touches no graph and no device, so the host loop,
// a resident kernel and a unit test all run the same code.
namespace brushfire::detail {

/// Where a traversal stands once `vertices` sources, with `arcs` arcs, have the key 0.
inline Progress starting_progress(const Terms& terms, std::uint64_t vertices, std::uint64_t arcs) {
  Progress now{};
  now.form = Form::kQueue;
  now.last = Step::kPush;
  now.vertices = vertices;
  now.arcs = arcs;
  now.small_rounds = terms.graph.flat ? static_cast<std::uint32_t>(terms.tuning.burst_after) : 0;
  now.burst_width = first_burst_width(terms);
  now.unvisited_vertices = minus(terms.graph.linked_vertices, vertices);
  now.unvisited_arcs = terms.graph.arcs - arcs;
  open_first_window(now, terms);
  return now;
}

/// The one place where a step is chosen.
BRUSHFIRE_HD inline Turn choose_turn(const Progress& now, const Terms& terms) {
  if (now.form == Form::kPile) return now.vertices == 0 ? done() : burst_turn(now, terms);
  return terms.weighted ? choose_by_weight(now, terms) : choose_by_hops(now, terms);
}

BRUSHFIRE_HD inline void count_calls(Calls& calls, const Turn& turn) {
  const bool push = turn.step == Step::kPush;
  calls.queue += push && !turn.compact ? 1 : 0;
  calls.compact += push && turn.compact ? 1 : 0;
  calls.pull += turn.step == Step::kPull ? 1 : 0;
  calls.burst += turn.step == Step::kBurst ? 1 : 0;
}

/// Takes the tally of a finished round into account.
BRUSHFIRE_HD inline void record(Progress& now, const Turn& turn, const Tally& tally, const Terms& terms) {
  if (turn.step == Step::kBurst) {
    record_burst(now, turn, tally, terms);
  } else {
    now.small_rounds = is_small(now, terms) ? now.small_rounds + 1 : 0;
    now.form = Form::kQueue;
    now.vertices = tally[Tally::kVertices];
    now.arcs = tally[Tally::kArcs];
    if (terms.weighted) {
      record_by_weight(now, turn, tally, terms);
    } else {
      record_by_hops(now, turn, tally, terms);
    }
  }
  now.last = turn.step;
  ++now.rounds;
  count_calls(now.calls, turn);
}

}  // namespace brushfire::detail
