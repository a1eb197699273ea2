#pragma once

#include <brushfire/engine/detail/burst_schedule.hpp>
#include <brushfire/engine/detail/hops_schedule.hpp>
#include <brushfire/engine/detail/progress.hpp>
#include <brushfire/engine/detail/weights_schedule.hpp>

// The schedule decides every round from counts alone. It touches no graph and no device, so the host loop,
// a resident kernel and a unit test all run the same code.
namespace brushfire::detail {

/// Where a traversal stands once `vertices` sources, with `arcs` arcs, are queued.
inline Progress starting_progress(const Terms& terms, std::uint64_t vertices, std::uint64_t arcs) {
  Progress now{};
  now.form = Form::kQueue;
  now.last = Step::kPush;
  now.vertices = vertices;
  now.arcs = arcs;
  now.least = terms.start;
  now.limit = terms.monotone ? terms.limit : terms.unreached;
  now.local = !terms.staged;
  now.small_rounds = terms.graph.flat ? static_cast<std::uint32_t>(terms.tuning.burst_after) : 0;
  now.burst_width = first_burst_width(terms);
  now.unvisited_vertices = minus(terms.graph.linked_vertices, vertices);
  now.unvisited_arcs = terms.graph.arcs - arcs;
  open_first_window(now, terms);
  return now;
}

/// Whether every key up to the limit is final.
BRUSHFIRE_HD inline bool is_past_limit(const Progress& now, const Terms& terms) {
  if (!terms.weighted) return now.least >= now.limit;
  if (now.form != Form::kQueue) return now.least > now.limit;
  return (now.vertices == 0 ? now.window.high : now.window.low) > now.limit;
}

/// Flags pay only while a traversal is small, and has taken no step that reads every vertex.
BRUSHFIRE_HD inline bool stays_local(const Progress& now, const Turn& turn, const Terms& terms) {
  const bool queues = turn.step == Step::kBurst || (turn.step == Step::kPush && !turn.compact);
  return now.local && queues && now.examined + (now.form == Form::kQueue ? now.arcs : 0) <= terms.local_arcs;
}

/// The one place where a step is chosen.
BRUSHFIRE_HD inline Turn choose_turn(const Progress& now, const Terms& terms) {
  if (now.form == Form::kPile && now.vertices == 0) return done();
  Turn turn = now.form == Form::kPile ? burst_turn(now, terms)
              : terms.weighted        ? choose_by_weight(now, terms)
                                      : choose_by_hops(now, terms);
  // On a GPU every block waits for this function, so what a large, plain traversal has no use for lies apart.
  if (now.local || now.limit != terms.unreached || terms.stepped || !terms.monotone) [[unlikely]] {
    if (is_past_limit(now, terms)) return done();
    if (takes_whole_frontiers(now, terms)) turn = whole_frontier(now, terms);
    // The last level need not be expanded. By weight, the limit itself may have arcs of weight zero.
    if (turn.window.high > now.limit) turn.window.high = terms.weighted ? now.limit + 1 : now.limit;
    turn.local = stays_local(now, turn, terms);
  }
  return turn;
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
  now.examined += tally[Tally::kExamined];
  now.local = turn.local;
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

/// Takes into account that seeds with `key` have joined a queue.
inline void record_seeds(Progress& now, std::uint64_t vertices, std::uint64_t arcs, std::uint64_t key,
                         const Terms& terms) {
  now.vertices += vertices;
  now.arcs += arcs;
  if (!terms.weighted) return;
  now.least = std::min(now.least, key);
  now.window.base = now.window.low = std::min(now.window.low, key);
}

}  // namespace brushfire::detail
