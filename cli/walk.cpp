#include "commands.hpp"
#include "page/page.hpp"
#include "placement.hpp"
#include "results.hpp"

#include <brushfire/algorithms/walk.hpp>
#include <brushfire/loaders/assembly/graph_access.hpp>

#include <cmath>

namespace brushfire::cli {
namespace {

using detail::refuse;

// The counts, and their copies for threads.
constexpr std::uint64_t kWalkBytesPerVertex = 32;

WalkOptions walk_options(const Arguments& arguments) {
  WalkOptions options;
  arguments.required("steps");
  options.steps = arguments.count("steps").value();
  options.walkers = arguments.count("walkers").value_or(1);
  options.seed = arguments.count("seed").value_or(1);
  options.weighted = arguments.has("weighted") || arguments.has("weights");
  options.restart = arguments.real("restart").value_or(0);
  if (options.walkers == 0)
    refuse("--walkers ", detail::quote(arguments.text("walkers")), " is not 1 or more");
  if (options.restart < 0 || options.restart > 1)
    refuse("--restart ", detail::quote(arguments.text("restart")), " is not a probability from 0 to 1");
  return options;
}

/// The library would refuse these too, but cannot name the arc in the file's ids.
void require_chances(const LoadedGraph& loaded) {
  const Graph& graph = loaded.graph;
  detail::with_weights(graph, [&](const auto& weights) {
    const auto bad = std::find_if(weights.begin(), weights.end(),
                                  [](double weight) { return weight < 0 || std::isinf(weight); });
    if (bad == weights.end()) return;
    const auto arc = static_cast<std::uint64_t>(bad - weights.begin());
    refuse(loaded.reading.name, ": the arc from ", shown_id(loaded.ids, detail::row_of(graph, arc)), " to ",
           shown_id(loaded.ids, graph.targets()[arc]), " has the weight ", detail::wide_weight(weights, arc),
           ", but a weighted walk needs weights that are finite and not negative",
           *bad < 0 ? "; --weights abs takes their magnitudes" : "");
  });
}

/// Writes the walks as they come.
class WalkWriter {
 public:
  WalkWriter(OutputFile& file, const VertexIds& ids) : file_(file), ids_(ids) {
    text_.word("walker,step,vertex");
    text_.end_row();
  }

  void add(std::uint64_t walker, std::uint64_t step, std::span<const Vertex> vertices) {
    for (const Vertex vertex : vertices) {
      text_.number(walker);
      text_.number(step++);
      text_.id(ids_, vertex);
      text_.end_row();
      if (text_.view().size() >= kWriteBytes) flush();
    }
  }

  void flush() {
    file_.write(text_.view());
    text_.clear();
  }

 private:
  static constexpr std::size_t kWriteBytes = std::size_t{1} << 20;

  OutputFile& file_;
  const VertexIds& ids_;
  detail::TableText text_{','};
};

Walks run_walks(PlacedGraph& placed, std::span<const Vertex> sources, WalkOptions options,
                OutputFile* walks_file, const VertexIds& ids, double& ms) {
  ProgressBar bar({walks_file});
  const ProgressListener progress = bar.listener();
  std::optional<WalkWriter> writer;
  if (walks_file == nullptr) {
    options.poll = bar.ticker("walking");
  } else {
    writer.emplace(*walks_file, ids);
    options.record = [&](std::uint64_t walker, std::uint64_t first_step, std::span<const Vertex> vertices) {
      placed.stay();
      writer->add(walker, first_step, vertices);
      if (progress) progress("walking", walker, options.walkers);
    };
  }
  Walks walks;
  ms = placed.run([&](Context& context) { walks = walk(context, sources, options); });
  if (writer) writer->flush();
  return walks;
}

void walk_on_graph(const Arguments& arguments) {
  arguments.required("source");
  WalkOptions options = walk_options(arguments);
  const PrepareOptions prepare{.backend = arguments.choice<Backend>("backend"),
                               .hops = false,
                               .weights = options.weighted,
                               .indexes = false};
  const auto output = open_output(arguments, "output");
  const auto walks_file = open_output(arguments, "walks");
  const auto page = open_report(arguments);

  const TimedGraph graph =
      load_timed(arguments, arguments.operand(0), options.weighted ? Purpose::kLengths : Purpose::kHops,
                 kWalkBytesPerVertex);
  const LoadedGraph& loaded = graph.loaded;
  if (options.weighted) require_chances(loaded);
  const std::vector<Vertex> sources = find_vertices(arguments, "source", loaded.ids, loaded.reading.name);
  const std::vector<Vertex> targets = find_vertices(arguments, "target", loaded.ids, loaded.reading.name);
  if (targets.size() > 1)
    refuse("walk takes one target, but --target lists ",
           detail::quote(detail::join(arguments.required("target"))));
  if (!targets.empty()) options.target = targets.front();
  const auto coordinates = load_coordinates(arguments, loaded);

  PlacedGraph placed(graph, prepare, Workload::of_walks(options.walkers, options.steps));
  double ms = 0;
  const Walks walks = run_walks(placed, sources, options, walks_file.get(), loaded.ids, ms);
  const auto unvisited = static_cast<std::uint64_t>(std::count(walks.visits.begin(), walks.visits.end(), 0));
  WalkReport report{{placed.setup(), ms}, options.walkers, options.seed,
                    walks.steps,          walks.arrived,   walks.visits.size() - unvisited,
                    !targets.empty()};
  if (output) {
    report.job.output_ms =
        write_by_vertex(*output, "vertex,visits\n", loaded.ids,
                        [&](Vertex vertex, detail::TableText& text) { text.number(walks.visits[vertex]); });
  }
  if (page) page->write(as_html({loaded, coordinates, sources, targets}, report, walks.visits.span()));
  conclude(arguments, report, {output.get(), walks_file.get(), page.get()});
}

}  // namespace

Command walk_command() {
  return {"walk",
          {"GRAPH"},
          "Random walks, and how often they visit each vertex",
          {"walk grid.mtx --source 1 --walkers 100000 --steps 1000 --seed 7 --output visits.csv",
           "walk web.txt --source 0 --walkers 1e6 --steps 100 --restart 0.15 --output rank.csv",
           "walk trips.csv --source Oslo --target Rome --weighted --walkers 10 --steps 50 --walks -"},
          with_input_options(
              {{"",
                {{"source", "V[,V...]", "Where walkers start; several take turns"},
                 {"walkers", "N", "How many in all (default: 1)"},
                 {"steps", "L", "The most that each takes"},
                 {"seed", "S", "The same seed gives the same walks on any backend (default: 1)"},
                 {"target", "V", "A walker that arrives here stops"},
                 {"weighted", "", "Take each arc in proportion to its weight; --weights implies it"},
                 {"restart", "P", "The probability that a step leads back to the source"},
                 kJsonOption,
                 {"output", "FILE", "Write CSV: vertex,visits; - is standard output"},
                 {"walks", "FILE", "Write CSV: walker,step,vertex"},
                 kBackendOption}},
               report_options()}),
          walk_on_graph};
}

}  // namespace brushfire::cli
