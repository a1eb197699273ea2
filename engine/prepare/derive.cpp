// What is made from a prepared graph at first need: its arcs with their edges, and graphs that share its
// memory.
#include <brushfire/engine/cpu/executor.hpp>
#include <brushfire/engine/detail/csr_checks.hpp>
#include <brushfire/engine/edges.hpp>
#include <brushfire/engine/prepare/indexer.hpp>
#include <brushfire/engine/prepare/passes.hpp>
#include <brushfire/frontier/error.hpp>

#include <utility>

namespace brushfire {
namespace detail {
namespace {

using PreparedPtr = std::shared_ptr<const Prepared>;

/// The first graph of the family, in host memory.
const Graph& given_on_host(const Prepared& graph) {
  if (const auto* given = std::get_if<Graph>(&graph.given)) return *given;
  return graph.topology->downloaded.get([&] {
    const DeviceGraph& given = std::get<DeviceGraph>(graph.given);
    const auto executor = graph.make_executor();
    const auto download = [&](const auto& array) { return executor->to_host(array); };
    return Graph(map_array(given.offsets, download), download(given.targets),
                 map_array(given.weights, download), given.symmetry);
  });
}

/// Whether the backend can read the given arrays.
bool reads_given(const Prepared& graph) {
  return graph.backend == Backend::kCpu || std::holds_alternative<DeviceGraph>(graph.given);
}

template <class View>
Held<View> counted(Held<View> held, std::atomic<std::uint64_t>& bytes) {
  bytes += held.bytes;
  return held;
}

const Rows& out_with_edges(const Prepared& graph, Executor& executor) {
  Topology& topology = *graph.topology;
  return topology.out_with_edges
      .get([&] {
        const std::uint64_t arcs = graph.profile.arcs;
        Indexer indexer(executor, graph.profile);
        Rows rows = topology.first.view.out;
        rows.weights = {};
        rows.edges = column_of(graph.edge_ids());
        if (topology.first.view.sorted) {
          rows.targets = given_rows(graph, false).targets;
          if (!reads_given(graph))
            rows.targets = static_cast<const Vertex*>(indexer.copy_of(rows.targets, arcs * sizeof(Vertex)));
        }
        if (rows.edges.data != nullptr && !executor.on_host())
          rows.edges.data = indexer.copy_of(rows.edges.data, arcs * rows.edges.bytes());
        return counted(indexer.finish(rows), topology.later_bytes);
      })
      .view;
}

const Rows& in_with_edges(const Prepared& graph, Executor& executor) {
  const Rows& out = out_with_edges(graph, executor);
  return graph.topology->in_with_edges
      .get([&] {
        Indexer indexer(executor, graph.profile);
        return counted(indexer.finish(indexer.transposed_with_edges(out)), graph.topology->later_bytes);
      })
      .view;
}

/// The view that a graph's plan asks for, under these weights of its edges.
Held<GraphView> index_by_edge(const Prepared& graph, Executor& executor, const Weights& by_edge,
                              bool keep_edges) {
  const IndexPlan& plan = graph.plan;
  Indexer indexer(executor, graph.profile);
  GraphView view = graph.topology->first.view;
  view.in = view.out =
      indexer.weighed(out_with_edges(graph, executor), column_of(by_edge), plan.sort, keep_edges);
  if (graph.directed) {
    view.in = plan.transpose
                  ? indexer.weighed(in_with_edges(graph, executor), column_of(by_edge), plan.sort, keep_edges)
                  : Rows{};
  }
  view.sorted = plan.sort;
  indexer.add_fixed_rows(view, plan.fixed_shift, keep_edges);
  Held<GraphView> held = indexer.finish(view);
  held.holdings.push_back(std::make_shared<Weights>(by_edge));  // rows may view them
  return held;
}

/// The first graph's weights, in the order of the edges and in the backend's memory.
Weights given_by_edge(const Prepared& graph, Executor& executor) {
  const EdgeColumn edges = out_with_edges(graph, executor).edges;
  const auto* on_host = std::get_if<Graph>(&graph.given);
  const Weights& given = on_host != nullptr ? on_host->weights() : std::get<DeviceGraph>(graph.given).weights;
  return map_array(given, [&]<class T>(Array<const T> by_arc) -> Array<const T> {
    if (on_host != nullptr) by_arc = executor.to_backend(by_arc);
    if (edges.data == nullptr) return by_arc;
    const Array<T> by_edge = executor.allocate<T>(graph.edge_ids().count);
    scatter_by_edge(executor, edges, by_arc.size(), sizeof(T), by_arc.data(), by_edge.data());
    executor.wait();
    return by_edge;
  });
}

/// Fixed-width rows would be a copy of the arcs, so a reversed view does without.
GraphView turned_round(const GraphView& view, const GraphView& pull) {
  return {view.vertices, view.in, kNoVertex, view.out, view.sorted, pull.enterable, pull.likeliest};
}

std::shared_ptr<Prepared> copy_to_change(const Prepared& graph) {
  auto copy = std::make_shared<Prepared>(graph);
  copy->extras = std::make_shared<Extras>();
  copy->upload_ms = copy->prepare_ms = 0;
  return copy;
}

/// The graph itself if its view has the arcs coming in.
PreparedPtr with_transpose(const PreparedPtr& graph) {
  if (graph->view.in.present()) return graph;
  return graph->extras->with_transpose.get([&] {
    const auto executor = graph->make_executor();
    Indexer indexer(*executor, graph->profile);
    const Held<Rows> in = counted(indexer.finish(indexer.transposed(graph->view.out)), graph->extras->bytes);
    const auto both = copy_to_change(*graph);
    both->view.in = in.view;
    both->plan.transpose = true;
    both->holdings.insert(both->holdings.end(), in.holdings.begin(), in.holdings.end());
    both->device_bytes += executor->on_host() ? 0 : in.bytes;
    return both;
  });
}

const ReverseIndexes& reverse_indexes(const Prepared& forward) {
  return forward.topology->reverse.get([&] {
    const auto executor = forward.make_executor();
    GraphView view = turned_round(forward.view, {});
    ReverseIndexes indexes{};
    // On the CPU these are the transpose's own offsets, which may not live as long as the topology.
    indexes.offsets =
        map_array(offsets_in(view.out, view.vertices), [&]<class Offset>(const Array<const Offset>& offsets) {
          const Array<Offset> copy(offsets.size());
          executor->copy(copy.data(), offsets.data(), offsets.span().size_bytes());
          return copy;
        });
    measure_degrees(indexes.offsets, forward.profile.arcs, indexes.degrees);
    Indexer indexer(*executor, forward.profile);
    if (forward.options.indexes) indexer.add_pull_indexes(view, forward.plan.likeliest);
    indexes.pull = counted(indexer.finish(view), forward.topology->later_bytes);
    return indexes;
  });
}

PreparedPtr reverse(const PreparedPtr& graph) {
  if (!graph->directed) return graph;
  if (graph->forward) return graph->forward;
  const PreparedPtr forward = with_transpose(graph);
  const ReverseIndexes& indexes = reverse_indexes(*forward);
  const auto turned = copy_to_change(*forward);
  turned->forward = forward;
  turned->view = turned_round(forward->view, indexes.pull.view);
  turned->offsets = indexes.offsets;
  static_cast<DegreeProfile&>(turned->profile) = indexes.degrees;
  return turned;
}

PreparedPtr with_weights(const PreparedPtr& graph, const EdgeWeights& weights,
                         std::optional<GpuStream> stream) {
  if (graph->forward) return reverse(with_weights(graph->forward, weights, stream));
  const Stopwatch stopwatch;
  const auto executor = graph->make_executor(stream);
  const auto own_copy = [&]<class Given>(const Given& given) -> Weights {
    if constexpr (std::is_same_v<Given, std::monostate>) {
      return {};
    } else {
      check_edge_weight_count(given.size(), graph->edge_ids().count);
      const auto copy = executor->allocate<typename Given::value_type>(given.size());
      executor->send(copy.data(), given.data(), given.size_bytes());
      return Array<typename Given::element_type>(copy);
    }
  };
  const auto weighed = copy_to_change(*graph);
  const Weights& by_edge = weighed->edge_weights.emplace(std::visit(own_copy, weights));
  weighed->options.weights = true;
  weighed->weight_type = static_cast<WeightType>(weights.index());
  measure_weights(survey_weights(*executor, by_edge), weighed->profile);
  weighed->plan.sort = plan_indexes(*weighed).sort;
  Held<GraphView> held = index_by_edge(*weighed, *executor, by_edge, false);
  weighed->view = held.view;
  weighed->holdings = std::move(held.holdings);
  const std::uint64_t own_bytes = held.bytes + graph->edge_ids().count * bytes_of(weighed->weight_type);
  weighed->device_bytes = executor->on_host() ? 0 : graph->topology->first.bytes + own_bytes;
  weighed->prepare_ms = stopwatch.milliseconds();
  return weighed;
}

/// Null if the graph is simple as it is.
PreparedPtr make_simple(const PreparedPtr& graph) {
  const auto executor = graph->make_executor();
  const Vertex vertices = graph->view.vertices;
  const std::uint64_t arcs = graph->profile.arcs;
  RowOrder order{false, true};
  if (!graph->directed) {
    // Sorting by weight has hidden the order that shows parallel arcs.
    cpu::HostExecutor host;
    order = graph->view.sorted ? survey_rows(reads_given(*graph) ? *executor : host,
                                             given_rows(*graph, false), vertices, arcs)
                               : survey_rows(*executor, graph->view.out, vertices, arcs);
    if (order.ascending && !order.loops) return nullptr;
  }
  const Rows in = graph->directed ? with_transpose(graph)->view.in : Rows{};
  const DeviceGraph merged =
      merge_rows(*executor, graph->view.out, in, vertices, arcs, order.ascending && !graph->view.sorted);
  if (!graph->directed && merged.targets.size() == arcs) return nullptr;
  const PrepareOptions options{.backend = graph->backend, .indexes = graph->options.indexes};
  const PreparedGraph simple =
      executor->on_host() ? PreparedGraph(Graph(merged.offsets, merged.targets, {}, merged.symmetry), options)
                          : PreparedGraph(merged, options);
  graph->topology->later_bytes +=
      simple.detail().device_bytes + merged.targets.span().size_bytes() + 8 * std::uint64_t{vertices};
  return {std::make_shared<PreparedGraph>(simple), &simple.detail()};
}

}  // namespace

const EdgeIds& Prepared::edge_ids() const {
  require_stored_arcs("numbering the edges");
  return topology->edge_ids.get([&] {
    const bool as_placed = directed && std::holds_alternative<DeviceGraph>(given);
    return as_placed ? EdgeIds{profile.arcs} : number_edges(given_on_host(*this));
  });
}

const Graph& Prepared::host_graph() const {
  require_stored_arcs("listing, saving or indexing the edges");
  if (!forward && !edge_weights) return given_on_host(*this);
  return extras->host_graph.get([&]() -> Graph {
    if (forward) return transpose_with_edges(forward->host_graph());
    const Graph& first = given_on_host(*this);
    const Weights weights = map_array(*edge_weights, [&]<class T>(const Array<const T>& by_edge) {
      const Array<T> by_arc(first.arcs());
      cpu::HostExecutor host;
      gather_by_edge(host, column_of(edge_ids()), first.arcs(), sizeof(T),
                     make_executor()->to_host(by_edge).data(), by_arc.data());
      return by_arc;
    });
    return {Graph(first.offsets(), first.targets(), weights,
                  directed ? Symmetry::kDirected : Symmetry::kUndirected),
            edge_ids()};
  });
}

std::vector<Edge> Prepared::edges_along(std::span<const Vertex> way) const {
  require_stored_arcs("listing the edges of a route");
  // A reversed view's arcs are found in the graph that it turns round, which saves making its own rows.
  const Prepared& graph = forward ? *forward : *this;
  const Rows rows = rows_of(graph.host_graph());
  const EdgeColumn edges = column_of(graph.edge_ids());
  const auto rank = [&](std::uint64_t arc) {
    const bool exact = rows.weights.type == WeightType::kInt64;
    return std::tuple(exact ? rows.weights.at<std::int64_t>(arc) : 0, rows.weights.at<double>(arc),
                      edges.at(arc));
  };
  std::vector<Edge> found;
  for (std::size_t i = 1; i < way.size(); ++i) {
    const auto [from, to] = forward ? std::pair(way[i], way[i - 1]) : std::pair(way[i - 1], way[i]);
    const Row row = rows.row(from);
    std::optional<std::uint64_t> best;
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc) {
      if (rows.target(arc) == to && (!best || rank(arc) < rank(*best))) best = arc;
    }
    if (!best)
      throw InputError("no arc leads from " + std::to_string(way[i - 1]) + " to " + std::to_string(way[i]));
    found.push_back(edges.at(*best));
  }
  return found;
}

std::shared_ptr<const Prepared> Prepared::outline() const {
  const auto outline = copy_to_change(*this);
  outline->view = {};
  outline->holdings = {};
  outline->offsets = {};
  outline->topology = std::make_shared<Topology>();
  if (forward) outline->forward = forward->outline();
  return outline;
}

GraphView Prepared::view_with_edges() const {
  require_stored_arcs("a pass over edges");
  if (forward) return turned_round(forward->view_with_edges(), view);
  return extras->view_with_edges
      .get([&] {
        const auto executor = make_executor();
        return counted(index_by_edge(*this, *executor,
                                     edge_weights ? *edge_weights : given_by_edge(*this, *executor), true),
                       extras->bytes);
      })
      .view;
}

}  // namespace detail

PreparedGraph PreparedGraph::reverse() const { return PreparedGraph(detail::reverse(prepared_)); }

PreparedGraph PreparedGraph::with_weights(const EdgeWeights& weights, std::optional<GpuStream> stream) const {
  prepared_->require_stored_arcs("giving the edges new weights");
  return PreparedGraph(detail::with_weights(prepared_, weights, stream));
}

PreparedGraph PreparedGraph::simple() const {
  prepared_->require_stored_arcs("making the simple graph");
  const auto& forward = prepared_->forward ? prepared_->forward : prepared_;
  const auto& simple = forward->topology->simple.get([&] { return detail::make_simple(forward); });
  return PreparedGraph(simple ? simple : forward);
}

}  // namespace brushfire
