// A route is read back from the labels of two climbs. Each of its arcs is an edge of the graph, or else two
// arcs through a lower vertex, which the lengths give away.
#include <brushfire/engine/hierarchy/climb.hpp>
#include <brushfire/engine/hierarchy/queries.hpp>
#include <brushfire/engine/hierarchy/routes.hpp>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <unordered_map>

namespace brushfire::detail::hierarchy {
namespace {

template <class Length>
Meeting<Length> meet_here(const Hierarchy& hierarchy, const MetricOf<Length>& metric, Vertex source,
                          Vertex target) {
  Length* const labels = labels_of_thread<Length>(hierarchy.height);
  const Meeting<Length> meeting = meet(hierarchy.view(), metric, hierarchy.rank_of[source],
                                       hierarchy.rank_of[target], labels, labels + hierarchy.height);
  if constexpr (std::is_same_v<Length, std::uint64_t>) {
    if (meeting.distance == kTooFar) refuse_too_far();
  }
  return meeting;
}

/// The ranks of a climb's path, from `top` down to `start`.
template <class Length>
std::vector<Vertex> retrace(const Hierarchy& hierarchy, const Steps<Length>& steps, Vertex start, Vertex top,
                            const Length* labels) {
  std::vector<Vertex> below;
  for (Vertex rank = start; rank != top; rank = hierarchy.parent[rank]) below.push_back(rank);
  std::vector<Vertex> path{top};
  for (std::size_t end = below.size(); end > 0;) {
    const std::uint16_t depth = hierarchy.depth[path.back()];
    const auto leads_there = [&](Vertex rank) {
      const std::span row(steps.depths + steps.first[rank], steps.depths + steps.first[rank + 1]);
      const auto step = std::ranges::lower_bound(row, depth, std::greater());
      return step != row.end() && *step == depth &&
             relaxed(kNoPath<Length>, labels[hierarchy.depth[rank]], steps.lengths[&*step - steps.depths]) ==
                 labels[depth];
    };
    end = static_cast<std::size_t>(std::ranges::find_if(below, leads_there) - below.begin());
    path.push_back(below.at(end));
  }
  return path;
}

template <class Length>
class Unpacker {
 public:
  Unpacker(const Hierarchy& hierarchy, const MetricOf<Length>& metric, const LowerEnds& lower,
           const Streets& streets)
      : hierarchy_(hierarchy), view_(hierarchy.view()), metric_(metric), lower_(lower), streets_(streets) {}

  /// `ahead` lists the ranks of a path of arcs, from its end back to its start.
  Route unpack(std::vector<Vertex> ahead) const {
    Route route{{hierarchy_.order[ahead.back()]}, {}};
    bool has_free_edge = false;
    while (ahead.size() > 1) {
      const Vertex from = ahead.back();
      const Vertex to = ahead[ahead.size() - 2];
      const Length length = length_of(from, to);
      if (const auto edge = edge_of(hierarchy_.order[from], hierarchy_.order[to], length)) {
        route.vertices.push_back(hierarchy_.order[to]);
        route.edges.push_back(*edge);
        has_free_edge |= length == 0;
        ahead.pop_back();
      } else {
        ahead.insert(ahead.end() - 1, middle_of(from, to, length));
      }
    }
    return has_free_edge || std::is_floating_point_v<Length> ? without_cycles(route) : route;
  }

 private:
  [[nodiscard]] Length length_of(Vertex from, Vertex to) const {
    return from < to ? metric_.arcs[find_arc(view_, from, to)].up
                     : metric_.arcs[find_arc(view_, to, from)].down;
  }

  [[nodiscard]] std::optional<Edge> edge_of(Vertex from, Vertex to, Length length) const {
    using Weight = std::conditional_t<std::is_same_v<Length, std::uint64_t>, Length, double>;
    std::optional<Edge> first;
    const Row row = streets_.rows.row(from);
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
      if (streets_.rows.target(arc) != to) continue;
      const Edge edge = streets_.rows.edges.at(arc);
      if (streets_.weight_of_edge.at<Weight>(edge) == length && (!first || edge < *first)) first = edge;
    }
    return first;
  }

