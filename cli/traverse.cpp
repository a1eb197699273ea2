// The commands `bfs` and `sssp`.
#include "commands.hpp"
#include "console.hpp"
#include "graph_input.hpp"
#include "search.hpp"

#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/table_writer.hpp>
#include <brushfire/loaders/vertex_list.hpp>

#include <filesystem>

namespace brushfire::cli {
namespace {

using detail::refuse;

std::vector<Vertex> find_sources(const std::vector<std::string>& lists, const LoadedGraph& loaded) try {
  std::vector<Vertex> sources;
  for (const std::string& list : lists) {
    // An id may itself hold a comma.
    const auto ids = loaded.ids.find(list) ? std::vector{list} : split(list, ',');
    for (const std::string& id : ids) sources.push_back(find_vertex(loaded, id));
  }
  return sources;
} catch (const InputError& error) {
  refuse("the source ", error.what());
}

/// Opens the file that an option names, before the work that fills it.
std::unique_ptr<OutputFile> open_output(const Arguments& arguments, const std::string& option) {
  if (!arguments.has(option)) return nullptr;
  const std::string path = arguments.text(option);
  if (path == "-" && arguments.has("json"))
    refuse("--", option, " - and --json cannot share standard output");
  std::error_code no_such_file;
  if (std::filesystem::equivalent(path, arguments.operand(0), no_such_file))
    refuse("--", option, " ", path, " would overwrite the graph");
  return std::make_unique<OutputFile>(path);
}

template <class Distance>
void write_paths(OutputFile& file, const VertexIds& ids, const Array<Distance>& distances,
                 const Array<Vertex>& parents) {
  const auto format = [&](std::uint64_t begin, std::uint64_t end, TableText& text) {
    for (auto v = static_cast<Vertex>(begin); v < end; ++v) {
      text.id(ids, v);
      if (distances[v] == kUnreached<Distance>) {
        text.word("inf");
        text.word("");
      } else {
        text.number(distances[v]);
        text.id(ids, parents[v]);
      }
      text.end_row();
    }
  };
  ProgressBar bar;
  file.write("vertex,distance,parent\n");
  write_table(file, ',', ids.size(), format, file.path() == "-" ? Progress() : bar.listener());
}

void traverse(const Arguments& arguments) {
  const SearchPlan plan(arguments, arguments.command() == "bfs" ? Metric::kHops : Metric::kWeights);
  const auto& source_lists = arguments.required("source");
  const auto output = open_output(arguments, "output");
  const auto trace = open_output(arguments, "trace");
  if (output && trace && output->path() == trace->path())
    refuse("--output and --trace both name ", output->path());

  const TimedGraph graph = load_for(plan, arguments, arguments.operand(0));
  const LoadedGraph& loaded = graph.loaded;
  const std::vector<Vertex> sources = find_sources(source_lists, loaded);
  Searcher searcher(plan, graph);
  const auto [paths, ms] = searcher.run(sources);
  const Distances distances = paths.distances();
  const Array<Vertex> parents = plan.options.parents ? paths.parents() : Array<Vertex>();
  const auto fault =
      plan.validate ? searcher.find_fault_in(sources, distances, parents.span()) : std::nullopt;

  const Stopwatch output_watch;
  if (!fault) {
    if (output)
      std::visit([&](const auto& array) { write_paths(*output, loaded.ids, array, parents); }, distances);
    if (trace) trace->write(as_json(paths.statistics().trace));
    if (output) output->commit();
    if (trace) trace->commit();
  }
  const auto output_ms = output ? std::optional(output_watch.ms()) : std::nullopt;
  const TraversalReport report{searcher.setup(),   summarize(distances),
                               paths.statistics(), ms,
                               output_ms,          plan.validate ? std::optional(!fault) : std::nullopt};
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

std::vector<OptionGroup> traversal_options(bool hops) {
  return with_input_options({{"",
                              {{"source", "V[,V...]", "Where to start, in the file's own ids"},
                               {"validate", "", "Check every distance and parent against Boost.Graph"},
                               {"json", "", "Print one JSON object in place of the summary"},
                               {"output", "FILE", "Write CSV: vertex,distance,parent; - is standard output"},
                               {"trace", "FILE", "Write each round's step, size and time as JSON"}}},
                             strategy_options(hops, !hops)});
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
