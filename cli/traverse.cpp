// The commands `bfs` and `sssp`.
#include "commands.hpp"
#include "console.hpp"
#include "graph_input.hpp"
#include "search.hpp"

#include <brushfire/loaders/io/message.hpp>

namespace brushfire::cli {
namespace {

using detail::refuse;

void traverse(const Arguments& arguments) {
  const SearchPlan plan(arguments, arguments.command() == "bfs" ? Metric::kHops : Metric::kWeights);
  arguments.required("source");
  const auto output = open_output(arguments, "output");
  const auto trace = open_output(arguments, "trace");
  if (output && trace && output->path() == trace->path())
    refuse("--output and --trace both name ", output->path());

  const TimedGraph graph = load_for(plan, arguments, arguments.operand(0));
  const LoadedGraph& loaded = graph.loaded;
  const std::vector<Vertex> sources = find_vertices(arguments, "source", loaded.ids, loaded.reading.name);
  Searcher searcher(plan, graph);
  const auto [paths, ms] = searcher.run(sources);
  const Distances distances = paths.distances();
  const Array<Vertex> parents = plan.options.parents ? paths.parents() : Array<Vertex>();
  const auto fault =
      plan.validate ? searcher.find_fault_in(sources, distances, parents.span()) : std::nullopt;

  const Stopwatch output_watch;
  if (!fault) {
    if (output) {
      output->write(kPathsHeader);
      write_paths(*output, loaded.ids, 0, distances, parents.span());
    }
    if (trace) trace->write(as_json(paths.statistics().trace));
    if (output) output->commit();
    if (trace) trace->commit();
  }
  const auto output_ms = output ? std::optional(output_watch.ms()) : std::nullopt;
  const TraversalReport report{searcher.setup(),
                               loaded.ids,
                               summarize(distances),
                               paths.statistics(),
                               ms,
                               output_ms,
                               plan.validate ? std::optional(!fault) : std::nullopt};
  const bool stdout_taken = arguments.text("output") == "-" || arguments.text("trace") == "-";
  (stdout_taken ? print_aside : print)(arguments.has("json") ? as_json(report) : as_text(report));
  if (fault) throw std::runtime_error(*fault);
  if (loaded.graph.directed() && 2 * report.summary.reached < loaded.graph.vertices()) {
    tell("hint",
         detail::concat(
             "the graph is directed, and only ", report.summary.reached, " of its ", loaded.graph.vertices(),
             " vertices were reached; --undirected follows arcs both ways, and --reverse backwards"));
  }
}

}  // namespace

Command bfs_command() {
  return {"bfs",
          {"GRAPH"},
          "Hops from the nearest source to each vertex",
          {"bfs graph.mtx --source 1", "bfs friends.csv --source ada,grace --undirected --output hops.csv",
           "bfs web.txt.gz --source 0 --reverse --json"},
          traversal_options(true),
          traverse};
}

Command sssp_command() {
  return {"sssp",
          {"GRAPH"},
          "Weighted distance from the nearest source to each vertex",
          {"sssp roads.gr --source 1 --validate", "sssp matrix.mtx --source 1 --weights abs --backend gpu",
           "sssp trips.csv --source Oslo --weight-column minutes --output -"},
          traversal_options(false),
          traverse};
}

}  // namespace brushfire::cli
