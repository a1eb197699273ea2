#pragma once

#include <brushfire/engine/detail/graph_view.hpp>

#include <atomic>
#include <cstdint>

namespace brushfire::detail::forests {

/// The arcs of each row that are joined before the giant component is picked.
inline constexpr std::uint32_t kEarlyArcs = 2;

/// Disjoint sets that many threads join at once, on either backend. A parent is never above its child, so a
/// root is the smallest vertex of its set. A stale read is harmless: it gives a vertex of the same set, or a
/// false root that the compare-and-swap then refuses.
class Forest {
 public:
  BRUSHFIRE_HD explicit Forest(Vertex* parents) : parents_(parents) {}

  /// Hangs `vertex` below its first neighbour if that is smaller. This first use of the forest needs no
  /// atomics.
  BRUSHFIRE_HD void plant(const Rows& rows, Vertex vertex) const {
    const Row row = rows.row(vertex);
    const Vertex neighbour = row.count > 0 ? rows.target(row.begin) : vertex;
    parents_[vertex] = neighbour < vertex ? neighbour : vertex;
  }

  /// Joins the early arcs that `plant` has left.
  BRUSHFIRE_HD void join_early(const Rows& rows, Vertex vertex) const {
    const Row row = rows.row(vertex);
    for (std::uint32_t i = 0; i < row.count && i < kEarlyArcs; ++i) {
      const Vertex neighbour = rows.target(row.begin + i);
      if (i > 0 || neighbour > vertex) join(vertex, neighbour);
    }
  }

  BRUSHFIRE_HD void join(Vertex one, Vertex other) const {
    one = parent(one);
    other = parent(other);
    while (one != other) {
      one = root(one);
      other = root(other);
      const Vertex low = one < other ? one : other;
      const Vertex high = one < other ? other : one;
      if (low == high) return;
      one = hang(high, low);
      if (one == high) return;
      other = low;
    }
  }

  /// Makes the root the parent of `vertex`, and returns it. No join may run meanwhile. Each hop is published,
  /// so threads on one chain double each other's strides. Take the vertices in ascending order.
  BRUSHFIRE_HD Vertex flatten(Vertex vertex) const {
    Vertex above = parent(vertex);
    while (parent(above) != above) {
      above = newest_parent(above);
      set_parent(vertex, above);
    }
    return above;
  }

  [[nodiscard]] BRUSHFIRE_HD Vertex parent(Vertex vertex) const {
#ifdef __CUDA_ARCH__
    return __ldca(parents_ +
                  vertex);  // the giant's root is read by all, and best read from the nearest cache
#else
    return newest_parent(vertex);
#endif
  }

 private:
  /// Halves the path on the way.
  [[nodiscard]] BRUSHFIRE_HD Vertex root(Vertex vertex) const {
    for (;;) {
      const Vertex above = parent(vertex);
      if (above == vertex) return vertex;
      const Vertex next = parent(above);
      if (next == above) return above;
      set_parent(vertex, next);
      vertex = next;
    }
  }

  [[nodiscard]] BRUSHFIRE_HD Vertex newest_parent(Vertex vertex) const {
#ifdef __CUDA_ARCH__
    return __ldcg(parents_ + vertex);
#else
    return std::atomic_ref(parents_[vertex]).load(std::memory_order_relaxed);
#endif
  }

  BRUSHFIRE_HD void set_parent(Vertex vertex, Vertex above) const {
#ifdef __CUDA_ARCH__
    __stcg(parents_ + vertex, above);
#else
    std::atomic_ref(parents_[vertex]).store(above, std::memory_order_relaxed);
#endif
  }

  /// Hangs `high` below `low` if it is still a root. Returns the parent that it had.
  [[nodiscard]] BRUSHFIRE_HD Vertex hang(Vertex high, Vertex low) const {
#ifdef __CUDA_ARCH__
    return atomicCAS(parents_ + high, high, low);
#else
    Vertex seen = high;
    std::atomic_ref(parents_[high]).compare_exchange_strong(seen, low, std::memory_order_relaxed);
    return seen;
#endif
  }

  Vertex* parents_;
};

/// The vertices whose roots vote for the giant component. Any choice gives the right answer.
inline constexpr unsigned kVoters = 256;

/// The votes for the root of `voter`, above that root. The forest must be flat.
BRUSHFIRE_HD inline std::uint64_t votes_with(const Vertex (&roots)[kVoters], unsigned voter) {
  std::uint64_t votes = 0;
  for (const Vertex root : roots) votes += root == roots[voter] ? 1 : 0;
  return votes << 32 | roots[voter];
}

/// Steps of the golden ratio spread evenly, and fall in with no stride of a lattice.
BRUSHFIRE_HD inline Vertex voter_vertex(unsigned voter, Vertex vertices) {
  return static_cast<Vertex>(std::uint64_t{voter * 2654435769U} * vertices >> 32);
}

/// The arcs that are left after the early ones. An arc may be skipped at an end inside the giant, if its
/// other end lists it too: in the same rows of an undirected graph, or in the transpose.
struct LateArcs {
  Rows out;
  Rows in;  ///< Absent unless it is a transpose.
  bool skip_giant;

  explicit LateArcs(const GraphView& graph)
      : out(graph.out),
        in(graph.in.offsets == graph.out.offsets ? Rows{} : graph.in),
        skip_giant(graph.in.present()) {}
};

}  // namespace brushfire::detail::forests
