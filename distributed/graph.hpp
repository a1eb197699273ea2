#pragma once

#include <brushfire/engine/graph.hpp>

#include <mpi.h>

#include <cstdint>
#include <memory>

// Graphs that are spread over the ranks of an MPI communicator. docs/distributed.md is the guide.
//
// Unless it says otherwise, each constructor and call in this namespace is collective: every rank makes it,
// in the same order and with the same options. If it fails on one rank, it throws the same error on all.
namespace brushfire {

namespace detail::mpi {
struct Part;
}

namespace distributed {

/// A vertex of the whole graph, counted from 0.
using GlobalVertex = std::uint64_t;

/// The parent of a vertex that was not reached.
inline constexpr GlobalVertex kNoGlobalVertex = ~GlobalVertex{0};

/// Consecutive rows of a graph. The ranks' shares follow one another from vertex 0, and any may be empty. To
/// split a hub's row, let a share start with the row on which the one before it ends.
struct Share {
  GlobalVertex first = 0;
  Offsets offsets;  ///< One more than the rows, from 0.
  Array<const GlobalVertex> targets;
  Weights weights{};  ///< On every rank integers, or on every rank reals, or none.
  Symmetry symmetry = Symmetry::kDirected;
};

/// One rank's part of a graph. It is read-only, and copies share it. The accessors are not collective.
class Graph {
 public:
  /// Copies the offsets and targets, and shares the weights. Throws InputError if the shares form no graph.
  Graph(MPI_Comm communicator, const Share& share);
  explicit Graph(std::shared_ptr<const brushfire::detail::mpi::Part> part) : part_(std::move(part)) {}

  /// Of the whole graph.
  [[nodiscard]] std::uint64_t vertices() const;
  [[nodiscard]] std::uint64_t arcs() const;
  [[nodiscard]] bool directed() const;

  /// This rank's results are for `owned()` vertices from `first()` on. A split row's is with its first piece.
  [[nodiscard]] GlobalVertex first() const;
  [[nodiscard]] std::uint64_t owned() const;
  [[nodiscard]] std::uint64_t own_arcs() const;

  [[nodiscard]] const brushfire::detail::mpi::Part& detail() const { return *part_; }

 private:
  std::shared_ptr<const brushfire::detail::mpi::Part> part_;
};

}  // namespace distributed
}  // namespace brushfire
