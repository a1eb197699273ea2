#pragma once

#include <brushfire/engine/detail/burst_schedule.hpp>
#include <brushfire/engine/detail/schedule_terms.hpp>

// A traversal by hops goes level by level, and takes each by push or by pull (Beamer, Asanović and
// Patterson, "Direction-Optimizing Breadth-First Search").
namespace brushfire::detail {

BRUSHFIRE_HD inline bool pull_is_cheaper(const Progress& now, const Terms& terms) {
  // An unvisited vertex tries arcs until one leads to the frontier, or it runs out.
  const double until_hit = as_real(now.arcs + now.unvisited_arcs) / as_real(now.arcs + 1);
  const double tries = as_real(now.unvisited_vertices) * std::min(until_hit, terms.graph.typical_degree);
  const Tuning& tuning = terms.tuning;
  return tuning.pull_arc_cost * tries + tuning.pull_sweep_cost * as_real(terms.graph.vertices) <
         as_real(now.arcs);
}

BRUSHFIRE_HD inline Turn refill_at_level(const Progress& now) {
  return turn_of(Step::kRefill, now, {now.least, now.least, now.least + 1, false}, 1);
}

BRUSHFIRE_HD inline Turn choose_by_hops(const Progress& now, const Terms& terms) {
  const Window level{now.least, now.least, now.least + 1, false};
  if (now.form == Form::kLabels) return refill_at_level(now);
  if (now.vertices == 0) return done();
  if (terms.options.direction == Direction::kPull) return turn_of(Step::kPull, now, level, 1);
  if (now.form == Form::kQueue && should_burst(now, terms)) return burst_turn(now, terms);
  if (terms.may_pull && pull_is_cheaper(now, terms)) return turn_of(Step::kPull, now, level, 1);
  if (now.form == Form::kBitmap) return refill_at_level(now);
  return push_turn(now, level, 1, terms);
}

BRUSHFIRE_HD inline void record_by_hops(Progress& now, const Turn& turn, const Tally& tally,
                                        const Terms& terms) {
  if (turn.step == Step::kRefill) {
    if (turn.from == Form::kLabels) {
      now.unvisited_vertices = minus(terms.graph.linked_vertices, tally[Tally::kBehindVertices]);
      now.unvisited_arcs =
          static_cast<std::uint64_t>(as_real(now.unvisited_vertices) * terms.graph.mean_degree);
    }
    return;
  }
  if (turn.step == Step::kPull) {
    // Counting the arcs would double a pull's reads.
    const double degree =
        as_real(now.unvisited_arcs + 1) / as_real(std::max(now.unvisited_vertices, now.vertices) + 1);
    now.form = Form::kBitmap;
    now.arcs = static_cast<std::uint64_t>(as_real(now.vertices) * std::max(degree, 1.0));
  }
  ++now.least;
  now.unvisited_vertices = minus(now.unvisited_vertices, now.vertices);
  now.unvisited_arcs = minus(now.unvisited_arcs, now.arcs);
}

}  // namespace brushfire::detail
