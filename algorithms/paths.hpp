#pragma once

#include <brushfire/engine/statistics.hpp>
#include <brushfire/engine/traversal.hpp>
#include <brushfire/frontier/array.hpp>
#include <brushfire/frontier/vertex.hpp>

#include <cstdint>
#include <limits>
#include <variant>

namespace brushfire {

/// The distance of a vertex that no path reaches. For integers it is the lowest value, since every
/// value up to 2^63 - 1 is a possible distance.
template <class Distance>
inline constexpr Distance kUnreached = std::numeric_limits<Distance>::has_infinity
                                           ? std::numeric_limits<Distance>::infinity()
                                           : std::numeric_limits<Distance>::lowest();

/// A distance for each vertex: doubles under real weights, exact integers otherwise.
using Distances = std::variant<Array<std::int64_t>, Array<double>>;

/// What `bfs` or `sssp` found. The distances stay in the context's memory until they are asked for, so ask
/// before the context's next traversal.
class Paths {
 public:
  explicit Paths(Traversal traversal) : traversal_(std::move(traversal)) {}

  /// Copies the distances to the host.
  [[nodiscard]] Distances distances() const;
  /// Copies the parents to the host: a source is its own parent, and an unreached vertex has `kNoVertex`.
  /// Needs `Options::parents`.
  [[nodiscard]] Array<Vertex> parents() const { return traversal_.parents(); }
  [[nodiscard]] const Statistics& statistics() const { return traversal_.statistics(); }

 private:
  Traversal traversal_;
};

}  // namespace brushfire
