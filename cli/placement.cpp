#include "placement.hpp"

#include "console.hpp"

#include <brushfire/algorithms/negative_cycle.hpp>
#include <brushfire/frontier/threads.hpp>
#include <brushfire/loaders/io/message.hpp>

#include <filesystem>

namespace brushfire::cli {
namespace {

using detail::concat;
using detail::refuse;

// Below these a job is over on the CPU in about the time that a GPU takes to start.
constexpr std::uint64_t kGpuWalkSteps = std::uint64_t{1} << 29;
constexpr std::uint64_t kGpuSearchArcs = std::uint64_t{1} << 26;
constexpr std::uint64_t kGpuSweepArcs = std::uint64_t{1} << 35;
// One search: arcs and four times the vertices, for each CPU thread. By hops most arcs are never examined.
constexpr std::uint64_t kGpuSearchSize = std::uint64_t{1} << 24;
// A walker's steps follow one another, and one GPU thread is far slower than one CPU thread.
constexpr std::uint64_t kGpuWalkers = 4096;

bool product_reaches(std::uint64_t a, std::uint64_t b, std::uint64_t least) {
  return __uint128_t{a} * b >= least;
}

std::string show_cycle(std::size_t length, const std::function<std::string(std::size_t)>& id_at) {
  constexpr std::size_t kMostNamed = 1000;
  std::string cycle;
  for (std::size_t place = 0; place < std::min(length, kMostNamed); ++place) cycle += id_at(place) + " -> ";
  if (length > kMostNamed) cycle += concat("(", length - kMostNamed, " more) -> ");
  return cycle + id_at(0);
}

}  // namespace

void refuse_negative_cycle(const Reading& file, bool directed, bool by_rounding, std::size_t length,
                           const std::function<std::string(std::size_t)>& id_at) {
  refuse(file.name, ": a source reaches the negative cycle ", show_cycle(length, id_at),
         ", so no path is shortest", directed ? "" : " (in an undirected graph, any negative edge makes one)",
         by_rounding ? detail::kRoundingAdvice : "", "; --weights abs takes the magnitudes of the weights");
}

Workload Workload::of_walks(std::uint64_t walkers, std::uint64_t steps) {
  if (!product_reaches(walkers, steps, kGpuWalkSteps))
    return {Backend::kCpu, concat("below ", kGpuWalkSteps, " steps in all, starting a GPU takes longer")};
  if (walkers < kGpuWalkers)
    return {Backend::kCpu, concat("below ", kGpuWalkers, " walkers, a GPU is hardly faster")};
  return {Backend::kGpu};
}

Workload Workload::of_one_search(bool by_hops, std::uint64_t vertices, std::uint64_t arcs) {
  if (4 * vertices + (by_hops ? arcs / 16 : arcs) >= kGpuSearchSize * threads()) return {Backend::kGpu};
  return {Backend::kCpu, concat("for one search of this size, starting a GPU takes longer than ", threads(),
                                threads() == 1 ? " thread does" : " threads do")};
}

std::future<void> start_gpu_for(const std::string& path, Backend asked, bool by_hops) {
  if (asked == Backend::kAuto) {
    constexpr std::uint64_t kBytesPerArc = 8;
    std::error_code no_size;
    const std::uint64_t bytes = std::filesystem::file_size(path, no_size);
    if (!no_size) asked = Workload::of_one_search(by_hops, 0, bytes / kBytesPerArc).favours;
  }
  return asked == Backend::kGpu ? std::async(std::launch::async, detail::start_gpu) : std::future<void>();
}

Workload Workload::of_searches(std::uint64_t searches, const Graph& graph) {
  if (graph.arcs() >= kAutoGpuArcs || product_reaches(searches, graph.arcs(), kGpuSearchArcs))
    return {Backend::kGpu};
  return {Backend::kCpu,
          concat("below ", kGpuSearchArcs, " sources times arcs, starting a GPU takes longer")};
}

Workload Workload::of_sweeps(std::uint64_t sources, const Graph& graph) {
  if (product_reaches(sources, graph.arcs(), kGpuSweepArcs)) return {Backend::kGpu};
  return {Backend::kCpu,
          concat("with an index, below ", kGpuSweepArcs, " sources times arcs, starting a GPU takes longer")};
}

PlacedGraph::PlacedGraph(const TimedGraph& graph, const PrepareOptions& options, const Workload& workload)
    : graph_(graph), options_(options), may_move_(options.backend == Backend::kAuto) {
  if (!may_move_) return;
  options_.backend = workload.favours;
  cpu_reason_ = workload.reason;
}

double PlacedGraph::run(const std::function<void(Context&)>& call) try {
  if (!context_) {
    const PreparedGraph prepared(graph_.loaded.graph, options_);
    options_.backend = prepared.backend();
    const Stopwatch indexing;
    if (graph_.index) index_.emplace(prepared, RouteIndexOptions{.order = graph_.index->order.span()});
    index_ms_ = indexing.ms();
    context_.emplace(prepared);
  }
  const Stopwatch watch;
  call(*context_);
  stay();
  return watch.ms();
} catch (const NegativeCycleError& error) {
  const LoadedGraph& loaded = graph_.loaded;
  refuse_negative_cycle(loaded.reading, loaded.graph.directed(), error.by_rounding(), error.cycle().size(),
                        [&](std::size_t place) { return shown_id(loaded.ids, error.cycle()[place]); });
} catch (const CycleError& error) {
  const LoadedGraph& loaded = graph_.loaded;
  refuse(loaded.reading.name, ": the graph has the cycle ",
         show_cycle(error.cycle().size(),
                    [&](std::size_t place) { return shown_id(loaded.ids, error.cycle()[place]); }),
         ", so it has no topological order",
         loaded.graph.directed() ? "; components --strong finds all vertices on cycles"
                                 : " (in an undirected graph, any edge makes one)");
} catch (const InputError& error) {
  refuse(graph_.loaded.reading.name, ": ", error.what());
} catch (const ResourceError& error) {
  if (!may_move_ || options_.backend != Backend::kGpu) throw;
  cpu_reason_ = error.what();
  options_.backend = Backend::kCpu;
  context_.reset();
  index_.reset();
  return run(call);
}

Setup PlacedGraph::setup() const {
  const PreparedGraph& prepared = context_.value().graph();
  Setup setup;
  setup.graph_name = graph_.loaded.reading.name;
  setup.columns = graph_.loaded.reading.columns;
  setup.vertices = graph_.loaded.graph.vertices();
  setup.arcs = graph_.loaded.graph.arcs();
  setup.directed = graph_.loaded.graph.directed();
  setup.backend = prepared.backend();
  setup.device = prepared.device();
  setup.backend_reason = cpu_reason_.empty() ? prepared.backend_reason() : cpu_reason_;
  setup.device_bytes = context_->device_bytes();
  setup.load_ms = graph_.ms;
  setup.upload_ms = prepared.upload_ms();
  setup.prepare_ms = prepared.prepare_ms() + index_ms_;
  if (graph_.index) {
    setup.extra_keys.emplace_back("/index", graph_.index->path);
    setup.extra_rows.emplace_back("index", graph_.index->path);
    if (setup.backend == Backend::kGpu) setup.device_bytes += index_->bytes();
  }
  return setup;
}

}  // namespace brushfire::cli
