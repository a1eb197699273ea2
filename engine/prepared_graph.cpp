#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/engine/prepared_graph.hpp>
#include <brushfire/frontier/error.hpp>

#include <utility>

namespace brushfire {
namespace detail {

Rows rows_of(const Graph& graph, bool with_weights) {
  Rows rows;
  rows.offsets =
      std::visit([](const auto& offsets) -> const void* { return offsets.data(); }, graph.offsets());
  rows.wide = std::holds_alternative<Array<const std::uint64_t>>(graph.offsets());
  rows.targets = graph.targets().data();
  if (!with_weights) return rows;
  rows.weights.type = static_cast<WeightType>(graph.weights().index());
  std::visit(
      [&](const auto& weights) {
        if constexpr (!std::is_same_v<decltype(weights), const std::monostate&>)
          rows.weights.data = weights.data();
      },
      graph.weights());
  return rows;
}

namespace {

IndexPlan plan_indexes(const Prepared& prepared) {
  const Profile& profile = prepared.profile;
  if (!prepared.options.indexes) return {};
  const bool weighted = prepared.options.weights && prepared.graph.weights().index() != 0;
  IndexPlan plan;
  plan.transpose = prepared.graph.directed();
  plan.sort = weighted && profile.weights_usable && !profile.flat;
  plan.likeliest = prepared.options.hops || !weighted;
  if (profile.mean_degree <= kFlatMeanDegree) plan.fixed_shift = profile.arcs > 4 * profile.vertices ? 3 : 2;
  return plan;
}

std::shared_ptr<const Prepared> prepare(Graph graph, const PrepareOptions& options) {
  const Stopwatch stopwatch;
  Prepared measured{std::move(graph), options};
  measured.profile = measure(measured.graph, options.weights);
  measured.plan = plan_indexes(measured);
  measured.prepare_ms = stopwatch.milliseconds();

  if (options.backend == Backend::kAuto && measured.graph.arcs() < kAutoGpuArcs) {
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

}  // namespace
}  // namespace detail

bool gpu_available() { return detail::gpu::unavailable_reason().empty(); }

PreparedGraph::PreparedGraph(Graph graph, const PrepareOptions& options)
    : prepared_(detail::prepare(std::move(graph), options)) {}

const Graph& PreparedGraph::graph() const { return prepared_->graph; }
Backend PreparedGraph::backend() const { return prepared_->backend; }
const std::string& PreparedGraph::device() const { return prepared_->device; }
const std::string& PreparedGraph::backend_reason() const { return prepared_->backend_reason; }
double PreparedGraph::max_weight() const { return prepared_->profile.max_weight; }
double PreparedGraph::upload_ms() const { return prepared_->upload_ms; }
double PreparedGraph::prepare_ms() const { return prepared_->prepare_ms; }

}  // namespace brushfire
