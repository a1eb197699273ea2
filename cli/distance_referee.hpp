#pragma once

#include "search.hpp"

#include <brushfire/algorithms/distances.hpp>
#include <brushfire/algorithms/validator/reference.hpp>

#include <optional>
#include <span>
#include <string>

namespace brushfire::cli {

/// Compares answers with Boost.Graph's, which takes a serial search for each source. Lengths are
/// `std::int64_t` or `double`.
class DistanceReferee {
 public:
  /// Distances may be off by the share `rounding`.
  DistanceReferee(const LoadedGraph& loaded, const Radius& radius, double rounding)
      : graph_(loaded.graph),
        ids_(loaded.ids),
        arcs_(loaded.graph, loaded.graph.weights()),
        radius_(radius),
        rounding_(rounding) {}

  template <class Length>
  [[nodiscard]] std::optional<std::string> find_fault_in(std::span<const VertexPair> pairs,
                                                         std::span<const Length> distances) const;

  /// Whether a sparse row has the right columns: all that are reached, or the `nearest` if that is not 0.
  [[nodiscard]] std::optional<std::string> find_gap_in(Vertex source, TableTargets targets,
                                                       std::size_t nearest,
                                                       std::span<const std::uint64_t> columns) const;

  /// Whether a route leads from a source to its target over real arcs, and is as long as it says.
  [[nodiscard]] std::optional<std::string> find_fault_along(const Route& route,
                                                            std::span<const Vertex> sources) const;

 private:
  [[nodiscard]] bool agree(long double found, long double right) const;
  /// Whether rounding may put a distance on either side of the radius.
  [[nodiscard]] bool is_borderline(long double distance) const;
  /// Whether two lists of columns differ only by such distances, and by the order of near ties.
  [[nodiscard]] bool differ_by_rounding(Vertex source, TableTargets targets,
                                        std::span<const std::uint64_t> found,
                                        std::span<const std::uint64_t> right) const;
  template <class Length>
  [[nodiscard]] std::optional<std::string> check(std::span<const VertexPair> pairs,
                                                 std::span<const Length> distances,
                                                 std::span<const std::size_t> rows) const;
  template <class Exact>
  [[nodiscard]] std::vector<std::uint64_t> columns_of(Vertex source, TableTargets targets,
                                                      std::size_t nearest) const;

  const Graph& graph_;
  const VertexIds& ids_;
  detail::Arcs arcs_;
  Radius radius_;
  double rounding_;
};

}  // namespace brushfire::cli
