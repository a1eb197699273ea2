// Contraction without weights, which is the symbolic half of a sparse Cholesky factorisation. Everything is
// counted before it is allocated.
#include <brushfire/engine/hierarchy/budget.hpp>
#include <brushfire/engine/hierarchy/hierarchy.hpp>
#include <brushfire/frontier/cpu/team.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <numeric>
#include <string>

namespace brushfire::detail::hierarchy {
namespace {

/// Its head, its place among the arcs from below, and what two sets of the widest weights hold.
constexpr std::uint64_t kBytesPerArc = 48;

/// An order, and the tree that contraction gives it.
struct Tree {
  std::vector<Vertex> order;
  std::vector<Vertex> rank_of;
  std::vector<Vertex> parent{};
  std::vector<std::uint32_t> degree{};  ///< Upwards.
};

std::vector<Vertex> invert(std::span<const Vertex> order, Vertex vertices) {
  if (order.size() != vertices)
    throw InputError("the order has " + std::to_string(order.size()) + " vertices, and the graph " +
                     std::to_string(vertices));
  std::vector<Vertex> rank_of(vertices, kNoVertex);
  for (Vertex rank = 0; rank < vertices; ++rank) {
    if (order[rank] >= vertices || std::exchange(rank_of[order[rank]], rank) != kNoVertex)
      throw InputError("the order lists " + std::to_string(order[rank]) +
                       ", which is no vertex or came before");
  }
  return rank_of;
}

/// Calls `visit(lower, higher)` for each arc, by ascending higher end. A vertex is joined to all that lie
/// between it and its lower neighbours in the tree, so the tree grows on the way.
template <class Visit>
void for_each_contracted_arc(const Skeleton& graph, Tree& tree, const Visit& visit) {
  std::vector<Vertex> joined_to(graph.vertices(), kNoVertex);
  tree.parent.assign(graph.vertices(), kNoVertex);
  for (Vertex higher = 0; higher < graph.vertices(); ++higher) {
    for (const Vertex neighbour : graph.row(tree.order[higher])) {
      for (Vertex lower = tree.rank_of[neighbour]; lower < higher && joined_to[lower] != higher;
           lower = tree.parent[lower]) {
        joined_to[lower] = higher;
        if (tree.parent[lower] == kNoVertex) tree.parent[lower] = higher;
        visit(lower, higher);
      }
    }
  }
}

/// Ranks each subtree consecutively. The child with the longest row comes last, since it may be of its
/// parent's chain. The result lacks parents.
Tree in_postorder(const Tree& tree) {
  const std::size_t vertices = tree.order.size();
  std::vector<Vertex> size(vertices, 1);
  std::vector<Vertex> last_child(vertices, kNoVertex);
  for (Vertex rank = 0; rank < vertices; ++rank) {
    const Vertex parent = tree.parent[rank];
    if (parent == kNoVertex) continue;
    size[parent] += size[rank];
    if (last_child[parent] == kNoVertex || tree.degree[rank] >= tree.degree[last_child[parent]])
      last_child[parent] = rank;
  }
  Tree sorted{
      std::vector<Vertex>(vertices), std::vector<Vertex>(vertices), {}, std::vector<std::uint32_t>(vertices)};
  std::vector<Vertex> free_end(vertices);  // of the ranks that are left for a vertex's other children
  auto free_for_roots = static_cast<Vertex>(vertices);
  for (auto rank = static_cast<Vertex>(vertices); rank-- > 0;) {
    const Vertex parent = tree.parent[rank];
    Vertex place = 0;
    if (parent != kNoVertex && last_child[parent] == rank) {
      place = sorted.rank_of[tree.order[parent]] - 1;
    } else {
      Vertex& end = parent == kNoVertex ? free_for_roots : free_end[parent];
      place = std::exchange(end, end - size[rank]) - 1;
    }
    free_end[rank] = place - (last_child[rank] != kNoVertex ? size[last_child[rank]] : 0);
    sorted.order[place] = tree.order[rank];
    sorted.rank_of[tree.order[rank]] = place;
    sorted.degree[place] = tree.degree[rank];
  }
  return sorted;
}

void add_rows(const Skeleton& graph, Tree& tree, Hierarchy& hierarchy) {
  const Array<std::uint32_t> first_arc(tree.order.size() + 1);
  first_arc[0] = 0;
  std::partial_sum(tree.degree.begin(), tree.degree.end(), first_arc.begin() + 1);
  const Array<Vertex> heads(first_arc[tree.order.size()]);
  std::vector<std::uint32_t> next(first_arc.begin(), first_arc.end());
  for_each_contracted_arc(graph, tree, [&](Vertex lower, Vertex higher) { heads[next[lower]++] = higher; });
  hierarchy.first_arc = first_arc;
  hierarchy.heads = heads;
}

void add_tree(const Tree& tree, Hierarchy& hierarchy) {
  hierarchy.order = Array<const Vertex>::copy_of(tree.order);
  hierarchy.rank_of = Array<const Vertex>::copy_of(tree.rank_of);
  hierarchy.parent = Array<const Vertex>::copy_of(tree.parent);
  const Array<std::uint16_t> depth(tree.order.size());
  for (Vertex rank = hierarchy.vertices(); rank-- > 0;) {
    depth[rank] = tree.parent[rank] == kNoVertex ? 0 : depth[tree.parent[rank]] + 1;
    hierarchy.height = std::max(hierarchy.height, depth[rank] + 1U);
    Budget::check_height(hierarchy.height);
  }
  const Array<Vertex> lowest(tree.order.size());
  std::iota(lowest.begin(), lowest.end(), 0);
  for (Vertex rank = 0; rank < hierarchy.vertices(); ++rank) {
    if (const Vertex parent = tree.parent[rank]; parent != kNoVertex)
      lowest[parent] = std::min(lowest[parent], lowest[rank]);
  }
  hierarchy.depth = depth;
  hierarchy.lowest = lowest;
}

/// Returns the number of slots.
std::uint64_t add_chains(const Tree& tree, Hierarchy& hierarchy) {
  const Array<std::uint16_t> level(tree.order.size());
  std::ranges::fill(level, 0);
  std::vector<Chain> chains;
  std::uint64_t slots = 0;
  for (Vertex first = 0, last = 0; first < hierarchy.vertices(); first = ++last) {
    while (tree.parent[last] == last + 1 && tree.degree[last] == tree.degree[last + 1] + 1) ++last;
    chains.push_back({first, last - first + 1, slots});
    slots += std::uint64_t{tree.degree[last]} * (tree.degree[last] - 1) / 2;
    const std::span<std::uint16_t> members = level.span().subspan(first, chains.back().size);
    std::ranges::fill(members, std::ranges::max(members));
    if (const Vertex parent = tree.parent[last]; parent != kNoVertex)
      level[parent] = std::max<std::uint16_t>(level[parent], level[last] + 1);
  }
  hierarchy.level = level;
  hierarchy.chains = Array<const Chain>::copy_of(chains);
  return slots;
}

void add_levels(const Tree& tree, Hierarchy& hierarchy) {
  constexpr std::size_t kWidths = 3;
  const auto group_of = [&](const Chain& chain) {
    const std::uint32_t arcs = chain.size * tree.degree[chain.first];
    const std::size_t width = arcs <= Level::kNarrowArcs ? 2 : arcs <= Level::kMiddlingArcs ? 1 : 0;
    return kWidths * hierarchy.level[chain.first] + width;
  };
  const std::size_t levels = hierarchy.level.empty() ? 0 : std::ranges::max(hierarchy.level) + 1;
  std::vector<std::uint32_t> starts(kWidths * levels + 1);
  for (const Chain& chain : hierarchy.chains) ++starts[group_of(chain) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t group = 0; group + 1 < starts.size(); group += kWidths)
    hierarchy.levels.push_back({starts[group], starts[group + 1], starts[group + 2], starts[group + 3]});
  const Array<std::uint32_t> by_level(hierarchy.chains.size());
  for (std::uint32_t chain = 0; chain < by_level.size(); ++chain)
    by_level[starts[group_of(hierarchy.chains[chain])]++] = chain;
  hierarchy.by_level = by_level;
}

void add_slots(std::uint64_t count, Hierarchy& hierarchy) {
  const Array<std::uint16_t> slots(count);
  const auto row_of = [&](Vertex rank) {
    return std::span(hierarchy.heads.data() + hierarchy.first_arc[rank],
                     hierarchy.heads.data() + hierarchy.first_arc[rank + 1]);
  };
#pragma omp parallel for schedule(dynamic, 256) num_threads(cpu::threads_for(count))
  for (std::size_t index = 0; index < hierarchy.chains.size(); ++index) {
    const Chain chain = hierarchy.chains[index];
    std::uint16_t* slot = slots.data() + chain.first_slot;
    for (std::span<const Vertex> border = row_of(chain.first + chain.size - 1); border.size() > 1;) {
      const std::span<const Vertex> row = row_of(border[0]);
      border = border.subspan(1);
      auto place = row.begin();
      for (const Vertex higher : border) {
        if (*place != higher) place = std::lower_bound(place, row.end(), higher);
        *slot++ = static_cast<std::uint16_t>(place++ - row.begin());
      }
    }
  }
  hierarchy.slots = slots;
}

void add_edges(const EdgeList& edges, Hierarchy& hierarchy) {
  const Array<std::uint32_t> arc_of_edge(edges.from.size());
  const HierarchyView view = hierarchy.view();
#pragma omp parallel for num_threads(cpu::threads_for(arc_of_edge.size()))
  for (std::size_t edge = 0; edge < arc_of_edge.size(); ++edge) {
    const Vertex from = view.rank_of[edges.from[edge]];
    const Vertex to = view.rank_of[edges.to[edge]];
    arc_of_edge[edge] = from == to  ? kLoop
                        : from < to ? 2 * find_arc(view, from, to)
                                    : 2 * find_arc(view, to, from) + 1;
  }
  hierarchy.arc_of_edge = arc_of_edge;
}

}  // namespace

std::uint32_t find_arc(const HierarchyView& hierarchy, Vertex lower, Vertex higher) {
  const Vertex* const heads = hierarchy.heads;
  return static_cast<std::uint32_t>(
      std::lower_bound(heads + hierarchy.first_arc[lower], heads + hierarchy.first_arc[lower + 1], higher) -
      heads);
}

Hierarchy contract(const Skeleton& graph, std::span<const Vertex> order, const EdgeList& edges,
                   bool directed) {
  Hierarchy hierarchy{};
  hierarchy.directed = directed;
  Tree tree{{order.begin(), order.end()},
            invert(order, graph.vertices()),
            {},
            std::vector<std::uint32_t>(order.size())};
  const Budget budget(graph.vertices());
  std::uint64_t arcs = 0;
  for_each_contracted_arc(graph, tree, [&](Vertex lower, Vertex /*higher*/) {
    hierarchy.triangles += tree.degree[lower]++;
    budget.check_arcs(++arcs);
  });
  budget.check_triangles(hierarchy.triangles);
  require_host_room(kBytesPerArc * arcs);

  tree = in_postorder(tree);
  add_rows(graph, tree, hierarchy);
  add_tree(tree, hierarchy);
  const std::uint64_t slots = add_chains(tree, hierarchy);
  budget.check_slots(slots);
  require_host_room((kBytesPerArc - sizeof(Vertex)) * arcs + sizeof(std::uint16_t) * slots);
  add_levels(tree, hierarchy);
  add_slots(slots, hierarchy);
  add_edges(edges, hierarchy);
  return hierarchy;
}

Hierarchy Hierarchy::on(const Executor& executor) const {
  Hierarchy placed = *this;
  static_cast<HierarchyColumns<Owned>&>(placed) =
      map<Owned>([&](const auto& column) { return executor.to_backend(column); });
  return placed;
}

std::uint64_t Hierarchy::bytes() const {
  std::uint64_t total = order.span().size_bytes();
  static_cast<void>(map<Viewed>([&](const auto& column) {
    total += column.span().size_bytes();
    return column.data();
  }));
  return total;
}

}  // namespace brushfire::detail::hierarchy
