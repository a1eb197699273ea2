// From a caller's graph to a prepared one.
#include <brushfire/engine/cpu/executor.hpp>
#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/engine/prepare/indexer.hpp>
#include <brushfire/engine/prepare/passes.hpp>
#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/threads.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace brushfire {
namespace detail {
namespace {

/// The GPU memory of the graph with its indexes, and of one context or the sorting, whichever is more.
std::uint64_t device_bytes_needed(const Prepared& prepared) {
  const Profile& graph = prepared.profile;
  const IndexPlan& plan = prepared.plan;
  const Rows given = given_rows(prepared, prepared.options.weights);
  const std::uint64_t arc_bytes = sizeof(Vertex) + bytes_of(given.weights.type);
  const std::uint64_t rows = (graph.vertices + 2) * given.offset_bytes() + graph.arcs * arc_bytes;
  const std::uint64_t fixed = plan.fixed_shift != 0 ? (graph.vertices << plan.fixed_shift) * arc_bytes : 0;
  const std::uint64_t sorting = plan.sort ? std::max(graph.arcs / 8, graph.max_degree) * arc_bytes : 0;
  const int copies =
      (std::holds_alternative<Graph>(prepared.given) || plan.sort ? 1 : 0) + (plan.transpose ? 1 : 0);
  return rows * copies + fixed + 5 * graph.vertices + std::max(sorting, gpu::workspace_bytes(graph));
}

Rows upload(Indexer& indexer, Rows rows, const Profile& graph) {
  rows.offsets = indexer.copy_of(rows.offsets, (graph.vertices + 1) * rows.offset_bytes());
  rows.targets = static_cast<const Vertex*>(indexer.copy_of(rows.targets, graph.arcs * sizeof(Vertex)));
  if (const std::size_t bytes = bytes_of(rows.weights.type); bytes != 0)
    rows.weights.data = indexer.copy_of(rows.weights.data, graph.arcs * bytes);
  return rows;
}

std::shared_ptr<const Prepared> prepare(Graph graph, const PrepareOptions& options) {
  auto prepared = std::make_shared<Prepared>(measure_for(std::move(graph), options));
  choose_backend(options.backend, prepared->profile.arcs, [&](Backend backend, std::string reason) {
    prepared->backend_reason = std::move(reason);
    place(*prepared, backend);
  });
  return prepared;
}

/// It downloads only the offsets and a sample of the weights.
std::shared_ptr<const Prepared> prepare(DeviceGraph given, const PrepareOptions& options) {
  if (options.backend == Backend::kCpu)
    throw InputError("a graph in GPU memory cannot run on the CPU backend");
  const Stopwatch stopwatch;
  const auto prepared = std::make_shared<Prepared>();
  const DeviceGraph& graph = prepared->given.emplace<DeviceGraph>(std::move(given));
  prepared->options = options;
  prepared->directed = graph.symmetry == Symmetry::kDirected;
  prepared->weight_type = static_cast<WeightType>(graph.weights.index());
  const std::uint64_t arcs = graph.targets.size();
  prepared->device_number = gpu::locate(given_rows(*prepared, true), arcs);
  check_weight_count(graph.weights, arcs);

  const auto executor = gpu::make_executor(prepared->device_number, options.stream);
  prepared->offsets = map_array(graph.offsets, [&](const auto& array) { return executor->to_host(array); });
  const Vertex vertices = count_rows(prepared->offsets, arcs);
  if (const auto arc = find_stray_arc(*executor, graph.targets, vertices))
    refuse_stray_arc(*arc, executor->read(graph.targets.data() + *arc), vertices);
  measure_degrees(prepared->offsets, arcs, prepared->profile);
  measure_weights(survey_weights(*executor, options.weights ? graph.weights : Weights()), prepared->profile);
  prepared->plan = plan_indexes(*prepared);
  prepared->prepare_ms = stopwatch.milliseconds();
  place(*prepared, Backend::kGpu);
  return prepared;
}

}  // namespace

void choose_backend(Backend asked, std::uint64_t arcs,
                    const std::function<void(Backend, std::string)>& place) {
  if (asked != Backend::kAuto) return place(asked, {});
  std::string reason = "below " + std::to_string(kAutoGpuArcs) + " arcs, starting a GPU takes longer";
  try {
    if (arcs >= kAutoGpuArcs) return place(Backend::kGpu, {});
  } catch (const ResourceError& error) {
    reason = error.what();
  }
  place(Backend::kCpu, reason);
}

Rows given_rows(const Prepared& prepared, bool with_weights) {
  if (const auto* graph = std::get_if<Graph>(&prepared.given)) return rows_of(*graph, with_weights);
  const DeviceGraph& graph = std::get<DeviceGraph>(prepared.given);
  return rows_of(graph.offsets, graph.targets, with_weights ? graph.weights : Weights());
}

IndexPlan plan_indexes(const Prepared& prepared) {
  const Profile& profile = prepared.profile;
  if (!prepared.options.indexes) return {};
  const bool weighted = prepared.options.weights && prepared.weight_type != WeightType::kUnit;
  IndexPlan plan;
  plan.transpose = prepared.directed;
  plan.sort = weighted && profile.min_weight >= 0 && !profile.flat;
  plan.likeliest = prepared.options.hops || !weighted ? kLikeliestTried : 0;
  if (profile.mean_degree <= kFlatMeanDegree) plan.fixed_shift = profile.arcs > 4 * profile.vertices ? 3 : 2;
  if (!prepared.options.once) return plan;
  plan.sort = false;
  if (prepared.backend == Backend::kGpu) return plan;
  // On the CPU a pass over the arcs takes about as long as a search. A pull can start from any neighbour.
  return {.likeliest = plan.likeliest > 0 && !prepared.directed && !profile.flat ? 1U : 0U};
}

Prepared measure_for(Graph graph, const PrepareOptions& options) {
  const Stopwatch stopwatch;
  Prepared measured;
  measured.options = options;
  measured.offsets = graph.offsets();
  measured.directed = graph.directed();
  measured.weight_type = static_cast<WeightType>(graph.weights().index());
  measure_degrees(graph.offsets(), graph.arcs(), measured.profile);
  cpu::HostExecutor host;
  measure_weights(survey_weights(host, options.weights ? graph.weights() : Weights()), measured.profile);
  measured.given = std::move(graph);
  measured.plan = plan_indexes(measured);
  measured.prepare_ms = stopwatch.milliseconds();
  return measured;
}

void place(Prepared& prepared, Backend backend) {
  const Stopwatch stopwatch;
  const bool on_gpu = backend == Backend::kGpu;
  const bool uploads = on_gpu && std::holds_alternative<Graph>(prepared.given);
  prepared.backend = backend;
  if (prepared.options.once) prepared.plan = plan_indexes(prepared);
  if (uploads) prepared.device_number = gpu::current_card();
  if (on_gpu) gpu::require_room(prepared.device_number, device_bytes_needed(prepared));
  prepared.name_device();

  const auto executor = prepared.make_executor(prepared.options.stream);
  Indexer indexer(*executor, prepared.profile);
  GraphView view{static_cast<Vertex>(prepared.profile.vertices),
                 given_rows(prepared, prepared.options.weights)};
  if (uploads) view.out = upload(indexer, view.out, prepared.profile);
  executor->wait();
  const double upload_ms = on_gpu ? stopwatch.milliseconds() : 0;

  const IndexPlan& plan = prepared.plan;
  if (plan.transpose) view.in = indexer.transposed(view.out);
  if (plan.sort) view.out = indexer.sorted(view.out, uploads);
  if (plan.sort && plan.transpose) view.in = indexer.sorted(view.in, true);
  if (!prepared.directed) view.in = view.out;
  view.sorted = plan.sort;
  if (prepared.options.indexes && view.in.present()) indexer.add_pull_indexes(view, plan.likeliest);
  indexer.add_fixed_rows(view, plan.fixed_shift, false);

  Held<GraphView> first = indexer.finish(view);
  prepared.view = view;
  prepared.device_bytes = on_gpu ? first.bytes : 0;
  prepared.topology = std::make_shared<Topology>();
  prepared.topology->first = std::move(first);
  prepared.extras = std::make_shared<Extras>();
  prepared.upload_ms = upload_ms;
  prepared.prepare_ms += stopwatch.milliseconds() - upload_ms;
}

std::unique_ptr<Executor> Prepared::make_executor(std::optional<GpuStream> stream) const {
  if (backend == Backend::kGpu) return gpu::make_executor(device_number, stream);
  return std::make_unique<cpu::HostExecutor>();
}

void Prepared::name_device() {
  device = backend == Backend::kGpu ? gpu::name_of_card(device_number)
                                    : "CPU, " + std::to_string(threads()) + " threads";
}

void Prepared::require_stored_arcs(const char* what) const {
  if (!raster) return;
  throw InputError(std::string("a raster stores no arcs, and they are needed for ") + what +
                   "; searches, routes and tables of distances work without");
}

void start_gpu() noexcept try {
  gpu::start();
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): preparation meets the same fault, and
                                   // reports it
}

}  // namespace detail

bool gpu_available() { return detail::gpu::unavailable_reason().empty(); }

PreparedGraph::PreparedGraph(Graph graph, const PrepareOptions& options)
    : prepared_(detail::prepare(std::move(graph), options)) {}

PreparedGraph::PreparedGraph(DeviceGraph graph, const PrepareOptions& options)
    : prepared_(detail::prepare(std::move(graph), options)) {}

}  // namespace brushfire
