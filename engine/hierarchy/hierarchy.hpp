#pragma once

#include <brushfire/engine/edges.hpp>
#include <brushfire/engine/executor/executor.hpp>
#include <brushfire/engine/hierarchy/skeleton.hpp>

#include <cstdint>
#include <span>
#include <vector>

// The part of a customizable contraction hierarchy that no weight changes; docs/route-index.md explains it.
// Vertices go by rank. Contracting one joins all its higher neighbours, of which the lowest is its parent.
// So they are all its ancestors, and their depths in that tree tell them apart.
namespace brushfire::detail::hierarchy {

/// Consecutive ranks, each the parent of the one before, whose rows differ only by the chain's own members.
/// The neighbours that all of them share are its *border*. A separator is a chain, or a few.
struct Chain {
  Vertex first;
  std::uint32_t size;
  std::uint64_t first_slot;
};

/// Chains of which none is an ancestor of another, as places in `by_level`. The widest come first, by their
/// members times their longest row.
struct Level {
  static constexpr std::uint32_t kMiddlingArcs = 64;
  static constexpr std::uint32_t kNarrowArcs = 6;

  std::uint32_t begin;
  std::uint32_t middling;
  std::uint32_t narrow;
  std::uint32_t end;
};

inline constexpr std::uint32_t kLoop = ~std::uint32_t{0};

/// The arrays of a hierarchy, in either backend's memory, as owners or as pointers.
template <template <class> class Column>
struct HierarchyColumns {
  Column<Vertex> rank_of;  ///< Of each of the graph's vertices.
  Column<Vertex> parent;   ///< `kNoVertex` for a root.
  Column<Vertex> lowest;   ///< The subtree of v is the ranks from `lowest[v]` to v.
  Column<std::uint16_t> depth;
  Column<std::uint16_t> level;  ///< That of its chain.
  Column<std::uint32_t> first_arc;
  Column<Vertex> heads;  ///< The higher end of each arc. Rows ascend.
  Column<Chain> chains;  ///< In the order of rank.
  Column<std::uint32_t> by_level;
  /// For each pair of a chain's border, the place of the higher in the row of the lower.
  Column<std::uint16_t> slots;
  /// Twice the arc, and one more if the edge runs down it; or `kLoop`.
  Column<std::uint32_t> arc_of_edge;

  template <template <class> class To, class Change>
  [[nodiscard]] HierarchyColumns<To> map(const Change& change) const {
    return {change(rank_of),  change(parent),    change(lowest),     change(depth),
            change(level),    change(first_arc), change(heads),      change(chains),
            change(by_level), change(slots),     change(arc_of_edge)};
  }
};

template <class T>
using Owned = Array<const T>;
template <class T>
using Viewed = const T*;
using HierarchyView = HierarchyColumns<Viewed>;

struct Hierarchy : HierarchyColumns<Owned> {
  Array<const Vertex> order{};  ///< The graph's vertex of each rank, in host memory.
  std::vector<Level> levels{};
  std::uint32_t height = 0;  ///< The most vertices on the way to a root.
  std::uint64_t triangles = 0;
  bool directed = true;

  [[nodiscard]] Vertex vertices() const { return static_cast<Vertex>(order.size()); }
  [[nodiscard]] HierarchyView view() const {
    return map<Viewed>([](const auto& column) { return column.data(); });
  }
  /// From the host's memory to the backend's.
  [[nodiscard]] Hierarchy on(const Executor& executor) const;
  [[nodiscard]] std::uint64_t bytes() const;
};

/// Contracts the vertices in this order, or in one that gives the same arcs. Throws InputError if it is no
/// permutation, or if the result would break the budget.
Hierarchy contract(const Skeleton& graph, std::span<const Vertex> order, const EdgeList& edges,
                   bool directed);

/// The arc between two ranks, which must exist.
std::uint32_t find_arc(const HierarchyView& hierarchy, Vertex lower, Vertex higher);

/// A chain's members and then its border, numbered from 0. Every two of them have an arc.
class Front {
 public:
  BRUSHFIRE_HD Front(const HierarchyView& hierarchy, Chain chain)
      : members(chain.size),
        size(hierarchy.first_arc[chain.first + 1] - hierarchy.first_arc[chain.first] + 1),
        first_arc_(hierarchy.first_arc[chain.first]),
        rows_(hierarchy.first_arc),
        heads_(hierarchy.heads + first_arc_),
        slots_(hierarchy.slots + chain.first_slot) {}

  /// The arc from a member to the next of the front. Those to the others follow.
  [[nodiscard]] BRUSHFIRE_HD std::uint32_t row(std::uint32_t member) const {
    return first_arc_ + pairs_before(member, size);
  }
  [[nodiscard]] BRUSHFIRE_HD std::uint32_t arc(std::uint32_t member, std::uint32_t higher) const {
    return row(member) + (higher - member - 1);
  }
  /// The first arc of one of the border. `slots` counts on from there, for each that follows it in the front.
  [[nodiscard]] BRUSHFIRE_HD std::uint32_t border_row(std::uint32_t lower) const {
    return rows_[heads_[lower - 1]];
  }
  [[nodiscard]] BRUSHFIRE_HD const std::uint16_t* slots(std::uint32_t lower) const {
    return slots_ + pairs_before(lower - members, size - members);
  }
  [[nodiscard]] BRUSHFIRE_HD std::uint32_t any_arc(std::uint32_t lower, std::uint32_t higher) const {
    return lower < members ? arc(lower, higher) : border_row(lower) + slots(lower)[higher - lower - 1];
  }

  std::uint32_t members;
  std::uint32_t size;

 private:
  /// Of `count` items, the pairs whose lower is before `item`. Both have 16 bits, so this does not wrap.
  BRUSHFIRE_HD static std::uint32_t pairs_before(std::uint32_t item, std::uint32_t count) {
    return item * (2 * count - item - 1) / 2;
  }

  std::uint32_t first_arc_;
  const std::uint32_t* rows_;
  const Vertex* heads_;
  const std::uint16_t* slots_;
};

}  // namespace brushfire::detail::hierarchy
