#include <brushfire/algorithms/route_index/state.hpp>
#include <brushfire/engine/cpu/executor.hpp>
#include <brushfire/engine/detail/csr_checks.hpp>
#include <brushfire/engine/detail/settings.hpp>
#include <brushfire/engine/hierarchy/budget.hpp>
#include <brushfire/engine/hierarchy/order.hpp>

namespace brushfire {
namespace {

namespace hierarchy = detail::hierarchy;
using detail::Executor;
using detail::RouteState;
using detail::RouteTopology;

std::unique_ptr<Executor> executor_for(const RouteTopology& topology, std::optional<GpuStream> stream = {}) {
  return topology.graph.detail().make_executor(stream);
}

std::shared_ptr<RouteState> state_under(Executor& executor, const std::shared_ptr<RouteTopology>& topology,
                                        const Weights& weights) {
  return std::shared_ptr<RouteState>(
      new RouteState{topology, weights, hierarchy::customize(executor, topology->placed, weights)});
}

hierarchy::Hierarchy build_hierarchy(const Graph& graph, const EdgeList& edges,
                                     const RouteIndexOptions& options) {
  const hierarchy::Skeleton skeleton = hierarchy::skeleton_of(graph);
  std::span<const Vertex> order = options.order;
  std::vector<Vertex> dissected;
  if (order.empty() && graph.vertices() > 0) {
    order = dissected = hierarchy::dissect(skeleton, [&](std::size_t done, std::size_t total) {
      if (options.progress) options.progress(done, total);
      if (options.poll) options.poll();
    });
  }
  return hierarchy::contract(skeleton, order, edges, graph.directed());
}

std::shared_ptr<const RouteState> build(const PreparedGraph& prepared, const RouteIndexOptions& options) {
  prepared.detail().require_stored_arcs("a route index");
  const Graph& graph = prepared.graph();
  hierarchy::refuse_if_tangled(graph);
  const EdgeList edges = list_edges(graph);
  detail::cpu::HostExecutor host;
  hierarchy::check_weights(host, edges.weights);
  const std::shared_ptr<RouteTopology> topology(
      new RouteTopology{prepared, build_hierarchy(graph, edges, options)});

  const auto executor = executor_for(*topology);
  executor->poll = &options.poll;
  topology->placed = topology->on_host.on(*executor);
  const auto state = state_under(
      *executor, topology,
      detail::map_array(edges.weights, [&](const auto& array) { return executor->to_backend(array); }));
  if (prepared.detail().options.weights) state->graph.get([&] { return prepared; });
  return state;
}

const hierarchy::Metric& metric_on_host(const RouteState& state) {
  if (state.topology->graph.backend() == Backend::kCpu) return state.metric;
  return state.host_metric.get([&] { return state.metric.to_host(*executor_for(*state.topology)); });
}

void check_pair(const RouteState& state, Vertex source, Vertex target) {
  detail::check_vertices({&source, 1}, "source", state.topology->on_host.vertices());
  detail::check_vertices({&target, 1}, "target", state.topology->on_host.vertices());
}

hierarchy::Route unpack_route(const RouteState& state, Vertex source, Vertex target) {
  check_pair(state, source, target);
  RouteTopology& topology = *state.topology;
  const Graph& graph = topology.graph.graph();
  const Weights& weights = state.host_weights.get([&] {
    const auto executor = executor_for(topology);
    return detail::map_array(state.weights, [&](const auto& array) { return executor->to_host(array); });
  });
  hierarchy::Streets streets{detail::rows_of(graph, false), detail::column_of(weights)};
  streets.rows.edges = detail::column_of(topology.edge_ids.get([&] { return detail::number_edges(graph); }));
  const auto& lower_ends = topology.lower_ends.get([&] { return hierarchy::LowerEnds(topology.on_host); });
  return hierarchy::find_route(topology.on_host, metric_on_host(state), lower_ends, streets, source, target);
}

}  // namespace

RouteIndex::RouteIndex(const PreparedGraph& graph, const RouteIndexOptions& options)
    : state_(build(graph, options)) {}

RouteIndex RouteIndex::with_weights(const EdgeWeights& weights, std::optional<GpuStream> stream) const {
  const auto executor = executor_for(*state_->topology, stream);
  const auto own_copy = [&]<class Given>(const Given& given) -> Weights {
    if constexpr (std::is_same_v<Given, std::monostate>) {
      return {};
    } else {
      detail::check_edge_weight_count(given.size(), state_->topology->on_host.arc_of_edge.size());
      return executor->lasting_copy(Array<typename Given::element_type>(given));
    }
  };
  return RouteIndex(state_under(*executor, state_->topology, std::visit(own_copy, weights)));
}

std::optional<Distance> RouteIndex::distance(Vertex source, Vertex target) const {
  check_pair(*state_, source, target);
  return hierarchy::find_distance(state_->topology->on_host, metric_on_host(*state_), source, target);
}

std::vector<Vertex> RouteIndex::route(Vertex source, Vertex target) const {
  return unpack_route(*state_, source, target).vertices;
}

std::vector<Edge> RouteIndex::edges(Vertex source, Vertex target) const {
  return unpack_route(*state_, source, target).edges;
}

const PreparedGraph& RouteIndex::graph() const {
  const auto as_span = []<class Held>(const Held& held) -> EdgeWeights {
    if constexpr (std::is_same_v<Held, std::monostate>) {
      return {};
    } else {
      return held.span();
    }
  };
  return state_->graph.get(
      [&] { return state_->topology->graph.with_weights(std::visit(as_span, state_->weights)); });
}

Vertex RouteIndex::vertices() const { return state_->topology->on_host.vertices(); }
Array<const Vertex> RouteIndex::order() const { return state_->topology->on_host.order; }

std::uint64_t RouteIndex::bytes() const {
  const hierarchy::Hierarchy& shape = state_->topology->on_host;
  const std::uint64_t lower_ends = sizeof(Vertex) * (shape.heads.size() + shape.vertices());
  const std::uint64_t weights =
      shape.arc_of_edge.size() * detail::bytes_of(detail::column_of(state_->weights).type);
  return shape.bytes() + lower_ends + weights + state_->metric.bytes();
}

detail::RouteCall::RouteCall(const RouteIndex& index, bool hops)
    : executor_(executor_for(*index.detail().topology)),
      customized_{*executor_, index.detail().topology->on_host, index.detail().topology->placed,
                  index.detail().metric} {
  check_hops(index, hops);
}

void detail::check_hops(const RouteIndex& index, bool hops) {
  if (hops && !std::holds_alternative<std::monostate>(index.detail().weights))
    throw InputError("an index goes by its weights; to count hops, give it a weight of 1 for each edge");
}

}  // namespace brushfire
