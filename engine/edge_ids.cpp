// Which edge each arc of a host graph belongs to, and back.
#include <brushfire/engine/detail/columns.hpp>
#include <brushfire/engine/edges.hpp>
#include <brushfire/frontier/cpu/team.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <numeric>
#include <string>
#include <tuple>

namespace brushfire {
namespace {

using detail::EdgeIds;
using detail::Row;
using detail::Rows;

template <class Visit>
void for_each_row(const Graph& graph, Visit visit) {
  const Rows rows = detail::rows_of(graph);
#pragma omp parallel for schedule(dynamic, 1024) num_threads(detail::cpu::threads_for(graph.arcs() / 4))
  for (Vertex vertex = 0; vertex < graph.vertices(); ++vertex) visit(vertex, rows.row(vertex));
}

/// Each row's arcs by target, and parallel ones by weight. The arcs from u to v then pair off in order with
/// those from v to u.
template <class Id>
Array<Id> arcs_in_order(const Graph& graph) {
  const Rows rows = detail::rows_of(graph);
  // Any order of weights will do, so long as it is total, and the same at both ends.
  const auto key = [&](Id arc) {
    const bool exact = rows.weights.type == WeightType::kInt64;
    const auto weight = exact ? rows.weights.at<std::int64_t>(arc)
                              : std::bit_cast<std::int64_t>(rows.weights.at<double>(arc));
    return std::tuple(rows.target(arc), weight, arc);
  };
  const Array<Id> order(graph.arcs());
  for_each_row(graph, [&](Vertex /*vertex*/, Row row) {
    const std::span arcs = order.span().subspan(row.begin, row.count);
    std::iota(arcs.begin(), arcs.end(), static_cast<Id>(row.begin));
    const std::span targets(rows.targets + row.begin, row.count);
    if (std::ranges::adjacent_find(targets, std::greater_equal()) != targets.end())
      std::ranges::sort(arcs, {}, key);
  });
  return order;
}

template <class Id>
constexpr Id kUnnumbered = ~Id{0};

/// Gives each arc that leads down the edge of its mirror. Rows are read in ascending order, so each vertex
/// hands out its own arcs in order too, and none is searched for.
template <class Id>
class Pairing {
 public:
  Pairing(const Graph& graph, const Array<Id>& firsts, const Array<Id>& edges)
      : rows_(detail::rows_of(graph)),
        firsts_(firsts),
        edges_(edges),
        order_(arcs_in_order<Id>(graph)),
        unpaired_(graph.vertices()) {}

  /// Takes the arcs to the vertices from `begin` to `end`, and counts those that have a mirror.
  [[nodiscard]] std::uint64_t pair_off(Vertex begin, Vertex end) const {
    const auto target_of = [&](Id arc) { return rows_.target(arc); };
    Vertex highest = 0;
    for (Vertex lower = begin; lower < end; ++lower) {
      const auto row_end = static_cast<Id>(rows_.row(lower).end());
      const Id upward = firsts_[lower + 1] - firsts_[lower];
      unpaired_[lower] = {row_end - upward, row_end};
      if (upward > 0) highest = std::max(highest, target_of(order_[row_end - 1]));
    }
    std::uint64_t paired = 0;
    for (Vertex vertex = begin + 1; vertex <= highest; ++vertex) {
      const Row row = rows_.row(vertex);
      const auto arcs = order_.span().subspan(row.begin, row.count);
      for (auto arc = std::ranges::lower_bound(arcs, begin, {}, target_of);
           arc != arcs.end() && target_of(*arc) < std::min(vertex, end); ++arc) {
        auto& [next, last] = unpaired_[target_of(*arc)];
        while (next < last && target_of(order_[next]) < vertex) ++next;
        if (next == last || target_of(order_[next]) != vertex) continue;
        edges_[*arc] = edges_[order_[next++]];
        ++paired;
      }
    }
    return paired;
  }

 private:
  /// In `order_`.
  struct Places {
    Id begin;
    Id end;
  };

