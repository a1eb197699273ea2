#include "commands.hpp"
#include "results.hpp"
#include "search.hpp"

#include <brushfire/loaders/vertex_list.hpp>

namespace brushfire::cli {
namespace {

void bench(const Arguments& arguments) {
  const SearchPlan plan = plan_bench(arguments);
  const TimedGraph graph = load_for_search(arguments, arguments.operand(1), plan.metric);
  const LoadedGraph& loaded = graph.loaded;
  const std::vector<Vertex> sources = read_vertex_list(arguments.text("sources"), loaded);

  Searcher searcher(plan, graph);
  searcher.run({sources.data(), 1});  // the warm-up
  // The timed runs follow one another. Reading a result in between would leave a GPU idle for long enough
  // that the next run pays to wake it, so the answers come from a second pass.
  std::vector<BenchReport::Run> runs;
  for (const Vertex& source : sources) {
    const auto [paths, ms] = searcher.run({&source, 1});
    runs.push_back({source, ms, {}, paths.statistics().rounds});
  }
  std::optional<std::string> fault;
  for (BenchReport::Run& run : runs) {
    const Paths paths = searcher.run({&run.source, 1}).paths;
    const Distances distances = paths.distances();
    run.summary = summarize(distances);
    if (plan.validate && !fault)
      fault = find_fault(loaded.graph, plan.metric, {&run.source, 1}, distances, paths.parents().span(),
                         namer_of(loaded.ids));
  }
  const BenchReport report{searcher.setup(), loaded.ids, runs,
                           plan.validate ? std::optional(!fault) : std::nullopt};
  conclude(arguments, report, {}, as_failure(loaded, fault));
}

}  // namespace

Command bench_command() {
  return {"bench",
          {"bfs|sssp", "GRAPH"},
          "Time one traversal from each source in a list",
          {"bench bfs kron.bfg --sources sources.txt",
           "bench sssp road.wsg --sources sources.txt --backend gpu --json"},
          bench_options(),
          bench};
}

}  // namespace brushfire::cli
