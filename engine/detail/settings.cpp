#include <brushfire/engine/detail/settings.hpp>
#include <brushfire/engine/schedule/plans.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string>

namespace brushfire::detail {
namespace {

bool is_staged(const Options& options) {
  return options.enqueue != Enqueue::kAuto || options.dedup != Dedup::kAuto;
}

void check_options(const Prepared& prepared, const Options& options, const RuleTraits& rule) {
  check_vertices(options.targets, "target", prepared.profile.vertices);
  if (!std::isfinite(options.delta) || options.delta < 0) {
    throw InputError("delta must be a positive number, not " + std::to_string(options.delta));
  }
  if (rule.kind == RuleKind::kAdvance &&
      (is_staged(options) || options.parents || options.deterministic || !options.targets.empty())) {
    throw InputError(
        "advance has no parents, targets or forced strategies: its operator keeps its own state");
  }
  if (is_staged(options) || options.direction == Direction::kPull)
    prepared.require_stored_arcs("forcing enqueue, dedup or pull");
  if (options.direction != Direction::kPull) return;
  if (rule.kind != RuleKind::kDiscover) throw InputError("only a traversal by hops can be forced to pull");
  if (is_staged(options)) {
    throw InputError("forcing enqueue or dedup turns pull off, so the direction cannot also be pull");
  }
  if (prepared.view.likeliest == nullptr) {
    throw InputError("pull needs a graph prepared with PrepareOptions::hops and ::indexes");
  }
}

void check_weights(const Prepared& prepared, const RuleTraits& rule) {
  const WeightType type = prepared.weight_type;
  if (!prepared.options.weights && type != WeightType::kUnit) {
    throw InputError("a traversal by weight needs a graph prepared with PrepareOptions::weights");
  }
  if (rule.kind != RuleKind::kRelax) return;
  if (std::isnan(prepared.profile.min_weight)) throw InputError("the graph has a weight that is NaN");
  const bool real = type == WeightType::kFloat || type == WeightType::kDouble;
  const bool signed_labels = rule.format.real() || rule.format.type == LabelType::kInt64;
  if ((real && !rule.format.real()) || bytes_of(type) > rule.format.bytes() ||
      (prepared.profile.min_weight < 0 && !signed_labels)) {
    throw InputError("the operator's label type cannot hold the graph's weights");
  }
  if (rule.start >= rule.format.unreached()) {
    throw InputError("the operator's start is the label that marks an unreached vertex");
  }
}

std::uint64_t checked_limit(const Options& options, const RuleTraits& rule) {
  const std::uint64_t limit = limit_of(options, rule.format);
  if (rule.promises.never_better && limit < rule.start) {
    throw InputError("max_distance lies before the sources, so nothing could be reached");
  }
  return limit;
}

/// A long double holds every 64-bit integer and every double exactly.
template <class Label>
std::uint64_t integer_key_within(long double bound, KeyFormat format, const char* role) {
  constexpr long double kLowest = std::numeric_limits<Label>::lowest();
  constexpr long double kHighest = std::numeric_limits<Label>::max();
  bound = format.highest_wins ? std::ceil(bound) : std::floor(bound);
  if (std::is_unsigned_v<Label> && (format.highest_wins ? bound > kHighest : bound < kLowest))
    throw InputError(std::string(role) + (format.highest_wins ? " is too high" : " is negative") +
                     ", and no distance is");
  return format.key(static_cast<Label>(std::clamp(bound, kLowest, kHighest)));
}

}  // namespace

void check_vertices(std::span<const Vertex> vertices, const char* role, std::uint64_t count) {
  for (const Vertex vertex : vertices) {
    if (vertex < count) continue;
    throw InputError(std::string(role) + " " + std::to_string(vertex) + " is no vertex: the graph has " +
                     std::to_string(count) + ", counted from 0");
  }
}

std::uint64_t key_within(Distance bound, KeyFormat format, const char* role) {
  const auto exact = std::visit([](auto value) { return static_cast<long double>(value); }, bound);
  if (std::isnan(exact)) throw InputError(std::string(role) + " is NaN");
  if (format.type == LabelType::kUint32) return integer_key_within<std::uint32_t>(exact, format, role);
  if (format.type == LabelType::kUint64) return integer_key_within<std::uint64_t>(exact, format, role);
  if (format.type == LabelType::kInt64) return integer_key_within<std::int64_t>(exact, format, role);
  if (exact == 0) return std::max(format.key(0.0), format.key(-0.0));
  const auto rounded = static_cast<double>(exact);
  const bool too_far = format.highest_wins ? rounded < exact : rounded > exact;
  return format.key(rounded) - (too_far ? 1 : 0);
}

std::uint64_t limit_of(const Options& options, KeyFormat format) {
  if (const auto* whole = std::get_if<std::int64_t>(&options.max_distance))
    return key_within(*whole, format, "max_distance");
  if (const auto* real = std::get_if<double>(&options.max_distance))
    return key_within(*real, format, "max_distance");
  return format.unreached();
}

Settings make_settings(const Prepared& prepared, const Tuning& tuning, const Options& options,
                       const RuleTraits& rule, Pace pace, unsigned workers) {
  check_options(prepared, options, rule);
  if (rule.reads_weights) check_weights(prepared, rule);
  const GraphView& graph = prepared.view;
  Settings settings{};
  settings.graph = prepared.profile;
  settings.tuning = tuning;
  settings.options = {options.parents || options.deterministic,
                      options.deterministic,
                      options.trace,
                      options.enqueue,
                      options.dedup,
                      options.direction,
                      options.delta};
  settings.kind = rule.kind;
  settings.format = rule.format;
  settings.start = rule.start;
  settings.limit = checked_limit(options, rule);
  settings.unreached = rule.format.unreached();
  settings.weighted = rule.kind == RuleKind::kRelax;
  settings.small_arcs = static_cast<std::uint64_t>(
      std::max(tuning.small_arcs, tuning.small_share * as_real(prepared.profile.vertices)));
  const bool bounded = !options.targets.empty() || settings.limit != settings.unreached;
  settings.local_arcs = static_cast<std::uint64_t>(
      (bounded ? 1 : kUnboundedLocalShare) *
      (tuning.local_arcs + tuning.local_share * as_real(prepared.profile.vertices)));
  settings.burst_limit = static_cast<std::uint64_t>(tuning.burst_until * as_real(settings.small_arcs));
  const double denser = std::max(prepared.profile.mean_degree / kFlatMeanDegree - 1, 0.0);
  settings.burst_arcs = static_cast<std::uint64_t>(
      (settings.weighted ? tuning.burst_arcs * (1 + tuning.burst_arcs_growth * denser)
                         : tuning.burst_arcs_by_hops) *
      workers);
  const double sparser =
      std::clamp(tuning.burst_steps_degree / std::max(prepared.profile.mean_degree, 1.0), 1.0, 2.0);
  // Without fixed-width rows a hop counts as two steps or more.
  const double longer = denser > 0 ? 1.5 : sparser;
  settings.burst_steps = static_cast<std::uint32_t>(settings.weighted ? tuning.burst_steps * longer
                                                                      : tuning.burst_steps_by_hops);
  settings.passing_entries =
      static_cast<float>(tuning.worklist_rounds / std::max(prepared.profile.mean_degree, 1.0));
  settings.worklist_capacity = std::max<std::uint64_t>(
      prepared.profile.vertices / 4,
      std::min(prepared.profile.vertices, static_cast<std::uint64_t>(tuning.small_worklist)));
  settings.recall_cost = static_cast<std::uint64_t>(tuning.recall_entries +
                                                    tuning.recall_share * as_real(prepared.profile.vertices));
  settings.target_period =
      std::bit_ceil(static_cast<std::uint32_t>(options.targets.size() / (kTargetsPerRound + 1) + 1));
  settings.workers = workers;
  settings.monotone = rule.promises.never_better;
  settings.has_targets = settings.monotone && !options.targets.empty();
  settings.slow_start = settings.has_targets && tuning.burst_slow_start;
  settings.stepped = pace == Pace::kStepped;
  settings.seeds_improve = settings.stepped || !settings.monotone;
  settings.staged = is_staged(options);
  settings.sorted = graph.sorted && settings.monotone && rule.promises.heavier_is_worse && !settings.staged &&
                    !settings.stepped;
  const bool only_push = settings.staged || rule.kind == RuleKind::kAdvance;
  settings.may_pull = !only_push && options.direction != Direction::kPush &&
                      (settings.weighted ? settings.sorted : graph.likeliest != nullptr);
  settings.may_burst = !only_push && !settings.stepped && options.direction != Direction::kPull;
  settings.may_order = settings.may_burst && options.direction == Direction::kAuto && options.delta == 0 &&
                       (prepared.backend == Backend::kCpu || rule.runs_on_host) &&
                       (settings.monotone || !prepared.raster);  // whose components have no order
  if (rule.kind == RuleKind::kAdvance) settings.options.enqueue = Enqueue::kQueue;
  return settings;
}

}  // namespace brushfire::detail
