#pragma once

#include <brushfire/frontier/array.hpp>
#include <brushfire/frontier/vertex.hpp>

#include <cstdint>
#include <variant>

namespace brushfire {

using Offsets = std::variant<Array<const std::uint32_t>, Array<const std::uint64_t>>;

/// `std::monostate` gives every arc the weight 1.
using Weights = std::variant<std::monostate, Array<const std::int32_t>, Array<const std::int64_t>,
                             Array<const float>, Array<const double>>;

enum class Symmetry {
  kDirected,
  kUndirected,  ///< A promise that every arc has a mirror of the same weight. It saves a transpose.
};

/// A read-only graph in compressed sparse rows, in host memory. Rows may be unsorted, and may hold
/// self-loops and parallel arcs. Copies share the arrays.
class Graph {
 public:
  /// The arcs of vertex v are offsets[v] to offsets[v + 1]. Throws InputError if the arrays are no CSR.
  Graph(Offsets offsets, Array<const Vertex> targets, Weights weights = {},
        Symmetry symmetry = Symmetry::kDirected);

  [[nodiscard]] Vertex vertices() const { return vertices_; }
  [[nodiscard]] std::uint64_t arcs() const { return targets_.size(); }
  [[nodiscard]] const Offsets& offsets() const { return offsets_; }
  [[nodiscard]] const Array<const Vertex>& targets() const { return targets_; }
  [[nodiscard]] const Weights& weights() const { return weights_; }
  [[nodiscard]] bool directed() const { return symmetry_ == Symmetry::kDirected; }

 private:
  Offsets offsets_;
  Array<const Vertex> targets_;
  Weights weights_;
  Symmetry symmetry_;
  Vertex vertices_ = 0;
};

/// The graph with every arc turned round.
Graph transpose(const Graph& graph);

}  // namespace brushfire
