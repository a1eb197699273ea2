#pragma once

#include <brushfire/engine/detail/schedule.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/traversal.hpp>

#include <span>
#include <utility>
#include <vector>

namespace brushfire::detail {

/// The host loop. `Steps` is a backend: `take` runs the chosen turn and records it. A GPU then runs ahead,
/// choosing further turns with the same function, and saves the host a round trip for each.
template <class Steps, class Rule>
Traversal traverse(Workspace& workspace, const Rule& rule, std::span<const Vertex> sources,
                   const Options& options) {
  Progress progress = workspace.begin(sources, options, RuleTraits::of<Rule>());
  Steps steps(workspace, rule);
  std::vector<Round> trace;
  while (true) {
    const Turn turn = choose_turn(progress, workspace.terms());
    if (turn.step == Step::kDone) break;
    steps.take(turn, progress, trace);
  }
  // Strict levels name parents as they go. Where labels may be corrected, parents are found afterwards,
  // which keeps each label a single word.
  steps.finish(options.parents && (Rule::kWeighted || progress.calls.burst > 0));
  return {workspace, {progress.rounds, progress.calls, std::move(trace)}};
}

/// Runs a turn that the host drives itself. `run` returns its tally.
template <class Run>
void take_on_host(const Turn& turn, Progress& progress, const Terms& terms, std::vector<Round>& trace,
                  Run run) {
  if (!terms.options.trace) return record(progress, turn, run(), terms);
  const Stopwatch stopwatch;
  const Tally tally = run();
  trace.push_back({turn.step, progress.vertices, tally[Tally::kExamined], 1000 * stopwatch.milliseconds()});
  record(progress, turn, tally, terms);
}

}  // namespace brushfire::detail
