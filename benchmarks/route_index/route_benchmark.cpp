// usage: route_benchmark GRAPH [cpu|gpu]... [weights|pair|route|table|pairs|trees]...
//
// Builds a route index and times its queries, by default all of them on each backend. A graph without weights
// gets seeded ones from 100 to 3,000. GRAPH may be an index file, which saves the build. Each figure is the
// median of three runs, and a sample of each result is held against a plain search. Tables and trees end in
// the backend's memory, and pairs in the host's.
#include <brushfire/algorithms/route_index/state.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/frontier/threads.hpp>
#include <brushfire/loaders/index_file.hpp>
#include <brushfire/loaders/load.hpp>

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <random>
#include <set>
#include <string>

namespace brushfire {
namespace {

Graph with_some_weights(const Graph& graph) {
  if (graph.weights().index() != 0) return graph;
  const EdgeList edges = list_edges(graph);
  std::mt19937_64 random(1);
  std::vector<std::int32_t> weights(edges.from.size());
  std::ranges::generate(weights, [&] { return static_cast<std::int32_t>(100 + random() % 2901); });
  return from_edges(edges.from.span(), edges.to.span(), weights, {graph.vertices(), !graph.directed()});
}

class RouteBench {
 public:
  RouteBench(const RouteIndex& index, std::string backend)
      : index_(index), context_(index.graph()), on_gpu_(backend == "gpu"), backend_(std::move(backend)) {}

  void weights() {
    const Weights weights = list_edges(index_.graph().graph()).weights;
    std::visit(
        [&](const auto& array) {
          if constexpr (requires { array.span(); })
            time("new weights", 1, [&] { static_cast<void>(index_.with_weights(array.span())); });
        },
        weights);
  }

  void pair() {
    const std::vector<VertexPair> pairs = draw_pairs(10'000);
    time("one pair", pairs.size(), [&] {
      for (const auto [source, target] : pairs) static_cast<void>(index_.distance(source, target));
    });
  }

  void route() {
    const std::vector<VertexPair> pairs = draw_pairs(1'000);
    time("one route", pairs.size(), [&] {
      for (const auto [source, target] : pairs) static_cast<void>(index_.route(source, target));
    });
  }

  void pairs() {
    const std::vector<VertexPair> pairs = draw_pairs(on_gpu_ ? 1'000'000 : 10'000 * threads());
    Distances found;
    time(std::to_string(pairs.size()) + " pairs", 1, [&] { found = pair_distances(index_, pairs); });
    const auto last =
        std::visit([&](const auto& all) { return static_cast<double>(all[pairs.size() - 1]); }, found);
    const double right = search(pairs.back().source)[pairs.back().target];
    check(last < 0 ? kUnreached<double> : last, right);
  }

  void table() { time_table("10000 x 10000", 1, draw(10'000), draw(10'000)); }

  void trees() {
    const std::size_t trees =
        std::min<std::size_t>(on_gpu_ ? 1024 : 32 * threads(), (std::size_t{1} << 31) / index_.vertices());
    time_table("a tree, of " + std::to_string(trees), trees, draw(trees), kAllVertices);
  }

 private:
  std::vector<Vertex> draw(std::size_t count) {
    std::vector<Vertex> drawn(count);
    std::ranges::generate(drawn, [&] { return static_cast<Vertex>(random_() % index_.vertices()); });
    return drawn;
  }

  std::vector<VertexPair> draw_pairs(std::size_t count) {
    const std::vector<Vertex> ends = draw(2 * count);
    std::vector<VertexPair> pairs(count);
    for (std::size_t i = 0; i < count; ++i) pairs[i] = {ends[2 * i], ends[2 * i + 1]};
    return pairs;
  }

  std::vector<double> search(Vertex source) {
    std::vector<double> distances(index_.vertices());
    sssp(context_, source).copy_distances(std::span(distances));
    return distances;
  }

  static void check(double found, double right) {
    if (found != right && !(std::abs(found - right) < 1e-12 * right))
      throw std::runtime_error("a distance differs from a plain search's");
  }

  template <class Work>
  void time(const std::string& name, std::size_t items, const Work& work) const {
    std::array<double, 3> ms{};
    for (double& each : ms) {
      const detail::Stopwatch watch;
      work();
      each = watch.milliseconds() / static_cast<double>(items);
    }
    const double first = ms[0];
    std::ranges::sort(ms);
    std::printf("%s  %-18s %10.4f ms  (first %.4f, least %.4f)\n", backend_.c_str(), name.c_str(), ms[1],
                first, ms[0]);
  }

  void time_table(const std::string& name, std::size_t items, const std::vector<Vertex>& sources,
                  TableTargets targets) {
    const std::size_t width = targets ? targets->size() : index_.vertices();
    const Array<double> table = context_.allocate<double>(sources.size() * width);
    time(name, items, [&] { distance_table(index_, sources, targets, table.span()); });
    const Array<double> last = context_.download(Array(table.span().last(width)));
    const std::vector<double> right = search(sources.back());
    for (std::size_t i = 0; i < width; ++i) check(last[i], right[targets ? (*targets)[i] : i]);
  }

  const RouteIndex& index_;
  Context context_;
  bool on_gpu_;
  std::string backend_;
  std::mt19937_64 random_{7};
};

void describe(const RouteIndex& index, double build_ms) {
  const detail::hierarchy::Hierarchy& shape = index.detail().topology->on_host;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("built in %.0f ms on %d threads, with a peak of %ld MiB\n", build_ms, threads(),
              usage.ru_maxrss >> 10);
  std::printf("%u vertices, %zu shortcuts, %.3g triangles, %zu levels, height %u, %.0f bytes a vertex\n",
              index.vertices(), shape.heads.size(), static_cast<double>(shape.triangles), shape.levels.size(),
              shape.height, static_cast<double>(index.bytes()) / index.vertices());
}

void run_route_benchmark(const std::string& path, const std::set<std::string>& words) {
  const std::pair<std::string, void (RouteBench::*)()> cases[] = {
      {"weights", &RouteBench::weights}, {"pair", &RouteBench::pair},   {"route", &RouteBench::route},
      {"table", &RouteBench::table},     {"pairs", &RouteBench::pairs}, {"trees", &RouteBench::trees}};
  const bool all_cases =
      std::ranges::none_of(cases, [&](const auto& each) { return words.contains(each.first); });
  const bool all_backends = !words.contains("cpu") && !words.contains("gpu");
  IndexFile file =
      path.ends_with(".bfi") ? load_index(path) : IndexFile{with_some_weights(load_graph(path).graph), {}};
  for (const auto& [name, backend] : {std::pair{"cpu", Backend::kCpu}, {"gpu", Backend::kGpu}}) {
    if (all_backends ? backend == Backend::kGpu && !gpu_available() : !words.contains(name)) continue;
    const PreparedGraph graph(file.graph, {.backend = backend});
    const detail::Stopwatch watch;
    const RouteIndex index(graph, {.order = file.order.span()});
    if (!file.order.empty()) std::printf("from its order, ");
    describe(index, watch.milliseconds());
    file.order = index.order();
    RouteBench bench(index, name);
    for (const auto& [word, run] : cases) {
      if (all_cases || words.contains(word)) (bench.*run)();
    }
  }
}

}  // namespace
}  // namespace brushfire

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("name a graph");
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  brushfire::run_route_benchmark(argv[1], {argv + 2, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "route_benchmark: %s\n", error.what());
  return 1;
}
