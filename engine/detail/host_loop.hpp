#pragma once

#include <brushfire/engine/detail/schedule.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/traversal.hpp>

#include <span>
#include <vector>

namespace brushfire::detail {

/// A backend with an operator, as the host loop sees it.
class AnySteps {
 public:
  AnySteps() = default;
  AnySteps(const AnySteps&) = delete;
  AnySteps& operator=(const AnySteps&) = delete;
  virtual ~AnySteps() = default;

  /// Runs the chosen turn and records it. A GPU then runs ahead until `progress.pause_at`, choosing further
  /// turns with the same function, and saves the host a round trip for each.
  virtual void take(const Turn& turn, Progress& progress, std::vector<Round>& trace) = 0;
  /// Finds parents for the reached vertices that have none, along arcs that miss their label by at most
  /// `slack`. Returns whether all now have one.
  virtual bool link_parents(double slack) = 0;
  /// What the last round counted.
  [[nodiscard]] virtual Tally last_tally(const Progress& progress) const = 0;
  /// The arrays as the next round will see them, with its frontier on the `in` side.
  [[nodiscard]] virtual Scratch arrays(const Progress& progress) const = 0;
  /// Shows the labels to an operator that has a `watch`.
  virtual void watch(const Traversal& so_far, bool converged) const = 0;
};

/// The host loop of one traversal.
class Run {
 public:
  /// `progress` is what `workspace.begin` returned. All arguments must outlive the run.
  Run(Workspace& workspace, AnySteps& steps, const Options& options, const Progress& progress)
      : workspace_(workspace), steps_(steps), options_(options), progress_(progress) {
    workspace.set_extent(progress.local, progress.vertices);
  }

  [[nodiscard]] bool done() const { return choose_turn(progress_, workspace_.terms()).step == Step::kDone; }
  /// Takes the next turn, and on a GPU as many more as need no word from the host. Returns false once done.
  bool step();
  /// Adds vertices to a frontier of `Form::kQueue`, where `key` is better than theirs.
  void seed(std::span<const Vertex> vertices, std::uint64_t key);
  /// Copies a frontier of `Form::kQueue` to the host, in ascending order.
  [[nodiscard]] std::vector<Vertex> frontier() const;
  /// The labels as they stand.
  [[nodiscard]] Traversal so_far() const;
  /// Applies the limit and links the parents. It may come before the run is done.
  Traversal finish();

  [[nodiscard]] Progress& progress() { return progress_; }

 private:
  void take(const Turn& turn);
  void watch_targets();
  void watch_for_a_stall();
  void link_parents();

  Workspace& workspace_;
  AnySteps& steps_;
  const Options& options_;
  Progress progress_;
  std::vector<Round> trace_;
  Stopwatch stopwatch_;
  std::uint64_t next_watch_ = kFirstWatch;
  std::uint64_t watched_least_ = 0;
};

/// Runs a turn that the host drives itself. `run` returns its tally.
template <class RunTurn>
void take_on_host(const Turn& turn, Progress& progress, const Terms& terms, std::vector<Round>& trace,
                  RunTurn run) {
  if (!terms.options.trace) return record(progress, turn, run(), terms);
  const Stopwatch stopwatch;
  const Tally tally = run();
  trace.push_back({turn.step, progress.vertices, tally[Tally::kExamined], 1000 * stopwatch.milliseconds()});
  record(progress, turn, tally, terms);
}

/// For `AnySteps::watch`.
template <class Operator>
void show(const Operator& op, const Traversal& so_far, bool converged) {
  if constexpr (requires { op.watch(so_far, converged); }) op.watch(so_far, converged);
}

}  // namespace brushfire::detail
