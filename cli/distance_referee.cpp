#include "distance_referee.hpp"

#include <brushfire/engine/detail/columns.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace brushfire::cli {
namespace {

using detail::concat;

/// Whether an integer or a real distance is within --max-distance. A long double holds either exactly.
bool is_within(long double distance, const Radius& radius) {
  if (const auto* whole = std::get_if<std::int64_t>(&radius)) return distance <= *whole;
  const auto* real = std::get_if<double>(&radius);
  return real == nullptr || distance <= *real;
}

}  // namespace

bool DistanceReferee::agree(long double found, long double right) const {
  return found == right || std::abs(found - right) < rounding_ * right;
}

bool DistanceReferee::is_borderline(long double distance) const {
  return is_within(distance * (1 - rounding_), radius_) != is_within(distance * (1 + rounding_), radius_);
}

template <class Length>
std::optional<std::string> DistanceReferee::find_fault_in(std::span<const VertexPair> pairs,
                                                          std::span<const Length> distances) const {
  std::vector<std::size_t> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return pairs[a].source < pairs[b].source; });
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i <= order.size(); ++i) {
    if (i == 0 || i == order.size() || pairs[order[i]].source != pairs[order[i - 1]].source)
      starts.push_back(i);
  }
  std::vector<std::optional<std::string>> faults(starts.size() - 1);
  detail::run_tasks(faults.size(), [&](std::size_t group) {
    faults[group] =
        check(pairs, distances, std::span(order).subspan(starts[group], starts[group + 1] - starts[group]));
  });
  const auto fault =
      std::find_if(faults.begin(), faults.end(), [](const auto& found) { return found.has_value(); });
  return fault == faults.end() ? std::nullopt : *fault;
}

/// `rows` share a source.
template <class Length>
std::optional<std::string> DistanceReferee::check(std::span<const VertexPair> pairs,
                                                  std::span<const Length> distances,
                                                  std::span<const std::size_t> rows) const {
  using Exact = std::conditional_t<std::is_integral_v<Length>, detail::Exact, double>;
  const Vertex source = pairs[rows.front()].source;
  const auto reference = detail::reference_distances<Exact>(arcs_, {&source, 1});
  if (!reference) return concat("Boost.Graph finds a negative cycle from ", shown_id(ids_, source));
  for (const std::size_t row : rows) {
    const Exact expected = (*reference)[pairs[row].target];
    const bool reached =
        expected != detail::kNoPath<Exact> && is_within(static_cast<long double>(expected), radius_);
    if (distances[row] == (reached ? expected : kUnreached<Length>)) continue;
    if (distances[row] == kUnreached<Length>
            ? is_borderline(static_cast<long double>(expected))
            : (reached || is_borderline(static_cast<long double>(expected))) &&
                  agree(distances[row], static_cast<long double>(expected)))
      continue;
    return concat("the distance from ", shown_id(ids_, source), " to ", shown_id(ids_, pairs[row].target),
                  " is ", distances[row] == kUnreached<Length> ? "inf" : concat(distances[row]),
                  ", but Boost.Graph's is ", reached ? concat(static_cast<Length>(expected)) : "inf");
  }
  return std::nullopt;
}

template std::optional<std::string> DistanceReferee::find_fault_in(std::span<const VertexPair>,
                                                                   std::span<const std::int64_t>) const;
template std::optional<std::string> DistanceReferee::find_fault_in(std::span<const VertexPair>,
                                                                   std::span<const double>) const;

template <class Exact>
std::vector<std::uint64_t> DistanceReferee::columns_of(Vertex source, TableTargets targets,
                                                       std::size_t nearest) const {
  const auto reference = detail::reference_distances<Exact>(arcs_, {&source, 1});
  const auto rank = [&](std::uint64_t column) {
    const Vertex target = targets ? (*targets)[column] : static_cast<Vertex>(column);
    return std::pair((*reference)[target], target);
  };
  std::vector<std::uint64_t> columns;
  for (std::uint64_t column = 0; reference && column < (targets ? targets->size() : arcs_.vertices());
       ++column) {
    const Exact distance = rank(column).first;
    if (distance != detail::kNoPath<Exact> && is_within(static_cast<long double>(distance), radius_))
      columns.push_back(column);
  }
  if (nearest == 0) return columns;
  std::ranges::stable_sort(columns, {}, rank);
  columns.resize(std::min(columns.size(), nearest));
  return columns;
}

std::optional<std::string> DistanceReferee::find_gap_in(Vertex source, TableTargets targets,
                                                        std::size_t nearest,
                                                        std::span<const std::uint64_t> columns) const {
  const auto right = arcs_.real() ? columns_of<double>(source, targets, nearest)
                                  : columns_of<detail::Exact>(source, targets, nearest);
  if (std::ranges::equal(columns, right) || differ_by_rounding(source, targets, columns, right))
    return std::nullopt;
  return concat("the ", columns.size(), " targets of ", shown_id(ids_, source), " are not Boost.Graph's ",
                right.size());
}

bool DistanceReferee::differ_by_rounding(Vertex source, TableTargets targets,
                                         std::span<const std::uint64_t> found,
                                         std::span<const std::uint64_t> right) const {
  if (rounding_ == 0) return false;
  const auto reference = detail::reference_distances<double>(arcs_, {&source, 1}).value();
  const auto clear_distances = [&](std::span<const std::uint64_t> columns) {
    std::vector<double> distances;
    for (const std::uint64_t column : columns)
      distances.push_back(reference[targets ? (*targets)[column] : column]);
    std::erase_if(distances, [&](double distance) { return is_borderline(distance); });
    return distances;
  };
  return std::ranges::equal(clear_distances(found), clear_distances(right),
                            [&](double a, double b) { return agree(a, b); });
}

std::optional<std::string> DistanceReferee::find_fault_along(const Route& route,
                                                             std::span<const Vertex> sources) const {
  if (!route.distance) return std::nullopt;
  const std::vector<Vertex>& way = route.vertices;
  const std::string name = "the route to " + shown_id(ids_, route.target);
  if (way.empty() || way.back() != route.target || std::ranges::count(sources, way.front()) == 0)
    return name + " does not lead there from a source";
  const detail::Rows rows = detail::rows_of(graph_);
  long double length = 0;
  for (std::size_t i = 1; i < way.size(); ++i) {
    const Vertex* const end = rows.targets + rows.offset(way[i - 1] + 1);
    const Vertex* const head = std::find(rows.targets + rows.offset(way[i - 1]), end, way[i]);
    if (head == end) return concat(name, " takes no arc to ", shown_id(ids_, way[i]));
    const auto arc = static_cast<std::uint64_t>(head - rows.targets);
    length += arcs_.real() ? rows.weights.at<double>(arc)
                           : static_cast<long double>(rows.weights.at<std::int64_t>(arc));
  }
  const auto said =
      std::visit([](auto distance) { return static_cast<long double>(distance); }, *route.distance);
  return agree(said, length) ? std::nullopt : std::optional(name + " is not as long as its distance");
}

}  // namespace brushfire::cli
