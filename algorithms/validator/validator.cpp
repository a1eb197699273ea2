#include <brushfire/algorithms/validator/reference.hpp>
#include <brushfire/algorithms/validator/validator.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace brushfire {
namespace {

using detail::kNoPath;
using detail::kPast63Bits;
using Fault = std::optional<std::string>;

// Below this many arcs, starting threads costs more than the loop.
constexpr std::uint64_t kSerialArcs = std::uint64_t{1} << 16;

template <class Distance>
std::string spell(Distance distance) {
  if (distance == kUnreached<Distance>) return "unreached";
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), distance).ptr};
}

template <class Length, class Distance>
Fault compare(const std::vector<Length>& reference, const Array<Distance>& distances,
              const VertexNamer& name) {
  if constexpr (std::is_integral_v<Length> != std::is_integral_v<Distance>) {
    return std::is_integral_v<Length> ? "the distances should be integers"
                                      : "the distances should be doubles";
  } else {
    for (Vertex v = 0; v < reference.size(); ++v) {
      if constexpr (std::is_integral_v<Length>) {
        if (reference[v] == kPast63Bits) return "the distance of vertex " + name(v) + " is past 63 bits";
      }
      const auto right =
          reference[v] == kNoPath<Length> ? kUnreached<Distance> : static_cast<Distance>(reference[v]);
      if (std::bit_cast<std::uint64_t>(right) != std::bit_cast<std::uint64_t>(distances[v])) {
        return "the distance of vertex " + name(v) + " is " + spell(distances[v]) +
               ", but Boost.Graph finds " + spell(right);
      }
    }
    return std::nullopt;
  }
}

/// The best arc into a vertex from its parent. There may be several, in parallel.
enum class Link : std::uint8_t { kNone, kSlack, kTight };

int weight_of(std::monostate, std::uint64_t) { return 1; }
template <class Weight>
Weight weight_of(const Array<const Weight>& weights, std::uint64_t arc) {
  return weights[arc];
}

template <class Length, class OffsetArray, class WeightArray>
std::vector<Link> find_links(const Graph& graph, const OffsetArray& offsets, const WeightArray& weights,
                             const std::vector<Length>& distances, std::span<const Vertex> parents) {
  std::vector<Link> links(graph.vertices(), Link::kNone);
  // Only the thread that has a vertex's parent writes its link.
#pragma omp parallel for schedule(dynamic, 1024) if (graph.arcs() > kSerialArcs)
  for (Vertex from = 0; from < graph.vertices(); ++from) {
    for (std::uint64_t arc = offsets[from]; arc < offsets[from + 1]; ++arc) {
      const Vertex to = graph.targets()[arc];
      if (parents[to] != from) continue;
      const bool tight = distances[from] != kNoPath<Length> &&
                         distances[from] + static_cast<Length>(weight_of(weights, arc)) == distances[to];
      links[to] = std::max(links[to], tight ? Link::kTight : Link::kSlack);
    }
  }
  return links;
}

template <class Length>
Fault check_links(const std::vector<Length>& distances, const std::vector<Link>& links,
                  const std::vector<bool>& is_source, std::span<const Vertex> parents,
                  const VertexNamer& name) {
  for (Vertex v = 0; v < parents.size(); ++v) {
    if (is_source[v]) {
      if (parents[v] != v) return "source " + name(v) + " is not its own parent";
    } else if (distances[v] == kNoPath<Length>) {
      if (parents[v] != kNoVertex) return "vertex " + name(v) + " is unreached, but has a parent";
    } else if (parents[v] >= parents.size()) {
      return "vertex " + name(v) + " is reached, but has no parent";
    } else if (links[v] != Link::kTight) {
      return "the parent of vertex " + name(v) + " is " + name(parents[v]) +
             (links[v] == Link::kNone ? ", which has no arc to it" : ", whose arc to it is slack");
    }
  }
  return std::nullopt;
}

/// Tight arcs can still close a cycle, where weights are zero or rounding swallows them.
Fault find_cycle(std::vector<bool> rooted, std::span<const Vertex> parents, const VertexNamer& name) {
  std::vector<bool> walked(parents.size());
  for (Vertex start = 0; start < parents.size(); ++start) {
    if (parents[start] == kNoVertex) continue;
    for (Vertex v = start; !rooted[v]; v = parents[v]) {
      if (walked[v]) return "the parents form a cycle through vertex " + name(v);
      walked[v] = true;
    }
    for (Vertex v = start; !rooted[v]; v = parents[v]) rooted[v] = true;
  }
  return std::nullopt;
}

bool has_negative_or_nan(std::monostate) { return false; }
template <class Weight>
bool has_negative_or_nan(const Array<const Weight>& weights) {
  return !std::all_of(weights.begin(), weights.end(), [](Weight weight) { return weight >= 0; });
}

}  // namespace

Fault find_fault(const Graph& graph, Metric metric, std::span<const Vertex> sources,
                 const Distances& distances, std::span<const Vertex> parents, const VertexNamer& name) {
  const VertexNamer namer = name ? name : [](Vertex v) { return std::to_string(v); };
  const Weights weights = metric == Metric::kHops ? Weights() : graph.weights();
  if (std::visit([](const auto& array) { return array.size(); }, distances) != graph.vertices()) {
    return "there is not one distance for each vertex";
  }
  if (!parents.empty() && parents.size() != graph.vertices())
    return "there is not one parent for each vertex";
  if (std::visit([](const auto& array) { return has_negative_or_nan(array); }, weights)) {
    return "a weight is negative or NaN, which Dijkstra's algorithm cannot check";
  }
  std::vector<bool> is_source(graph.vertices());
  for (const Vertex source : sources) {
    if (source >= graph.vertices()) return "source " + std::to_string(source) + " is no vertex";
    is_source[source] = true;
  }

  const auto reference = detail::reference_distances(graph, weights, sources);
  Fault fault = std::visit([&](const auto& right, const auto& given) { return compare(right, given, namer); },
                           reference, distances);
  if (fault || parents.empty()) return fault;

  const auto links =
      std::visit([&](const auto& offsets, const auto& array,
                     const auto& right) { return find_links(graph, offsets, array, right, parents); },
                 graph.offsets(), weights, reference);
  fault = std::visit([&](const auto& right) { return check_links(right, links, is_source, parents, namer); },
                     reference);
  return fault ? fault : find_cycle(is_source, parents, namer);
}

}  // namespace brushfire
