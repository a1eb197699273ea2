#include <brushfire/engine/detail/host_loop.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace brushfire::detail {

bool Run::step() {
  const Terms& terms = workspace_.terms();
  const Turn turn = choose_turn(progress_, terms);
  if (turn.step == Step::kDone) {
    if (progress_.rounds == 0) workspace_.wait();  // no round has waited for the reset
    return false;
  }
  take(turn);
  // A caller who steps can look at the frontier, so it must be a queue.
  if (terms.stepped && progress_.form == Form::kBitmap) take(refill_at_level(progress_));
  if (!terms.monotone && progress_.rounds >= next_watch_) watch_for_a_stall();
  if (options_.poll) options_.poll();
  return true;
}

void Run::take(const Turn& turn) {
  const Terms& terms = workspace_.terms();
  std::uint64_t rounds = terms.stepped ? 1 : kRoundsPerLaunch;
  if (!terms.monotone) rounds = std::min(rounds, next_watch_ - progress_.rounds);
  progress_.pause_at = progress_.rounds + rounds;
  workspace_.set_extent(false, 0);  // in case the turn throws
  steps_.take(turn, progress_, trace_);
  workspace_.set_extent(progress_.local, progress_.examined);
  // A resident kernel looks at the targets itself.
  if (terms.staged || workspace_.prepared().backend == Backend::kCpu) watch_targets();
}

void Run::watch_targets() {
  if (!workspace_.terms().has_targets) return;
  progress_.limit = std::min(progress_.limit, std::ranges::max(workspace_.keys_of(options_.targets)));
}

/// Labels that go round a cycle and improve keep the least pending key from rising. Watches come at doubling
/// intervals, so a run that does converge pays for few.
void Run::watch_for_a_stall() {
  const std::uint64_t least =
      progress_.form == Form::kQueue ? std::min(progress_.least, progress_.window.high) : progress_.least;
  const bool stalled = least <= std::exchange(watched_least_, least);
  const double cost = kWatchArcCost * as_real(std::min(progress_.examined, workspace_.terms().graph.arcs));
  next_watch_ = 2 * progress_.rounds;
  if (stalled && !done() && stopwatch_.milliseconds() >= cost) steps_.watch(so_far(), false);
}

std::vector<Vertex> Run::frontier() const {
  std::vector<Vertex> vertices(progress_.vertices);
  workspace_.copy(vertices.data(), steps_.arrays(progress_).queues.in, vertices.size() * sizeof(Vertex));
  std::ranges::sort(vertices);
  return vertices;
}

void Run::seed(std::span<const Vertex> vertices, std::uint64_t key) {
  const Terms& terms = workspace_.terms();
  if (key > progress_.limit) return;
  std::vector<Vertex> distinct(vertices.begin(), vertices.end());
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  const std::vector<Vertex> waiting = terms.weighted ? frontier() : std::vector<Vertex>();
  const std::span<const std::uint64_t> keys = workspace_.keys_of(distinct);
  std::vector<Seed> seeds;
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    if (terms.kind == RuleKind::kAdvance ? key != keys[i] : key < keys[i])
      seeds.push_back({distinct[i], key});
  }
  const auto joins = [&](const Seed& seed) { return !std::ranges::binary_search(waiting, seed.vertex); };
  const std::span<const Seed> joining(seeds.begin(), std::partition(seeds.begin(), seeds.end(), joins));
  workspace_.seed(seeds, joining.size(), steps_.arrays(progress_), progress_.vertices);
  record_seeds(progress_, joining.size(), workspace_.arcs_of(joining), key, terms);
  watch_targets();
}

Traversal Run::so_far() const {
  return {workspace_, {progress_.rounds, progress_.calls, {}}, workspace_.terms().unreached, false};
}

Traversal Run::finish() {
  const Terms& terms = workspace_.terms();
  if (!terms.monotone && done()) steps_.watch(so_far(), true);
  const std::uint64_t limit = std::min(terms.limit, progress_.limit);
  const auto trim = [&](Vertex* parents) {
    workspace_.sweep(Trim{workspace_.keys(), limit, terms.unreached, parents}, workspace_.local());
  };
  // Where labels can improve along an arc, a route may pass beyond the limit, so there the whole tree is
  // kept.
  if (terms.monotone && limit < (terms.weighted ? terms.unreached : terms.limit))
    trim(workspace_.scratch().parents);
  if (terms.options.parents) link_parents();
  if (!terms.monotone && limit < terms.unreached) trim(nullptr);
  return {workspace_, {progress_.rounds, progress_.calls, std::move(trace_)}, limit, true};
}

/// Strict levels name parents as they go. Where labels may be corrected, parents are found afterwards, which
/// keeps each label a single word.
void Run::link_parents() {
  const Terms& terms = workspace_.terms();
  if (!terms.weighted && progress_.calls.burst == 0 && !terms.options.deterministic) return;
  // On a cycle of length zero, rounding may lower labels a little, so that no arc into it is exactly tight.
  const bool may_drift = terms.format.real() && !terms.monotone && done();
  const double least_slack =
      std::max(terms.graph.least_positive_weight * std::numeric_limits<double>::epsilon(),
               std::numeric_limits<double>::min());
  for (double slack = 0;; slack = std::max(16 * slack, least_slack)) {
    if (!terms.weighted || !terms.monotone || terms.stepped) workspace_.keep_only_roots(slack);
    if (steps_.link_parents(slack) || !may_drift || std::isinf(slack)) return;
  }
}

}  // namespace brushfire::detail
