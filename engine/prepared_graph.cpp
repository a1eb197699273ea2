#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/engine/prepared_graph.hpp>
#include <brushfire/frontier/error.hpp>

#include <mutex>
#include <utility>

namespace brushfire {
namespace detail {
namespace {

Rows rows_of(const Offsets& offsets, const Array<const Vertex>& targets, const Weights& weights) {
  Rows rows = detail::rows_of(offsets);
  rows.targets = targets.data();
  rows.weights.type = static_cast<WeightType>(weights.index());
  std::visit(
      [&](const auto& array) {
        if constexpr (!std::is_same_v<decltype(array), const std::monostate&>)
          rows.weights.data = array.data();
      },
      weights);
  return rows;
}

std::shared_ptr<const Prepared> prepare(Graph graph, const PrepareOptions& options) {
  Prepared measured = measure_for(std::move(graph), options);
  if (options.backend == Backend::kAuto && measured.profile.arcs < kAutoGpuArcs) {
    measured.backend_reason = "below " + std::to_string(kAutoGpuArcs) + " arcs, starting a GPU takes longer";
  } else if (options.backend != Backend::kCpu) {
    try {
      auto on_gpu = std::make_shared<Prepared>(measured);
      gpu::prepare(*on_gpu);
      return on_gpu;
    } catch (const ResourceError& error) {
      if (options.backend == Backend::kGpu) throw;
      measured.backend_reason = error.what();
    }
  }
  cpu::prepare(measured);
  return std::make_shared<Prepared>(std::move(measured));
}

std::shared_ptr<const Prepared> prepare(DeviceGraph graph, const PrepareOptions& options) {
  if (options.backend == Backend::kCpu)
    throw InputError("a graph in GPU memory cannot run on the CPU backend");
  const Stopwatch stopwatch;
  const auto prepared = std::make_shared<Prepared>();
  prepared->options = options;
  prepared->directed = graph.symmetry == Symmetry::kDirected;
  prepared->weight_type = static_cast<WeightType>(graph.weights.index());
  prepared->given = std::move(graph);
  gpu::survey(*prepared);
  prepared->plan = plan_indexes(*prepared);
  prepared->prepare_ms = stopwatch.milliseconds();
  gpu::prepare(*prepared);
  return prepared;
}

}  // namespace

Rows rows_of(const Offsets& offsets) {
  Rows rows;
  rows.offsets = std::visit([](const auto& array) -> const void* { return array.data(); }, offsets);
  rows.wide = std::holds_alternative<Array<const std::uint64_t>>(offsets);
  return rows;
}

Rows rows_of(const Graph& graph, bool with_weights) {
  return rows_of(graph.offsets(), graph.targets(), with_weights ? graph.weights() : Weights());
}

Rows rows_of(const DeviceGraph& graph, bool with_weights) {
  return rows_of(graph.offsets, graph.targets, with_weights ? graph.weights : Weights());
}

IndexPlan plan_indexes(const Prepared& prepared) {
  const Profile& profile = prepared.profile;
  if (!prepared.options.indexes) return {};
  const bool weighted = prepared.options.weights && prepared.weight_type != WeightType::kUnit;
  IndexPlan plan;
  plan.transpose = prepared.directed;
  plan.sort = weighted && profile.min_weight >= 0 && !profile.flat;
  plan.likeliest = prepared.options.hops || !weighted;
  if (profile.mean_degree <= kFlatMeanDegree) plan.fixed_shift = profile.arcs > 4 * profile.vertices ? 3 : 2;
  return plan;
}

Prepared measure_for(Graph graph, const PrepareOptions& options) {
  const Stopwatch stopwatch;
  Prepared measured;
  measured.options = options;
  measured.offsets = graph.offsets();
  measured.directed = graph.directed();
  measured.weight_type = static_cast<WeightType>(graph.weights().index());
  measured.profile = measure(graph, options.weights);
  measured.given = std::move(graph);
  measured.plan = plan_indexes(measured);
  measured.prepare_ms = stopwatch.milliseconds();
  return measured;
}

const Graph& Prepared::host_graph() const {
  if (const auto* graph = std::get_if<Graph>(&given)) return *graph;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (!downloaded) downloaded = gpu::download_graph(*this);
  return *downloaded;
}

}  // namespace detail

bool gpu_available() { return detail::gpu::unavailable_reason().empty(); }

PreparedGraph::PreparedGraph(Graph graph, const PrepareOptions& options)
    : prepared_(detail::prepare(std::move(graph), options)) {}

PreparedGraph::PreparedGraph(DeviceGraph graph, const PrepareOptions& options)
    : prepared_(detail::prepare(std::move(graph), options)) {}

const Graph& PreparedGraph::graph() const { return prepared_->host_graph(); }
Vertex PreparedGraph::vertices() const { return prepared_->view.vertices; }
std::uint64_t PreparedGraph::arcs() const { return prepared_->profile.arcs; }
bool PreparedGraph::directed() const { return prepared_->directed; }
WeightType PreparedGraph::weight_type() const { return prepared_->weight_type; }
Backend PreparedGraph::backend() const { return prepared_->backend; }
const std::string& PreparedGraph::device() const { return prepared_->device; }
const std::string& PreparedGraph::backend_reason() const { return prepared_->backend_reason; }
double PreparedGraph::min_weight() const { return prepared_->profile.min_weight; }
double PreparedGraph::max_weight() const { return prepared_->profile.max_weight; }
double PreparedGraph::upload_ms() const { return prepared_->upload_ms; }
double PreparedGraph::prepare_ms() const { return prepared_->prepare_ms; }

}  // namespace brushfire
