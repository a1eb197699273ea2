// usage: query_benchmark [--benchmark_...] gpu|cpu GRAPH...
// Times on each graph: a BFS on the public operator beside the built-in one, and the queries of
// docs/performance.md. Sources come from the file of the same name that ends in .sources.
#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/engine/prepare/prepared.hpp>
#include <brushfire/loaders/load.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

#include "traversals/hops.hpp"

namespace brushfire {
namespace {

constexpr std::size_t kLocalVertices = 1000;

/// A source, with the radius and the target at which a search from it has reached `kLocalVertices`.
struct LocalQuery {
  Vertex source;
  std::int64_t radius;
  Vertex target;
};

/// Shifts each weight by numbers of its ends, which makes many negative and changes no cycle.
Graph with_negative_weights(const Graph& graph, double spread) {
  const auto potential = [&](Vertex vertex) {
    return static_cast<std::int32_t>((vertex * 2654435761U) * 0x1p-32 * spread);
  };
  const detail::Rows rows = detail::rows_of(graph, true);
  const Array<std::int32_t> weights(graph.arcs());
#pragma omp parallel for schedule(dynamic, 4096)
  for (Vertex from = 0; from < graph.vertices(); ++from) {
    const detail::Row row = rows.row(from);
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc)
      weights[arc] = static_cast<std::int32_t>(rows.weights.at<std::int64_t>(arc)) + potential(from) -
                     potential(rows.target(arc));
  }
  return {graph.offsets(), graph.targets(), Array<const std::int32_t>(weights)};
}

class Subject {
 public:
  Subject(const std::filesystem::path& path, Backend backend)
      : context_(PreparedGraph(load_graph(path).graph, {.backend = backend})) {
    std::ifstream list(std::filesystem::path(path).replace_extension(".sources"));
    sources_.assign(std::istream_iterator<Vertex>(list), {});
    if (sources_.empty()) throw InputError(path.string() + " has no .sources file beside it");
  }

  /// An iteration runs `search(context, source)` from every source, and `ms` is the time of one.
  template <class Search>
  void from_each_source(benchmark::State& state, Search search) {
    time(state, sources_, [&](Vertex source) { search(context_, source); });
  }

  void with_negatives(benchmark::State& state) {
    const PreparedGraph& graph = context_.graph();
    Context shifted(PreparedGraph(with_negative_weights(graph.graph(), 4 * graph.max_weight()),
                                  {.backend = graph.backend()}));
    time(state, std::vector{sources_.front()}, [&](Vertex source) { sssp(shifted, source); });
  }

  /// Each query also brings the reached vertices, with distances and parents, to the host.
  void locally(benchmark::State& state, bool by_hops, bool to_target) {
    const auto search = [&](Vertex source, const Options& options) {
      return by_hops ? bfs(context_, source, options) : sssp(context_, source, options);
    };
    std::vector<LocalQuery> queries;
    for (const Vertex source : sources_) {
      Reached around;
      for (std::int64_t radius = 1; around.vertices.size() < kLocalVertices && radius < 1LL << 40;
           radius += radius / 4 + 1)
        search(source, {.max_distance = radius}).reached(around);
      const auto& distances = std::get<std::vector<std::int64_t>>(around.distances);
      std::vector<std::int64_t> sorted = distances;
      std::ranges::sort(sorted);
      const std::int64_t radius = sorted[std::min(kLocalVertices, sorted.size()) - 1];
      queries.push_back(
          {source, radius, around.vertices[std::ranges::find(distances, radius) - distances.begin()]});
    }
    Reached reached;
    double total = 0;
    double runs = 0;
    time(state, queries, [&](const LocalQuery& query) {
      Options options{.parents = true, .targets = {&query.target, to_target ? 1U : 0U}};
      if (!to_target) options.max_distance = query.radius;
      search(query.source, options).reached(reached);
      total += static_cast<double>(reached.vertices.size());
      ++runs;
    });
    state.counters["reached"] = total / runs;
  }

 private:
  template <class Item, class Run>
  static void time(benchmark::State& state, const std::vector<Item>& items, Run run) {
    run(items.front());
    const detail::Stopwatch stopwatch;
    for ([[maybe_unused]] const auto iteration : state) {
      for (const Item& item : items) run(item);
    }
    state.counters["ms"] = stopwatch.milliseconds() / static_cast<double>(state.iterations() * items.size());
  }

  Context context_;
  std::vector<Vertex> sources_;
};

void register_cases(const std::filesystem::path& path, Backend backend) {
  const auto subject = std::make_shared<std::optional<Subject>>();
  const auto add = [&](const char* name, auto run) {
    const auto body = [=](benchmark::State& state) {
      if (!*subject) subject->emplace(path, backend);
      run(**subject, state);
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it
    benchmark::RegisterBenchmark((path.stem().string() + "/" + name).c_str(), body)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  };
  const auto add_whole = [&](const char* name, auto search) {
    add(name, [=](Subject& on, benchmark::State& state) { on.from_each_source(state, search); });
  };
  add_whole("bfs", [](Context& context, Vertex source) { bfs(context, source); });
  add_whole("example_bfs", [](Context& context, Vertex source) { example::hops(context, source); });
  add_whole("sssp", [](Context& context, Vertex source) { sssp(context, source); });
  add_whole("sssp_parents",
            [](Context& context, Vertex source) { sssp(context, source, {.parents = true}); });
  add_whole("sssp_deterministic",
            [](Context& context, Vertex source) { sssp(context, source, {.deterministic = true}); });
  add("sssp_negative", [](Subject& on, benchmark::State& state) { on.with_negatives(state); });
  add("local_bfs_radius", [](Subject& on, benchmark::State& state) { on.locally(state, true, false); });
  add("local_bfs_target", [](Subject& on, benchmark::State& state) { on.locally(state, true, true); });
  add("local_sssp_radius", [](Subject& on, benchmark::State& state) { on.locally(state, false, false); });
  add("local_sssp_target", [](Subject& on, benchmark::State& state) { on.locally(state, false, true); });
}

}  // namespace
}  // namespace brushfire

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 2 || (words[0] != "gpu" && words[0] != "cpu"))
    throw brushfire::InputError("usage: query_benchmark [--benchmark_...] gpu|cpu GRAPH...");
  for (std::size_t i = 1; i < words.size(); ++i)
    brushfire::register_cases(words[i],
                              words[0] == "gpu" ? brushfire::Backend::kGpu : brushfire::Backend::kCpu);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();  // so that the graphs go before the CUDA runtime does
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