  Rows rows_;
  Array<Id> firsts_;
  Array<Id> edges_;
  Array<Id> order_;
  Array<Places> unpaired_;
};

[[noreturn]] void refuse_unmirrored(const Rows& rows, std::uint64_t arc) {
  Vertex from = 0;
  while (rows.row(from).end() <= arc) ++from;
  throw InputError("the graph is said to be undirected, but an arc from " + std::to_string(from) + " to " +
                   std::to_string(rows.target(arc)) + " has no mirror");
}

template <class Id>
EdgeIds number_mirrored_edges(const Graph& graph) {
  const Rows rows = detail::rows_of(graph);
  const Array<Id> firsts(std::size_t{graph.vertices()} + 1);
  firsts[0] = 0;
  for_each_row(graph, [&](Vertex vertex, Row row) {
    firsts[vertex + 1] = static_cast<Id>(std::count_if(rows.targets + row.begin, rows.targets + row.end(),
                                                       [&](Vertex to) { return to >= vertex; }));
  });
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  const std::uint64_t count = firsts[graph.vertices()];
  const Array<Id> edges(graph.arcs());
  for_each_row(graph, [&](Vertex vertex, Row row) {
    Id next = firsts[vertex];
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc)
      edges[arc] = rows.target(arc) >= vertex ? next++ : kUnnumbered<Id>;
  });

  const Pairing<Id> pairing(graph, firsts, edges);
  const auto vertex_at = [&](std::size_t edge) {
    return static_cast<Vertex>(std::ranges::lower_bound(firsts, edge) - firsts.begin());
  };
  std::atomic<std::uint64_t> paired = 0;
  detail::cpu::in_team(graph.arcs() / 4, [&] {
    const detail::cpu::Share share = detail::cpu::share_of(count);
    paired += pairing.pair_off(vertex_at(share.begin), vertex_at(share.end));
  });
  if (count + paired < graph.arcs())
    refuse_unmirrored(rows, std::ranges::find(edges, kUnnumbered<Id>) - edges.begin());
  return {count, Array<const Id>(edges)};
}

}  // namespace

EdgeIds detail::number_edges(const Graph& graph) {
  if (graph.detail()) return *graph.detail();
  if (graph.directed()) return {graph.arcs()};
  return rows_of(graph).wide ? number_mirrored_edges<std::uint64_t>(graph)
                             : number_mirrored_edges<std::uint32_t>(graph);
}

Graph detail::transpose_with_edges(const Graph& graph) {
  if (!graph.directed()) return graph;
  EdgeIds ids = number_edges(graph);
  // The edges ride through a second transposition as weights, and both keep the same order.
  const Array<std::int64_t> riding(graph.arcs());
  const EdgeColumn edges = column_of(ids);
  for (std::uint64_t arc = 0; arc < graph.arcs(); ++arc)
    riding[arc] = static_cast<std::int64_t>(edges.at(arc));
  const Graph turned = transpose({graph.offsets(), graph.targets(), Array<const std::int64_t>(riding)});
  const auto& moved = std::get<Array<const std::int64_t>>(turned.weights());
  ids.of_arcs = array_at<std::uint64_t>(moved.data(), moved.size(), moved.owner());
  return {transpose(graph), std::move(ids)};
}

EdgeList list_edges(const Graph& graph) {
  const EdgeIds ids = detail::number_edges(graph);
  const detail::EdgeColumn edges = detail::column_of(ids);
  const auto for_each_edge = [&](auto visit) {
    for_each_row(graph, [&](Vertex from, Row row) {
      for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
        const Edge edge = edges.at(arc);
        const Vertex to = graph.targets()[arc];
        const bool descends =
            !ids.descending.empty() && (ids.descending[edge / detail::kWordBits] & detail::bit_of(edge)) != 0;
        if (graph.directed() || descends == (from > to)) visit(edge, from, arc);
      }
    });
  };
  const Array<Vertex> sources(ids.count);
  for_each_edge([&](Edge edge, Vertex from, std::uint64_t /*arc*/) { sources[edge] = from; });
  const auto by_edge = [&]<class T>(const Array<const T>& by_arc) -> Array<const T> {
    if (edges.data == nullptr) return by_arc;
    const Array<T> placed(ids.count);
    for_each_edge([&](Edge edge, Vertex /*from*/, std::uint64_t arc) { placed[edge] = by_arc[arc]; });
    return placed;
  };
  return {sources, by_edge(graph.targets()), detail::map_array(graph.weights(), by_edge)};
}

}  // namespace brushfire
