#include "commands.hpp"
#include "page/page.hpp"
#include "placement.hpp"
#include "results.hpp"
#include "walk_files.hpp"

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
  options.p = arguments.positive("p").value_or(1);
  options.q = arguments.positive("q").value_or(1);
  for (const char* option : {"walkers", "walkers-each"}) {
    if (arguments.count(option) == 0U)
      refuse("--", option, " ", detail::quote(arguments.text(option)), " is not 1 or more");
  }
  if (arguments.has("walkers") && arguments.has("walkers-each"))
    refuse("--walkers counts them in all and --walkers-each for each source, so give only one");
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

/// Without sources, walkers start from every vertex.
Walks run_walks(PlacedGraph& placed, std::span<const Vertex> sources, WalkOptions options,
                OutputFile* walks_file, OutputFile* corpus_file, const LoadedGraph& loaded, double& ms) {
  std::optional<WalkTable> table;
  std::optional<WalkCorpus> corpus;
  if (walks_file != nullptr) table.emplace(*walks_file, loaded.ids);
  if (corpus_file != nullptr) corpus.emplace(*corpus_file, loaded);
  ProgressBar bar({walks_file, corpus_file});
  const ProgressListener progress = bar.listener();
  if (!table && !corpus) {
    options.poll = bar.ticker("walking");
  } else {
    options.record = [&](std::uint64_t walker, std::uint64_t first_step, std::span<const Vertex> vertices) {
      placed.stay();
      if (table) table->add(walker, first_step, vertices);
      if (corpus) corpus->add(first_step, vertices);
      if (progress) progress("walking", walker, options.walkers);
    };
  }
  Walks walks;
  ms = placed.run([&](Context& context) {
    walks = sources.empty() ? walk(context, std::nullopt, options) : walk(context, sources, options);
  });
  if (table) table->finish();
  if (corpus) corpus->finish();
  return walks;
}

void walk_on_graph(const Arguments& arguments) {
  if (!arguments.has("source") && !arguments.has("walkers-each"))
    refuse("walk needs --source V[,V...], or --walkers-each N to start from every vertex");
  WalkOptions options = walk_options(arguments);
  const PrepareOptions prepare{.backend = arguments.choice<Backend>("backend"),
                               .hops = false,
                               .weights = options.weighted,
                               .indexes = false};
  const auto output = open_output(arguments, "output");
  const auto walks_file = open_output(arguments, "walks");
  const auto corpus_file = open_output(arguments, "corpus");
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
  if (const auto each = arguments.count("walkers-each")) {
    const std::uint64_t starts = sources.empty() ? loaded.graph.vertices() : sources.size();
    if (__builtin_mul_overflow(*each, starts, &options.walkers))
      refuse("--walkers-each ", *each, " on ", starts, " sources is more walkers than 64 bits count");
  }
  const auto coordinates = load_coordinates(arguments, loaded);

  PlacedGraph placed(graph, prepare, Workload::of_walks(options.walkers, options.steps));
  double ms = 0;
  const Walks walks = run_walks(placed, sources, options, walks_file.get(), corpus_file.get(), loaded, ms);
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
  conclude(arguments, report, {output.get(), walks_file.get(), corpus_file.get(), page.get()});
}

}  // namespace

Command walk_command() {
  return {"walk",
          {"GRAPH"},
          "Random walks, and how often they visit each vertex",
          {"walk grid.mtx --source 1 --walkers 100000 --steps 1000 --seed 7 --output visits.csv",
           "walk web.txt --source 0 --walkers 1e6 --steps 100 --restart 0.15 --output rank.csv",
           "walk trips.csv --source Oslo --target Rome --weighted --walkers 10 --steps 50 --walks -",
           "walk friends.txt --undirected --walkers-each 10 --steps 80 --p 0.5 --q 2 --corpus walks.txt"},
          with_input_options(
              {{"",
                {{"source", "V[,V...]", "Where walkers start; several take turns"},
                 {"walkers", "N", "How many in all (default: 1)"},
                 {"walkers-each", "N", "How many from each source, or without --source from every vertex"},
                 {"steps", "L", "The most that each takes"},
                 {"seed", "S", "The same seed gives the same walks on any backend (default: 1)"},
                 {"target", "V", "A walker that arrives here stops"},
                 {"weighted", "", "Take each arc in proportion to its weight; --weights implies it"},
                 {"restart", "P", "The probability that a step leads back to the source"},
                 {"p", "P", "node2vec: divides the odds of a step back (default: 1)"},
                 {"q", "Q", "node2vec: divides those of a step away from the last vertex (default: 1)"},
                 kJsonOption,
                 {"output", "FILE", "Write CSV: vertex,visits; - is standard output"},
                 {"walks", "FILE", "Write CSV: walker,step,vertex"},
                 {"corpus", "FILE", "Write each walk as a line of ids, as word2vec reads them"},
                 kBackendOption}},
               report_options()}),
          walk_on_graph};
}

}  // namespace brushfire::cli
