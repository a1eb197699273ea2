// The command `index`, and the routes of `sssp` under --index.
#include "commands.hpp"
#include "distance_referee.hpp"
#include "index_input.hpp"
#include "processes.hpp"
#include "results.hpp"

#include <brushfire/algorithms/route_index/state.hpp>
#include <brushfire/loaders/index_file.hpp>

#include <algorithm>
#include <filesystem>

namespace brushfire::cli {
namespace {

using detail::refuse;

void build_index(const Arguments& arguments) {
  const std::string& path = arguments.operand(1);
  if (std::error_code missing; std::filesystem::equivalent(path, arguments.graph(), missing))
    refuse("the index ", path, " would overwrite the graph");
  if (is_standard_output(path) && arguments.has("json"))
    refuse("the index and --json cannot share standard output");
  const auto backend = arguments.choice<Backend>("backend");
  OutputFile file(path);
  const TimedGraph graph = Processes().load(arguments, true);
  PlacedGraph placed(graph, {.backend = backend, .indexes = false},
                     {Backend::kCpu, "the order is found on the CPU"});
  std::optional<RouteIndex> index;
  AnalysisReport report;
  report.work = "build";
  report.job.traverse_ms = placed.run([&](Context& context) {
    ProgressBar bar;
    RouteIndexOptions options;
    if (const ProgressListener listener = bar.listener())
      options.progress = [listener](std::size_t done, std::size_t total) {
        listener("indexing", done, total);
      };
    index.emplace(context.graph(), options);
  });
  report.job.setup = placed.setup();

  const Stopwatch watch;
  const LoadedGraph& loaded = graph.loaded;
  const bool named =
      loaded.reading.has_own_ids || !std::holds_alternative<VertexIds::Consecutive>(loaded.ids.storage());
  save_index({loaded.graph, index->order(), named ? loaded.ids : VertexIds()}, file);
  report.job.output_ms = watch.ms();
  const detail::hierarchy::Hierarchy& hierarchy = index->detail().topology->on_host;
  report.facts = {
      {"shortcuts", static_cast<std::int64_t>(hierarchy.heads.size()), "with the graph's own edges"},
      {"height", std::int64_t{hierarchy.height}, "vertices on the longest way up"},
      {"bytes", static_cast<std::int64_t>(index->bytes()), "in memory"}};
  conclude(arguments, report, {&file});
}

/// Each target's route from the first of its nearest sources.
template <class Length>
void answer_routes(const Arguments& arguments, const TimedGraph& graph, PlacedGraph& placed) {
  const LoadedGraph& loaded = graph.loaded;
  const std::vector<Vertex> sources = find_vertices(arguments, "source", loaded.ids, loaded.reading.name);
  const std::vector<Vertex> targets = find_vertices(arguments, "target", loaded.ids, loaded.reading.name);
  std::vector<VertexPair> pairs;
  for (const Vertex target : targets) {
    for (const Vertex source : sources) pairs.push_back({source, target});
  }
  const Radius radius = radius_in(arguments);
  Array<Length> of_pairs;
  const Array<Length> of_targets(targets.size());
  std::vector<Route> routes;
  const double ms = placed.run([&](Context& /*context*/) {
    of_pairs = std::get<Array<Length>>(pair_distances(*placed.index(), pairs, {.max_distance = radius}));
    for (std::size_t place = 0; place < targets.size(); ++place) {
      const std::span row = of_pairs.span().subspan(place * sources.size(), sources.size());
      const auto best = std::ranges::min_element(
          row, {}, [](Length length) { return std::pair(length == kUnreached<Length>, length); });
      Route& route = routes.emplace_back(Route{targets[place], std::nullopt, {}});
      if ((of_targets[place] = *best) == kUnreached<Length>) continue;
      route.distance = *best;
      route.vertices = placed.index()->route(sources[best - row.begin()], route.target);
    }
  });

  std::optional<std::string> fault;
  if (arguments.has("validate")) {
    const DistanceReferee referee(loaded, radius, rounding_of(graph));
    fault = referee.find_fault_in<Length>(pairs, of_pairs.span());
    for (const Route& route : routes) fault = fault ? fault : referee.find_fault_along(route, sources);
  }
  const Statistics none{};
  TraversalReport report{placed.setup(),
                         loaded.ids,
                         summarize(of_targets),
                         none,
                         ms,
                         std::nullopt,
                         arguments.has("validate") ? std::optional(!fault) : std::nullopt,
                         routes};
  report.setup.extra_rows.emplace_back("summary", "of the targets alone");
  conclude(arguments, report, {}, as_failure(loaded, fault));
}

}  // namespace

void route_by_index(const Arguments& arguments) {
  if (!arguments.has("target"))
    refuse("--index finds routes, so it needs --target; 'distances' gives whole rows");
  for (const char* option : {"output", "trace", "report", "coordinates", "enqueue", "dedup", "delta"}) {
    if (arguments.has(option)) refuse("--", option, " is about a search, and under --index there is none");
  }
  const auto backend = arguments.choice<Backend>("backend");
  const TimedGraph graph = Processes().load(arguments, true);
  PlacedGraph placed(graph, {.backend = backend, .indexes = false},
                     {Backend::kCpu, "a route is found on the CPU"});
  (rounding_of(graph) > 0 ? answer_routes<double> : answer_routes<std::int64_t>)(arguments, graph, placed);
}

Command index_command() {
  return {"index",
          {"GRAPH", "OUT"},
          "Build a route index of a road map, for --index",
          {"index roads.gr roads.bfi", "index streets.csv streets.bfi --undirected --json"},
          with_input_options({{"", {kJsonOption, kBackendOption}}}),
          build_index};
}

}  // namespace brushfire::cli
