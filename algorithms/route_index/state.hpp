#pragma once

#include <brushfire/algorithms/route_index.hpp>
#include <brushfire/engine/hierarchy/queries.hpp>
#include <brushfire/engine/hierarchy/routes.hpp>
#include <brushfire/engine/prepare/prepared.hpp>

#include <memory>

namespace brushfire::detail {

/// What an index shares with those that `with_weights` makes from it.
struct RouteTopology {
  PreparedGraph graph;  ///< Under the first weights.
  hierarchy::Hierarchy on_host;
  hierarchy::Hierarchy placed{};
  Lazy<hierarchy::LowerEnds> lower_ends{};
  Lazy<EdgeIds> edge_ids{};
};

struct RouteState {
  std::shared_ptr<RouteTopology> topology;
  Weights weights;  ///< Of each edge. They and the metric lie in the backend's memory.
  hierarchy::Metric metric;
  mutable Lazy<PreparedGraph> graph{};
  mutable Lazy<hierarchy::Metric> host_metric{};
  mutable Lazy<Weights> host_weights{};
};

/// Throws InputError if `hops` is asked of an index with weights.
void check_hops(const RouteIndex& index, bool hops);

/// One call's own queue of work on an index.
class RouteCall {
 public:
  RouteCall(const RouteIndex& index, bool hops);

  [[nodiscard]] const hierarchy::Customized& customized() const { return customized_; }

 private:
  std::unique_ptr<Executor> executor_;
  hierarchy::Customized customized_;
};

/// Whether searches of the graph cost less than sweeps to so many targets, since they stop at the limit in
/// `options`, or at the `nearest` targets unless that is 0.
bool plain_searches_pay(const RouteIndex& index, std::size_t sources, std::size_t targets,
                        std::size_t nearest, const DistanceOptions& options);

}  // namespace brushfire::detail
