#pragma once

#include <brushfire/frontier/detail/cells.hpp>

namespace brushfire::detail {

/// Disjoint sets that many threads join at once, on either backend. A parent is never above its child, so a
/// root is the smallest vertex of its set. A stale read is harmless: it gives a vertex of the same set, or a
/// false root that the compare-and-swap then refuses.
class Forest {
 public:
  BRUSHFIRE_HD explicit Forest(Vertex* parents) : parents_(parents) {}

  /// Starts `vertex` in the set of `other` if that is smaller. This first use of the forest needs no atomics.
  BRUSHFIRE_HD void plant(Vertex vertex, Vertex other) const {
    parents_[vertex] = other < vertex ? other : vertex;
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
      one = cell::compare_and_swap(parents_ + high, high, low);
      if (one == high) return;
      other = low;
    }
  }

  /// Makes the root the parent of `vertex`, and returns it. No join may run meanwhile. Each hop is published,
  /// so threads on one chain double each other's strides. Take the vertices in ascending order.
  BRUSHFIRE_HD Vertex flatten(Vertex vertex) const {
    Vertex above = parent(vertex);
    // Most parents are roots already, and the hint saves a CPU a fifth of the pass.
    while (parent(above) != above) [[unlikely]] {
        above = cell::load(parents_ + above);
        cell::store(parents_ + vertex, above);
      }
    return above;
  }

  /// The giant's root is read by all, and best read from the nearest cache.
  [[nodiscard]] BRUSHFIRE_HD Vertex parent(Vertex vertex) const { return cell::peek(parents_ + vertex); }

 private:
  /// Halves the path on the way.
  [[nodiscard]] BRUSHFIRE_HD Vertex root(Vertex vertex) const {
    for (;;) {
      const Vertex above = parent(vertex);
      if (above == vertex) return vertex;
      const Vertex next = parent(above);
      if (next == above) return above;
      cell::store(parents_ + vertex, next);
      vertex = next;
    }
  }

  Vertex* parents_;
};

}  // namespace brushfire::detail
