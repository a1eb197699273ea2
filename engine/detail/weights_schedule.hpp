#pragma once

#include <brushfire/engine/detail/burst_schedule.hpp>
#include <brushfire/engine/detail/schedule_terms.hpp>

// A traversal by weight is Δ-stepping (Meyer and Sanders) in which Δ follows the work seen:
// 1. While rounds are small the window has no bound, since wasted work costs less than more rounds.
// 2. Once they grow, windows are cut so narrow that each vertex has only a few arcs inside. A refill lists
//    the next window, with the settled vertices whose heavier arcs may land in it.
// 3. When the settled vertices hold most arcs, the rest pull, and most arcs are never examined.
// Any width gives right answers; these choices only set the time.
namespace brushfire::detail {

BRUSHFIRE_HD inline bool is_unbounded(const Window& window, const Terms& terms) {
  return window.high == terms.unreached;
}

/// The width at which `vertices` with `arcs` arcs would have few enough inside the window.
BRUSHFIRE_HD inline double fitting_width(std::uint64_t vertices, std::uint64_t arcs, const Terms& terms) {
  const double inside = std::max(terms.tuning.window_arcs * as_real(vertices), as_real(terms.small_arcs));
  return width_for_share(inside / as_real(arcs + 1), terms);
}

inline void open_first_window(Progress& now, const Terms& terms) {
  const double delta = terms.options.delta;
  now.width = delta > 0 ? delta : fitting_width(1 + terms.graph.linked_vertices, terms.graph.arcs, terms);
  const bool bounded = !terms.stepped && (terms.staged || (delta > 0 && !should_burst(now, terms)));
  const std::uint64_t high = bounded ? key_above(terms.start, now.width, terms) : terms.unreached;
  now.window = {terms.start, terms.start, high, false};
  now.beyond = terms.unreached;
}

/// Moves on to the least key that was put off. After many small rounds it lifts the bound, so that a
/// burst can take over.
BRUSHFIRE_HD inline Turn next_window(const Progress& now, const Terms& terms) {
  const Tuning& tuning = terms.tuning;
  double width = terms.options.delta;
  if (width == 0) {
    width = std::min(fitting_width(now.window_vertices, now.window_arcs, terms),
                     tuning.window_growth * now.width);
  }
  const std::uint64_t low = now.window.high;
  const bool thin = terms.may_burst && now.small_windows >= tuning.burst_after;
  const std::uint64_t high = thin ? terms.unreached : key_above(std::max(low, now.beyond), width, terms);
  return turn_of(Step::kRefill, now, {terms.sorted ? now.window.base : low, low, high, false}, width);
}

/// The first round of a window, when the refill has just counted the settled vertices.
BRUSHFIRE_HD inline Turn catch_up(const Progress& now, const Terms& terms) {
  Window window = now.window;
  const std::uint64_t unsettled_arcs = minus(terms.graph.arcs, now.retired_arcs + now.behind_arcs);
  const bool nearly_done = as_real(unsettled_arcs) < terms.tuning.finish_share * as_real(terms.graph.arcs);
  if (terms.may_pull && unsettled_arcs < now.arcs && (nearly_done || is_unbounded(window, terms))) {
    window.high = terms.unreached;
    return turn_of(Step::kPull, now, window, now.width);
  }
  // Retiring is a purchase and revisiting a rent, so neither can cost much more than the other.
  window.retire = as_real(now.behind_arcs) <=
                  terms.tuning.retire_share * as_real(terms.graph.vertices) + as_real(now.rent);
  return push_turn(now, window, now.width, terms);
}

/// A push, in a window that is cut short if the frontier shows it to be too wide.
BRUSHFIRE_HD inline Turn push_in_window(const Progress& now, const Terms& terms) {
  Window window = now.window;
  double width = now.width;
  if (!is_small(now, terms) && !now.finishing) {
    const double fitting =
        terms.options.delta > 0 ? terms.options.delta : fitting_width(now.vertices, now.arcs, terms);
    if (key_above(now.least, terms.tuning.window_slack * fitting, terms) < window.high) {
      width = fitting;
      window.high = key_above(now.least, width, terms);
    }
  }
  return push_turn(now, window, width, terms);
}

/// Where keys can fall along arcs, taking the lowest first may repeat work without bound. Whole frontiers, as
/// in Bellman and Ford's algorithm, need no more rounds than there are vertices.
BRUSHFIRE_HD inline bool takes_whole_frontiers(const Progress& now, const Terms& terms) {
  return (terms.stepped && terms.weighted) ||
         (!terms.monotone && !terms.staged &&
          as_real(now.examined) > terms.tuning.patience * as_real(terms.graph.arcs + terms.graph.vertices));
}

/// Leaves a burst, or lifts the window's bound, and then pushes until nothing is left.
BRUSHFIRE_HD inline Turn whole_frontier(const Progress& now, const Terms& terms) {
  if (now.form != Form::kQueue || !is_unbounded(now.window, terms)) {
    const std::uint64_t low = now.form == Form::kQueue ? now.window.low : now.least;
    return turn_of(Step::kRefill, now, {low, low, terms.unreached, false}, now.width);
  }
  return now.vertices == 0 ? done() : push_turn(now, now.window, now.width, terms);
}

BRUSHFIRE_HD inline Turn choose_by_weight(const Progress& now, const Terms& terms) {
  const Tuning& tuning = terms.tuning;
  if (terms.staged) {
    if (now.vertices > 0) return push_turn(now, now.window, now.width, terms);
    return now.listed > 0 ? next_window(now, terms) : done();
  }
  if (now.form == Form::kLabels) {
    const Window window{now.least, now.least, key_above(now.least, now.burst_width, terms), false};
    return turn_of(Step::kRefill, now, window, now.burst_width);
  }
  const bool unbounded = is_unbounded(now.window, terms);
  if (now.vertices == 0) return unbounded ? done() : next_window(now, terms);
  if (now.last == Step::kRefill) return catch_up(now, terms);
  if (should_burst(now, terms)) {
    if (unbounded) return burst_turn(now, terms);
    // A long chain inside one window: apply the arcs that were put off, so that a burst can follow it.
    if (now.small_rounds >= 4 * tuning.burst_after) {
      return turn_of(Step::kRefill, now, {now.window.base, now.window.low, terms.unreached, false},
                     now.width);
    }
  }
  const double pull_cost = tuning.pull_vertex_cost * as_real(now.listed) + as_real(terms.small_arcs);
  if (now.finishing && pull_cost < as_real(now.arcs)) return turn_of(Step::kPull, now, now.window, now.width);
  return push_in_window(now, terms);
}

BRUSHFIRE_HD inline void record_refill(Progress& now, const Turn& turn, const Tally& tally,
                                       const Terms& terms) {
  const bool small = now.window_vertices + now.window_arcs <= terms.small_arcs;
  now.small_windows = small && turn.from != Form::kLabels ? now.small_windows + 1 : 0;
  now.small_rounds = 0;
  now.finishing = false;
  now.beyond = tally[Tally::kBeyond];
  now.behind_vertices = tally[Tally::kBehindVertices];
  now.behind_arcs = tally[Tally::kBehindArcs];
  now.window_vertices = now.vertices - now.behind_vertices;
  now.window_arcs = now.arcs - now.behind_arcs;
}

BRUSHFIRE_HD inline void record_by_weight(Progress& now, const Turn& turn, const Tally& tally,
                                          const Terms& terms) {
  now.window = turn.window;
  now.window.retire = false;
  // Arcs that land past the limit are never wanted, so a window that reaches it has put none off.
  if (now.window.high > now.limit) now.window.high = terms.unreached;
  now.width = turn.width;
  if (terms.staged || turn.step == Step::kPull) now.listed = tally[Tally::kListed];
  if (turn.step == Step::kRefill) return record_refill(now, turn, tally, terms);

  now.least = tally[Tally::kLeast];
  now.beyond = std::min(now.beyond, tally[Tally::kBeyond]);
  now.window_vertices += now.vertices;
  now.window_arcs += now.arcs;
  now.finishing = now.finishing || turn.step == Step::kPull;
  const bool unbounded = is_unbounded(now.window, terms);
  if (now.last == Step::kRefill) {
    now.rent += static_cast<std::uint64_t>(terms.tuning.pull_vertex_cost * as_real(now.behind_vertices));
    if (turn.window.retire || unbounded) {
      now.window.base = now.window.low;
      now.retired_arcs += now.behind_arcs;
      now.rent = 0;
    }
  }
  // With no arc put off, every key below the frontier's least is final.
  if (unbounded && (!terms.staged || terms.stepped)) now.window.base = now.window.low = now.least;
  // A key that falls below the window takes the window's start with it.
  if (!terms.monotone) now.window.base = now.window.low = std::min(now.window.low, now.least);
}

}  // namespace brushfire::detail
