#include <brushfire/distributed/detail/lockstep.hpp>

#include <algorithm>

namespace brushfire::detail::mpi {

Lockstep::Lockstep(Group& group, Exchange& exchange, Workspace& workspace, const Profile& whole,
                   const Asked& asked, AnyRunner& own, Progress& progress)
    : group_(group),
      exchange_(exchange),
      workspace_(workspace),
      asked_(asked),
      runner_(own),
      own_(progress),
      settings_(workspace.settings()) {
  workspace.set_extent(false, 0);
  exchange.begin();

  const Tuning& tuning = settings_.tuning;
  settings_.graph = whole;
  settings_.small_arcs =
      static_cast<std::uint64_t>(std::max(tuning.small_arcs, tuning.small_share * as_real(whole.vertices)));
  settings_.burst_limit = static_cast<std::uint64_t>(tuning.burst_until * as_real(settings_.small_arcs));
  settings_.burst_arcs = group.max(settings_.burst_arcs);
  settings_.worklist_capacity = kNothing;  // each rank watches its own

  const Total total = combine(Tally{{own_.vertices, own_.arcs}});
  progress = starting_progress(settings_, total.tally[Tally::kVertices], total.tally[Tally::kArcs]);
  progress.local = false;
  stop_at_targets(progress, total);
}

void Lockstep::run(const RoundPlan& own_plan, Progress& now, std::vector<Round>& trace) {
  const Stopwatch stopwatch;
  // Plans come from logarithms, which machines may round apart. Ranks in different steps would never meet.
  const RoundPlan plan = group_.gather(own_plan).front();
  Total total = combine(run_own(plan, now));
  if (asked_.trace)
    trace.push_back(
        {plan.step, now.vertices, total.tally[Tally::kExamined], 1000 * stopwatch.milliseconds()});
  // A burst's window is steered by the busiest rank, for which all wait.
  if (plan.step == Step::kBurst) total.tally[Tally::kExamined] = total.most_examined;
  record(now, plan, total.tally, settings_);
  if (now.form == FrontierForm::kLabels) {
    exchange_.collect_keys();  // a worklist that overflowed has lost ghosts
    if (asked_.has_targets) total = combine(Tally::empty());
  }
  stop_at_targets(now, total);
}

Lockstep::Total Lockstep::combine(const Tally& tally) {
  const std::uint64_t farthest =
      asked_.targets.empty() ? 0 : std::ranges::max(workspace_.keys_of(asked_.targets));
  Total total;
  for (const Total& part : group_.gather(Total{tally, tally[Tally::kExamined], farthest})) {
    for (unsigned field = 0; field < Tally::kFields; ++field) {
      std::uint64_t& cell = total.tally[field];
      cell = field < Tally::kLeast ? cell + part.tally[field] : std::min(cell, part.tally[field]);
    }
    total.most_examined = std::max(total.most_examined, part.most_examined);
    total.farthest_target = std::max(total.farthest_target, part.farthest_target);
  }
  return total;
}

void Lockstep::stop_at_targets(Progress& now, const Total& total) const {
  if (asked_.has_targets && settings_.monotone) now.limit = std::min(now.limit, total.farthest_target);
}

/// A pull reads its neighbours, so ghosts must be up to date. By weight it also trusts that settled vertices
/// have made their offers, and those beyond the window are still in the ghosts.
void Lockstep::before_pull(const Progress& now) {
  if (!settings_.weighted) return exchange_.spread_visited(runner_.arrays(own_));
  if (!now.has_pulled) exchange_.collect_keys_from(now.window.high);
  exchange_.spread_keys();
}

Tally Lockstep::run_own(const RoundPlan& plan, const Progress& now) {
  if (plan.step == Step::kPull) before_pull(now);
  own_.limit = now.limit;
  own_.pause_at = own_.rounds + 1;
  std::vector<Round> no_trace;
  runner_.run(plan, own_, no_trace);

  auto [tally, held] = exchange_.deliver(plan, runner_.arrays(own_), runner_.last_tally(own_));
  own_.vertices = held;
  own_.arcs = tally[Tally::kArcs];
  if (plan.step == Step::kBurst) {
    // If one rank must hand over, all do.
    const Settings& own_settings = workspace_.settings();
    const bool over =
        held > own_settings.worklist_capacity || hubs_end_burst(tally[Tally::kArcs], own_settings);
    tally[Tally::kArcs] = over ? settings_.burst_limit + 1 : 0;
  }
  return tally;
}

}  // namespace brushfire::detail::mpi
