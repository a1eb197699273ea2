// The commands `bfs` and `sssp`.
#include "commands.hpp"
#include "index_input.hpp"
#include "page/page.hpp"
#include "results.hpp"
#include "search.hpp"

namespace brushfire::cli {
namespace {

/// What a search found, on the host.
struct Answer {
  Answer(const Paths& paths, const SearchPlan& plan, std::span<const Vertex> targets, bool with_origins)
      : distances(paths.distances()),
        parents(plan.options.parents ? paths.parents() : Array<Vertex>()),
        origins(with_origins ? paths.origins() : Array<Vertex>()) {
    for (const Vertex target : targets)
      routes.push_back({target, paths.distance(target), paths.route(target)});
  }

  Distances distances;
  Array<Vertex> parents;
  Array<Vertex> origins;
  std::vector<Route> routes;
};

std::optional<std::string> find_fault_in(const Answer& answer, const LoadedGraph& loaded,
                                         const SearchPlan& plan, std::span<const Vertex> sources,
                                         std::span<const Vertex> targets) {
  const VertexNamer name = namer_of(loaded.ids);
  auto fault = find_fault(loaded.graph, plan.metric, sources, answer.distances, answer.parents.span(), name,
                          {targets, plan.options.max_distance});
  if (!fault && !answer.origins.empty())
    fault =
        find_origin_fault(loaded.graph, plan.metric, sources, answer.distances, answer.origins.span(), name);
  for (const Route& route : answer.routes) {
    if (!fault)
      fault = find_route_fault(loaded.graph, plan.metric, sources, answer.distances, route.target,
                               route.vertices, name);
  }
  return as_failure(loaded, fault);
}

void traverse(const Arguments& arguments) {
  SearchPlan plan = plan_traversal(arguments);
  if (arguments.has("index")) return route_by_index(arguments);
  plan.prepare.once = plan.options.direction != Direction::kPull;
  const bool hops = plan.metric == Metric::kHops;
  const bool nearest = arguments.has("nearest");
  const auto output = open_output(arguments, "output");
  const auto trace = open_output(arguments, "trace");
  const auto page = open_report(arguments);

  const auto starting = start_gpu_for(arguments.operand(0), plan.prepare.backend, hops);
  const TimedGraph graph = load_for_search(arguments, arguments.operand(0), plan.metric);
  const LoadedGraph& loaded = graph.loaded;
  const std::vector<Vertex> sources = find_vertices(arguments, "source", loaded.ids, loaded.reading.name);
  const std::vector<Vertex> targets = find_vertices(arguments, "target", loaded.ids, loaded.reading.name);
  const auto coordinates = load_coordinates(arguments, loaded);
  Searcher searcher(plan, graph, Workload::of_one_search(hops, loaded.graph.vertices(), loaded.graph.arcs()));
  const auto [paths, ms] = [&] {
    ProgressBar bar;
    return searcher.run(sources, targets, bar.ticker("searching"));
  }();
  const Answer answer(paths, plan, targets, nearest);
  const auto fault = plan.validate ? find_fault_in(answer, loaded, plan, sources, targets) : std::nullopt;

  TraversalReport report{searcher.setup(),
                         loaded.ids,
                         summarize(answer.distances),
                         paths.statistics(),
                         ms,
                         std::nullopt,
                         plan.validate ? std::optional(!fault) : std::nullopt,
                         answer.routes};
  if (output && !fault) {
    const Stopwatch watch;
    output->write(nearest ? "vertex,distance,parent,source\n" : kPathsHeader);
    write_paths(*output, loaded.ids, 0, answer.distances, answer.parents.span(), answer.origins.span());
    report.output_ms = watch.ms();
  }
  if (trace && !fault) trace->write(as_json(paths.statistics().trace));
  if (page && !fault)
    page->write(as_html({loaded, coordinates, sources, targets}, report, answer.distances, hops));
  conclude(arguments, report, {output.get(), trace.get(), page.get()}, fault);
  hint_at_direction(arguments, report);
}

}  // namespace

Command bfs_command() {
  return {"bfs",
          {"GRAPH"},
          "Hops from the nearest source to each vertex",
          {"bfs graph.mtx --source 1",
           "bfs friends.csv --source ada,grace --undirected --nearest --output hops.csv",
           "bfs web.txt.gz --source 0 --reverse --max-distance 3 --json"},
          traversal_options(true),
          traverse};
}

Command sssp_command() {
  std::vector<OptionGroup> options = traversal_options(false);
  options.front().options.push_back(kIndexOption);
  return {"sssp",
          {"GRAPH"},
          "Weighted distance from the nearest source to each vertex",
          {"sssp roads.gr --source 1 --target 900 --validate",
           "sssp matrix.mtx --source 1 --weights abs --backend gpu",
           "sssp trips.csv --source Oslo --weight-column minutes --max-distance 15 --output -",
           "sssp roads.gr --source 1 --coordinates roads.co --report run.html"},
          options,
          traverse};
}

}  // namespace brushfire::cli
