#pragma once

#include <brushfire/engine/detail/keys.hpp>
#include <brushfire/engine/detail/scratch.hpp>
#include <brushfire/engine/unreached.hpp>

#include <cstdint>
#include <variant>

// What is done to single vertices before and after a traversal's rounds. Each is written once, and either
// backend applies it: to all vertices, or after a small traversal to those near what it touched.
namespace brushfire::detail {

/// Undoes a small traversal.
struct Clear {
  Scratch arrays;
  KeyArray labels;
  std::uint64_t unreached;

  BRUSHFIRE_HD bool operator()(Vertex vertex) const {
    labels.set(vertex, unreached);
    if (arrays.parents != nullptr) arrays.parents[vertex] = kNoVertex;
    if (vertex % kWordBits == 0) {
      arrays.bitmaps.in[vertex / kWordBits] = arrays.bitmaps.out[vertex / kWordBits] = 0;
      arrays.touched.set(vertex, Flag::kClear);
    }
    return false;
  }
};

struct ClearParents {
  Vertex* parents;

  BRUSHFIRE_HD bool operator()(Vertex vertex) const {
    parents[vertex] = kNoVertex;
    return false;
  }
};

/// Leaves the vertices above `limit` unreached.
struct Trim {
  KeyArray labels;
  std::uint64_t limit;
  std::uint64_t unreached;
  Vertex* parents;  ///< Null to keep them.

  BRUSHFIRE_HD bool operator()(Vertex vertex) const {
    if (labels[vertex] <= limit || labels[vertex] == unreached) return false;
    labels.set(vertex, unreached);
    if (parents != nullptr) parents[vertex] = kNoVertex;
    return false;
  }
};

struct Find {
  KeyArray labels;
  std::uint64_t key;

  BRUSHFIRE_HD bool operator()(Vertex vertex) const { return labels[vertex] == key; }
};

template <class T>
struct WriteDistance {
  KeyArray labels;
  KeyFormat format;
  T* distances;
  T unreached = kUnreached<T>;

  BRUSHFIRE_HD bool operator()(Vertex vertex) const {
    const std::uint64_t key = labels[vertex];
    distances[vertex] = key == format.unreached() ? unreached : format.label<T>(key);
    return false;
  }
};

using Sweep = std::variant<ClearParents, Trim, Find, WriteDistance<std::int64_t>, WriteDistance<double>>;

using Seed = Entry<std::uint64_t>;

/// Gives seeds their keys, and makes them roots.
struct Plant {
  Scratch arrays;
  KeyArray labels;
  Vertex* queue;         ///< Its first free place.
  std::uint64_t queued;  ///< How many seeds join the queue. The others come last.
  Word* visited;  ///< Null if there is no such set. The caller marks it, with the backend's own atomic.

  BRUSHFIRE_HD void operator()(std::uint64_t index, const Seed& seed) const {
    labels.set(seed.vertex, seed.key);
    arrays.touched.set(seed.vertex);
    if (arrays.parents != nullptr) arrays.parents[seed.vertex] = seed.vertex;
    if (index < queued) queue[index] = seed.vertex;
  }
};

/// A vertex that was reached.
struct Found {
  Vertex vertex;
  Vertex parent;  ///< `kNoVertex` unless parents were kept.
  std::uint64_t key;
};

/// Writes the way from `target` back to its root, and returns its length; 0 if there is none.
BRUSHFIRE_HD inline Vertex follow_parents(const Vertex* parents, Vertex vertices, Vertex target,
                                          Vertex* way) {
  for (Vertex length = 0; length < vertices && target != kNoVertex; target = parents[target]) {
    way[length++] = target;
    if (parents[target] == target) return length;
  }
  return 0;
}

}  // namespace brushfire::detail