  /// The lowest that will do, since the two halves of a higher one could overlap where weights are zero.
  [[nodiscard]] Vertex middle_of(Vertex from, Vertex to, Length length) const {
    std::span<const Vertex> fewer = lower_.of(from);
    std::span<const Vertex> more = lower_.of(to);
    if (fewer.size() > more.size()) std::swap(fewer, more);
    for (const Vertex middle : fewer) {
      if (!more.empty() && more.front() < middle) more = {std::ranges::lower_bound(more, middle), more.end()};
      if (more.empty()) break;
      if (more.front() != middle) continue;
      if (relaxed(kNoPath<Length>, length_of(from, middle), length_of(middle, to)) == length) return middle;
      more = more.subspan(1);
    }
    throw std::logic_error("a shortcut of the index stands for no path");
  }

  /// A cycle that adds nothing to the distance may be part of a shortest walk.
  static Route without_cycles(const Route& walk) {
    std::unordered_map<Vertex, std::size_t> last_visit;
    for (std::size_t place = 0; place < walk.vertices.size(); ++place)
      last_visit[walk.vertices[place]] = place;
    Route path;
    for (std::size_t place = 0; place < walk.vertices.size(); ++place) {
      place = last_visit[walk.vertices[place]];
      path.vertices.push_back(walk.vertices[place]);
      if (place < walk.edges.size()) path.edges.push_back(walk.edges[place]);
    }
    return path;
  }

  const Hierarchy& hierarchy_;
  HierarchyView view_;
  const MetricOf<Length>& metric_;
  const LowerEnds& lower_;
  const Streets& streets_;
};

}  // namespace

LowerEnds::LowerEnds(const Hierarchy& hierarchy)
    : first(std::size_t{hierarchy.vertices()} + 2), ends(hierarchy.heads.size()) {
  for (const Vertex head : hierarchy.heads) ++first[head + 2];
  std::partial_sum(first.begin(), first.end(), first.begin());
  for (Vertex rank = 0; rank < hierarchy.vertices(); ++rank) {
    for (std::uint32_t arc = hierarchy.first_arc[rank]; arc < hierarchy.first_arc[rank + 1]; ++arc)
      ends[first[hierarchy.heads[arc] + 1]++] = rank;
  }
}

std::optional<Distance> find_distance(const Hierarchy& hierarchy, const Metric& metric, Vertex source,
                                      Vertex target) {
  const auto find = [&](const auto& held) -> std::optional<Distance> {
    const auto [distance, top] = meet_here(hierarchy, held, source, target);
    if (top == kNoVertex) return std::nullopt;
    return metric.real ? Distance(static_cast<double>(distance)) : static_cast<std::int64_t>(distance);
  };
  return std::visit(find, metric.held);
}

Route find_route(const Hierarchy& hierarchy, const Metric& metric, const LowerEnds& lower,
                 const Streets& streets, Vertex source, Vertex target) {
  const auto find = [&]<class Length>(const MetricOf<Length>& held) -> Route {
    const Vertex top = meet_here(hierarchy, held, source, target).top;
    if (top == kNoVertex) return {};
    const Length* const labels = labels_of_thread<Length>(hierarchy.height);
    std::vector<Vertex> ranks =
        retrace(hierarchy, held.steps(true), hierarchy.rank_of[target], top, labels + hierarchy.height);
    std::ranges::reverse(ranks);
    const std::vector<Vertex> up =
        retrace(hierarchy, held.steps(false), hierarchy.rank_of[source], top, labels);
    ranks.insert(ranks.end(), up.begin() + 1, up.end());
    return Unpacker<Length>(hierarchy, held, lower, streets).unpack(std::move(ranks));
  };
  return std::visit(find, metric.held);
}

}  // namespace brushfire::detail::hierarchy
