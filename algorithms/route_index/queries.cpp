// Pairs and sparse rows from an index. Its tables are in distances/distances.cpp.
#include <brushfire/algorithms/distances/grouped_pairs.hpp>
#include <brushfire/algorithms/distances/nearest_rounds.hpp>
#include <brushfire/algorithms/distances/picked_rows.hpp>
#include <brushfire/algorithms/route_index/state.hpp>

#include <algorithm>
#include <random>

namespace brushfire {
namespace {

using detail::hierarchy::Entries;

/// A pair costs as much as this many entries of a table, or more.
constexpr double kEntriesPerPair = 32;

// Nanoseconds on one CPU thread. A GPU has about the same ratios.
constexpr double kSearchedVertexNs = 80;
constexpr double kSweptStopNs = 2;
constexpr double kEntryNs = 4;
constexpr double kClimbNs = 5000;
/// Sweeps that take less are not worth a thought.
constexpr double kTrifleNs = 1e7;
/// A target brings about so many of its ancestors into a sweep.
constexpr double kStopsPerTarget = 12;

template <class Entry>
void meet_pairs(const RouteIndex& index, std::span<const VertexPair> pairs, const DistanceOptions& options,
                const Array<Entry>& distances) {
  static_assert(sizeof(VertexPair) == 2 * sizeof(Vertex));
  answer_pairs(
      detail::RouteCall(index, options.hops).customized(),
      {reinterpret_cast<const Vertex*>(pairs.data()), 2 * pairs.size()},
      {.max_distance = options.max_distance, .progress = options.progress, .poll = options.poll},
      {distances.data(), std::is_integral_v<Entry> ? Entries::Kind::kIntegers : Entries::Kind::kDoubles});
}

/// From the table of their distinct ends.
template <class Entry>
void pick_pairs(const RouteIndex& index, std::span<const VertexPair> pairs, const DistanceOptions& options,
                const Array<Entry>& distances) {
  const detail::GroupedPairs grouped(pairs, index.vertices(), [] { return false; });
  std::vector<Vertex> targets = grouped.targets;
  std::ranges::sort(targets);
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  const auto pick = [&](std::size_t source, TableRow row) {
    for (std::uint64_t i = grouped.starts[source]; i < grouped.starts[source + 1]; ++i) {
      const auto column = std::ranges::lower_bound(targets, grouped.targets[i]) - targets.begin();
      distances[grouped.places[i]] = std::get<std::span<const Entry>>(row)[column];
    }
  };
  distance_table(index, grouped.sources, targets, pick, options);
}

template <class Entry>
Array<Entry> answer_indexed_pairs(const RouteIndex& index, std::span<const VertexPair> pairs,
                                  const DistanceOptions& options) {
  const auto count = [&](Vertex VertexPair::*end) {
    return static_cast<double>(detail::count_ends(pairs, end, index.vertices()));
  };
  const double sources = count(&VertexPair::source);
  const double targets = count(&VertexPair::target);
  const auto asked = static_cast<double>(pairs.size());
  // An entry that nobody asked for must not fail the call.
  const bool by_table = sources * targets < kEntriesPerPair * asked &&
                        asked > kEntriesPerPair * kEntriesPerPair && !index.detail().metric.may_overflow;
  const Array<Entry> distances(pairs.size());
  by_table ? pick_pairs(index, pairs, options, distances) : meet_pairs(index, pairs, options, distances);
  return distances;
}

/// The share of all pairs that lie within the limit, from a sample. It is never 0.
double share_within(const RouteIndex& index, const DistanceOptions& options) {
  constexpr std::size_t kSample = 512;
  if (std::holds_alternative<std::monostate>(options.max_distance) || index.detail().metric.may_overflow)
    return 1;
  std::mt19937_64 random(index.vertices());
  const auto draw = [&] { return static_cast<Vertex>(random() % index.vertices()); };
  std::vector<VertexPair> pairs(kSample);
  std::ranges::generate(pairs, [&] { return VertexPair{draw(), draw()}; });
  const Array<double> distances(kSample);
  meet_pairs(index, pairs, {.max_distance = options.max_distance}, distances);
  return (kSample + 0.5 - static_cast<double>(std::ranges::count(distances, kUnreached<double>))) / kSample;
}

double sweeps_ns(const RouteIndex& index, double sources, double targets) {
  const auto from_each = [&](double from, double to) {
    return from * (kClimbNs + kSweptStopNs * std::min<double>(index.vertices(), kStopsPerTarget * to));
  };
  return std::min(from_each(sources, targets), from_each(targets, sources)) + kEntryNs * sources * targets;
}

/// `nearest` by a few searches from all targets at once, if that is possible and costs less than sweeps.
bool try_rounds(const RouteIndex& index, std::span<const Vertex> sources, std::span<const Vertex> targets,
                std::size_t count, const SparseRowCallback& take, const DistanceOptions& options) {
  const double rounds_ns = kTrifleNs + 2 * kSearchedVertexNs * static_cast<double>(count) * index.vertices();
  if (sweeps_ns(index, static_cast<double>(sources.size()), static_cast<double>(targets.size())) < rounds_ns)
    return false;
  Context context(index.graph());
  return detail::find_nearest_in_rounds(context, sources, targets, count, take, options);
}

void stream_indexed_rows(const RouteIndex& index, std::span<const Vertex> sources, TableTargets targets,
                         std::size_t most, const SparseRowCallback& take, const DistanceOptions& options) {
  if (detail::plain_searches_pay(index, sources.size(), targets ? targets->size() : index.vertices(), most,
                                 options)) {
    Context context(index.graph());
    return most > 0 ? nearest(context, sources, targets, most, take, options)
                    : within(context, sources, targets, take, options);
  }
  if (most > 0 && targets && try_rounds(index, sources, *targets, most, take, options)) return;
  distance_table(index, sources, targets,
                 detail::pick_sparse_rows(index.detail().metric.real, targets, most, take), options);
}

}  // namespace

bool detail::plain_searches_pay(const RouteIndex& index, std::size_t sources, std::size_t targets,
                                std::size_t nearest, const DistanceOptions& options) {
  check_hops(index, options.hops);
  const auto rows = static_cast<double>(sources);
  const auto columns = static_cast<double>(targets);
  const double indexed_ns = sweeps_ns(index, rows, columns);
  if (indexed_ns < kTrifleNs) return false;
  const double whole_ns = rows * index.vertices() * kSearchedVertexNs;
  if (nearest > 0 && whole_ns * static_cast<double>(nearest) / columns < indexed_ns) return true;
  return whole_ns * share_within(index, options) < indexed_ns;
}

Distances pair_distances(const RouteIndex& index, std::span<const VertexPair> pairs,
                         const DistanceOptions& options) {
  if (index.detail().metric.real) return answer_indexed_pairs<double>(index, pairs, options);
  return answer_indexed_pairs<std::int64_t>(index, pairs, options);
}

void within(const RouteIndex& index, std::span<const Vertex> sources, TableTargets targets,
            const SparseRowCallback& take, const DistanceOptions& options) {
  stream_indexed_rows(index, sources, targets, 0, take, options);
}

void nearest(const RouteIndex& index, std::span<const Vertex> sources, TableTargets targets,
             std::size_t count, const SparseRowCallback& take, const DistanceOptions& options) {
  detail::check_nearest_count(count);
  stream_indexed_rows(index, sources, targets, count, take, options);
}

}  // namespace brushfire
