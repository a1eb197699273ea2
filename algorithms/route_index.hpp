#pragma once

#include <brushfire/algorithms/analysis_options.hpp>
#include <brushfire/algorithms/distances.hpp>
#include <brushfire/engine/prepared_graph.hpp>
#include <brushfire/frontier/error.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

// Shortest paths on a road map without a search; docs/route-index.md is the guide.
//
//     const RouteIndex index(PreparedGraph{roads});
//     const std::vector<Vertex> way = index.with_weights(rush_hour).route(home, work);
namespace brushfire {

namespace detail {
struct RouteState;
}

/// The callbacks run on the calling thread, and abandon the build if they throw.
struct RouteIndexOptions {
  /// That of an earlier index of this topology, which saves most of the build. Any other permutation of the
  /// vertices gives the same answers, though more slowly, or is refused.
  std::span<const Vertex> order{};
  std::function<void(std::size_t done, std::size_t total)> progress{};
  Poll poll{};
};

/// A customizable contraction hierarchy, on its graph's backend. It is immutable: copies and threads share
/// it. Integer distances are exact, and real ones may differ from a search's by rounding.
class RouteIndex {
 public:
  /// Throws InputError if a weight is negative or NaN, or if the graph has no small separators; and
  /// ResourceError if it needs METIS, which is missing.
  explicit RouteIndex(const PreparedGraph& graph, const RouteIndexOptions& options = {});

  /// The index under other weights, which are as for `PreparedGraph::with_weights`. It shares the rest.
  [[nodiscard]] RouteIndex with_weights(const EdgeWeights& weights,
                                        std::optional<GpuStream> stream = {}) const;

  // These run on the calling thread. On the GPU backend the first copies the index to the host.

  /// Nothing if there is no path.
  [[nodiscard]] std::optional<Distance> distance(Vertex source, Vertex target) const;
  /// The vertices of a shortest path; none if there is none.
  [[nodiscard]] std::vector<Vertex> route(Vertex source, Vertex target) const;
  /// The edges of that route: of parallel ones the lightest, and then the first.
  [[nodiscard]] std::vector<Edge> edges(Vertex source, Vertex target) const;

  /// The graph under the index's weights. After `with_weights` the first call makes it.
  [[nodiscard]] const PreparedGraph& graph() const;
  [[nodiscard]] Vertex vertices() const;
  /// The vertices from the least important to the most. With the graph, it is all that needs storing.
  [[nodiscard]] Array<const Vertex> order() const;
  /// The memory that it takes beside the graph, with what the first route adds.
  [[nodiscard]] std::uint64_t bytes() const;

  [[nodiscard]] const detail::RouteState& detail() const { return *state_; }

 private:
  explicit RouteIndex(std::shared_ptr<const detail::RouteState> state) : state_(std::move(state)) {}

  std::shared_ptr<const brushfire::detail::RouteState> state_;
};

// The calls of distances.hpp and accessibility.hpp, with an index in place of the context. It goes by its
// weights, so `hops` is refused unless they are all 1. Progress counts sources or pairs.

void distance_table(const RouteIndex& index, std::span<const Vertex> sources, TableTargets targets,
                    const RowCallback& take, const DistanceOptions& options = {});
void distance_table(const RouteIndex& index, std::span<const Vertex> sources, TableTargets targets,
                    std::span<double> table, const DistanceOptions& options = {});
void distance_table(const RouteIndex& index, std::span<const Vertex> sources, TableTargets targets,
                    std::span<std::int64_t> table, const DistanceOptions& options = {});
Distances pair_distances(const RouteIndex& index, std::span<const VertexPair> pairs,
                         const DistanceOptions& options = {});

// Where searches would stop so soon that they cost less than sweeps, these three search the graph.

void within(const RouteIndex& index, std::span<const Vertex> sources, TableTargets targets,
            const SparseRowCallback& take, const DistanceOptions& options = {});
void nearest(const RouteIndex& index, std::span<const Vertex> sources, TableTargets targets,
             std::size_t count, const SparseRowCallback& take, const DistanceOptions& options = {});
Array<double> accessibility(const RouteIndex& index, std::span<const double> amounts, Distance max_distance,
                            double decay = 0, const AnalysisOptions& options = {});

}  // namespace brushfire
