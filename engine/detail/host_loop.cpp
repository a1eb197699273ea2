#include <brushfire/engine/detail/host_loop.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace brushfire::detail {

bool HostLoop::step() {
  const RoundPlan plan = plan_round(progress_, settings_);
  if (plan.step == Step::kDone) {
    if (progress_.rounds == 0) workspace_.executor().wait();  // no round has waited for the reset
    return false;
  }
  if (!budget_.needs_audit(progress_) || !orders_after_audit()) run(plan);
  // A caller who steps can look at the frontier, so it must be a queue.
  if (settings_.stepped && progress_.form == FrontierForm::kBitmap) run(refill_at_level(progress_));
  if (!settings_.monotone && progress_.rounds >= next_watch_) watch_for_a_stall();
  if (options_.poll) options_.poll();
  return true;
}

void HostLoop::run(const RoundPlan& plan) {
  // Any round may sweep the labels.
  std::uint64_t rounds = std::min<std::uint64_t>(
      kRoundsPerLaunch, 1 + kWarpLabelsPerLaunch * settings_.workers / (settings_.graph.vertices + 1));
  if (settings_.stepped) rounds = 1;
  if (!settings_.monotone) rounds = std::min(rounds, next_watch_ - progress_.rounds);
  progress_.pause_at = progress_.rounds + rounds;
  progress_.pause_work = progress_.work + kWarpArcsPerLaunch * settings_.workers;
  budget_.bring_pause_forward(progress_);
  workspace_.set_extent(false, 0);  // in case the round throws
  runner_.run(plan, progress_, trace_);
  workspace_.set_extent(progress_.local, progress_.examined);
  // A resident kernel looks at the targets itself. Many wait until the search has done as much work.
  const bool on_host = settings_.staged || workspace_.prepared().backend == Backend::kCpu;
  if (on_host && progress_.work - targets_watched_at_ + kFewTargets >= options_.targets.size())
    watch_targets();
}

/// Returns whether the budget was spent, so that an ordered step ran.
bool HostLoop::orders_after_audit() {
  const std::uint64_t size = workspace_.reached_size(progress_.limit);
  if (budget_.audit(progress_, size)) return false;
  workspace_.set_extent(false, 0);
  const Stopwatch stopwatch;
  const std::uint64_t last =
      settings_.weighted ? progress_.limit : progress_.limit - 1;  // as in `plan_round`
  const Tally tally = runner_.run_in_order(
      {relaxed_below(progress_, settings_), last, budget_.quota(progress_, size), options_.poll});
  if (options_.trace)
    trace_.push_back(
        {Step::kOrdered, progress_.vertices, tally[Tally::kExamined], 1000 * stopwatch.milliseconds()});
  record_ordered(progress_, tally, settings_);
  workspace_.set_extent(false, progress_.examined);
  // Where labels can improve along an arc, what made it hand back is a cycle, which will be there next time
  // too.
  budget_.renew(progress_, size, !settings_.monotone);
  watch_targets();
  return true;
}

void HostLoop::watch_targets() {
  if (!settings_.has_targets) return;
  targets_watched_at_ = progress_.work;
  progress_.limit = std::min(progress_.limit, workspace_.farthest_target());
}

/// Labels that go round a cycle and improve keep the least pending key from rising. Watches come at doubling
/// intervals, so a run that does converge pays for few.
void HostLoop::watch_for_a_stall() {
  const std::uint64_t least = progress_.form == FrontierForm::kQueue
                                  ? std::min(progress_.least, progress_.window.high)
                                  : progress_.least;
  const bool stalled = least <= std::exchange(watched_least_, least);
  const double cost = kWatchArcCost * as_real(std::min(progress_.examined, settings_.graph.arcs));
  next_watch_ = 2 * progress_.rounds;
  if (!stalled || done()) return;
  const bool too_soon = stopwatch_.milliseconds() < cost;
  if (!(workspace_.peers != nullptr ? workspace_.peers->any(too_soon) : too_soon))
    runner_.watch(so_far(), false);
}

std::vector<Vertex> HostLoop::frontier() const {
  std::vector<Vertex> vertices(progress_.vertices);
  workspace_.executor().copy(vertices.data(), runner_.arrays(progress_).queues.in,
                             vertices.size() * sizeof(Vertex));
  std::ranges::sort(vertices);
  return vertices;
}

void HostLoop::seed(std::span<const Vertex> vertices, std::uint64_t key) {
  if (key > progress_.limit) return;
  std::vector<Vertex> distinct(vertices.begin(), vertices.end());
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  const std::vector<Vertex> waiting = settings_.weighted ? frontier() : std::vector<Vertex>();
  const std::span<const std::uint64_t> keys = workspace_.keys_of(distinct);
  std::vector<Seed> seeds;
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    if (settings_.kind == RuleKind::kAdvance ? key != keys[i] : key < keys[i])
      seeds.push_back({distinct[i], key});
  }
  const auto joins = [&](const Seed& seed) { return !std::ranges::binary_search(waiting, seed.vertex); };
  const std::span<const Seed> joining(seeds.begin(), std::partition(seeds.begin(), seeds.end(), joins));
  workspace_.seed(seeds, joining.size(), runner_.arrays(progress_), progress_.vertices);
  record_seeds(progress_, joining.size(), workspace_.arcs_of(joining), key, settings_);
  watch_targets();
}

Traversal HostLoop::so_far() const {
  return {workspace_, {progress_.rounds, progress_.calls, {}}, settings_.unreached, false};
}

Traversal HostLoop::finish() {
  if (!settings_.monotone && done()) runner_.watch(so_far(), true);
  if (options_.targets.size() > kFewTargets) watch_targets();
  const std::uint64_t limit = std::min(settings_.limit, progress_.limit);
  // Where labels can improve along an arc, a route may pass beyond the limit, so there the whole tree is
  // kept.
  if (settings_.monotone && limit < (settings_.weighted ? settings_.unreached : settings_.limit))
    workspace_.trim(limit, false);
  if (settings_.options.parents) link_parents();
  if (!settings_.monotone && limit < settings_.unreached) workspace_.trim(limit, true);
  return {workspace_, {progress_.rounds, progress_.calls, std::move(trace_)}, limit, true};
}

/// Strict levels name parents as they go. Where labels may be corrected, parents are found afterwards, which
/// keeps each label a single word.
void HostLoop::link_parents() {
  const bool strict_levels = !settings_.weighted && progress_.calls.burst + progress_.calls.ordered == 0;
  if (strict_levels && !settings_.options.deterministic) return;
  // On a cycle of length zero, rounding may lower labels a little, so that no arc into it is exactly tight.
  const bool may_drift = settings_.format.real() && !settings_.monotone && done();
  const double least_slack =
      std::max(settings_.graph.least_positive_weight * std::numeric_limits<double>::epsilon(),
               std::numeric_limits<double>::min());
  for (double slack = 0;; slack = std::max(16 * slack, least_slack)) {
    if (!settings_.weighted || settings_.seeds_improve) workspace_.keep_only_roots(slack);
    if (runner_.link_parents(slack, options_.poll) || !may_drift || std::isinf(slack)) return;
  }
}

}  // namespace brushfire::detail
