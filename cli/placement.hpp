#pragma once

#include "graph_input.hpp"
#include "reports.hpp"

#include <brushfire/algorithms/route_index.hpp>
#include <brushfire/engine/context.hpp>

#include <functional>
#include <future>

namespace brushfire::cli {

inline const Option kBackendOption{"backend", "auto|gpu|cpu", "Where to run; gpu never falls back"};

/// `id_at` shows the vertex at a place on the cycle.
[[noreturn]] void refuse_negative_cycle(const Reading& file, bool directed, bool by_rounding,
                                        std::size_t length,
                                        const std::function<std::string(std::size_t)>& id_at);

/// What `--backend auto` makes of the size of a job. By default the library decides, by the size of the
/// graph.
struct Workload {
  static Workload of_walks(std::uint64_t walkers, std::uint64_t steps);
  static Workload of_one_search(bool by_hops, std::uint64_t vertices, std::uint64_t arcs);
  static Workload of_searches(std::uint64_t searches, const Graph& graph);
  static Workload of_sweeps(std::uint64_t sources, const Graph& graph);

  Backend favours = Backend::kAuto;
  std::string reason{};  ///< Why it favours the CPU.
};

/// Starts the GPU on another thread, while a graph loads, if the job is likely to take it. The result waits
/// for that thread when it is destroyed.
[[nodiscard]] std::future<void> start_gpu_for(const std::string& path, Backend asked, bool by_hops);

/// A graph on the backend that the command line asks for. The first call prepares it.
class PlacedGraph {
 public:
  PlacedGraph(const TimedGraph& graph, const PrepareOptions& options, const Workload& workload = {});

  /// Runs a call of the library, and puts its errors in the file's terms. If `auto` took a GPU that then
  /// lacks the memory, the first call is made again on the CPU. Returns the milliseconds that the call took.
  double run(const std::function<void(Context&)>& call);
  /// Rules that second try out, for a call that has begun to write its results.
  void stay() { may_move_ = false; }

  /// For the call that `run` makes. Null if the graph came without one.
  [[nodiscard]] const RouteIndex* index() const { return index_ ? &*index_ : nullptr; }
  /// Calls `query` with the index if there is one, and otherwise with the context.
  template <class Query>
  auto ask(Context& context, const Query& query) const {
    return index_ ? query(*index_) : query(context);
  }

  [[nodiscard]] Setup setup() const;

 private:
  const TimedGraph& graph_;
  PrepareOptions options_;
  bool may_move_;
  std::string cpu_reason_;
  std::optional<Context> context_;
  std::optional<RouteIndex> index_;
  double index_ms_ = 0;
};

}  // namespace brushfire::cli
