#include "search.hpp"

#include "console.hpp"
#include "distance_tally.hpp"
#include "graph_input.hpp"
#include "results.hpp"

#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/negative_cycle.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/loaders/assembly/graph_access.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/table_writer.hpp>
#include <brushfire/loaders/text/number.hpp>

#include <algorithm>

namespace brushfire::cli {
namespace {

// Labels, frontiers, indexes and results on the CPU; and the validator's own copies of them.
constexpr std::uint64_t kSearchBytesPerVertex = 80;
constexpr std::uint64_t kValidatorBytesPerVertex = 32;

template <class Length>
Summary summarize_array(const Array<Length>& distances) {
  std::vector<DistanceTally<Length>> blocks(detail::divide_up(distances.size(), detail::kRangeItems));
  detail::for_each_range(distances.size(), [&](std::size_t begin, std::size_t end) {
    blocks[begin / detail::kRangeItems] =
        DistanceTally<Length>::of(distances.span().subspan(begin, end - begin));
  });
  return DistanceTally<Length>::summary_of(blocks);
}

}  // namespace

OptionGroup strategy_options(bool for_hops, bool for_weights) {
  OptionGroup group{"Strategy",
                    {kBackendOption,
                     {"enqueue", "auto|queue|compact", "Force the way to gather a frontier"},
                     {"dedup", "auto|marks|sort", "Force the way to keep a frontier unique"}}};
  if (for_hops) group.options.push_back({"direction", "auto|push|pull", "Force the direction of bfs"});
  if (for_weights) group.options.push_back({"delta", "D", "Force the width of sssp's buckets"});
  return group;
}

std::vector<OptionGroup> traversal_options(bool hops) {
  return with_input_options(
      {{"",
        {{"source", "V[,V...]", "Where to start, in the file's own ids"},
         {"target", "V[,V...]", "Give the routes to these, and stop once they are settled"},
         {"max-distance", "D", "Leave what is farther unreached"},
         {"deterministic", "", "Give the same parents on every run and backend"},
         {"validate", "", "Check every distance and parent against Boost.Graph"},
         {"json", "", "Print one JSON object in place of the summary"},
         {"output", "FILE", "Write CSV: vertex,distance,parent; - is standard output"},
         {"trace", "FILE", "Write each round's step, size and time as JSON"},
         {"nearest", "", "Add each vertex's nearest source to the CSV"}}},
       report_options(),
       strategy_options(hops, !hops)});
}

std::vector<OptionGroup> bench_options() {
  return with_input_options({{"",
                              {{"sources", "FILE", "A vertex on each line"},
                               {"parents", "", "Also build the tree of parents"},
                               {"validate", "", "Check each run against Boost.Graph; implies --parents"},
                               {"json", "", "Print one JSON object in place of the table"}}},
                             strategy_options(true, true)});
}

Radius radius_in(const Arguments& arguments) {
  const auto real = arguments.real("max-distance");
  if (!real) return {};
  const auto whole = detail::parse_number(arguments.text("max-distance")).whole();
  return whole ? Radius(*whole) : Radius(*real);
}

SearchPlan::SearchPlan(const Arguments& arguments, Metric search_metric)
    : metric(search_metric), validate(arguments.has("validate")) {
  const bool hops = metric == Metric::kHops;
  if (arguments.has(hops ? "delta" : "direction"))
    detail::refuse(hops ? "--delta is for sssp" : "--direction is for bfs");
  options.parents =
      validate || arguments.has("output") || arguments.has("parents") || arguments.has("target");
  options.deterministic = arguments.has("deterministic");
  options.trace = arguments.has("trace") || arguments.has("report");
  options.max_distance = radius_in(arguments);
  options.enqueue = arguments.choice<Enqueue>("enqueue");
  options.dedup = arguments.choice<Dedup>("dedup");
  options.direction = arguments.choice<Direction>("direction");
  options.delta = arguments.positive("delta").value_or(0);
  prepare.backend = arguments.choice<Backend>("backend");
  prepare.hops = hops;
  prepare.weights = !hops;
}

SearchPlan plan_traversal(const Arguments& arguments) {
  const SearchPlan plan(arguments, arguments.command() == "bfs" ? Metric::kHops : Metric::kWeights);
  arguments.required("source");
  if (arguments.has("nearest") && !arguments.has("output"))
    detail::refuse("--nearest adds a column to the CSV, so it needs --output FILE");
  return plan;
}

SearchPlan plan_bench(const Arguments& arguments) {
  const std::string& algorithm = arguments.operand(0);
  if (algorithm != "bfs" && algorithm != "sssp")
    detail::refuse("bench times bfs or sssp, not ", detail::quote(algorithm));
  const SearchPlan plan(arguments, algorithm == "bfs" ? Metric::kHops : Metric::kWeights);
  arguments.required("sources");
  return plan;
}

bool has_negative_weight(const Graph& graph) {
  bool found = false;
  detail::with_weights(graph, [&](const auto& weights) {
    found = std::any_of(weights.begin(), weights.end(), [](auto weight) { return weight < 0; });
  });
  return found;
}

void check_radius(const Arguments& arguments, const Reading& file, const std::function<bool()>& is_signed) {
  if (arguments.real("max-distance").value_or(0) >= 0 || is_signed()) return;
  detail::refuse("--max-distance ", detail::quote(arguments.text("max-distance")),
                 " is negative, but no distance in ", file.name, " can be");
}

TimedGraph load_for_search(const Arguments& arguments, const std::string& path, Metric metric) {
  TimedGraph graph =
      load_timed(arguments, path, metric == Metric::kHops ? Purpose::kHops : Purpose::kLengths,
                 kSearchBytesPerVertex + (arguments.has("validate") ? kValidatorBytesPerVertex : 0));
  check_radius(arguments, graph.loaded.reading, [&] { return has_negative_weight(graph.loaded.graph); });
  return graph;
}

VertexNamer namer_of(const VertexIds& ids) {
  return [&ids](Vertex vertex) { return shown_id(ids, vertex); };
}

std::optional<std::string> as_failure(const LoadedGraph& loaded, const std::optional<std::string>& fault) {
  return fault ? std::optional(loaded.reading.name + ": validation failed: " + *fault) : std::nullopt;
}

Searcher::Result Searcher::run(std::span<const Vertex> sources, std::span<const Vertex> targets, Poll poll) {
  Options options = plan_.options;
  options.targets = targets;
  options.poll = std::move(poll);
  std::optional<Paths> paths;
  const double ms = placed_.run([&](Context& context) {
    try {
      paths.emplace(plan_.metric == Metric::kHops ? bfs(context, sources, options)
                                                  : sssp(context, sources, options));
    } catch (const NegativeCycleError& error) {
      const auto fault = plan_.validate
                             ? find_cycle_fault(loaded_.graph, sources, error.cycle(), namer_of(loaded_.ids))
                             : std::nullopt;
      if (fault) throw std::runtime_error(*as_failure(loaded_, fault));
      throw;
    }
  });
  return {std::move(*paths), ms};
}

void write_paths(OutputFile& file, const VertexIds& ids, Vertex first, const Distances& distances,
                 std::span<const Vertex> parents, std::span<const Vertex> origins) {
  const auto write = [&]<class Length>(const Array<Length>& array) {
    const auto format = [&](std::uint64_t begin, std::uint64_t end, detail::TableText& text) {
      for (std::uint64_t row = begin; row < end; ++row) {
        text.id(ids, static_cast<Vertex>(first + row));
        if (array[row] == kUnreached<Length>) {
          text.word("inf");
          text.word("");
          if (!origins.empty()) text.word("");
        } else {
          text.number(array[row]);
          text.id(ids, parents[row]);
          if (!origins.empty()) text.id(ids, origins[row]);
        }
        text.end_row();
      }
    };
    ProgressBar bar({&file});
    detail::write_table(file, ',', array.size(), format, bar.listener());
  };
  std::visit(write, distances);
}

Summary summarize(const Distances& distances) {
  return std::visit([](const auto& array) { return summarize_array(array); }, distances);
}

void hint_at_direction(const Arguments& arguments, const TraversalReport& report) {
  const auto is_reached = [](const Route& route) { return route.distance.has_value(); };
  const bool stopped_early = arguments.has("max-distance") ||
                             (!report.routes.empty() && std::ranges::all_of(report.routes, is_reached));
  const std::uint64_t reached = report.summary.reached;
  if (stopped_early || !report.setup.directed || 2 * reached >= report.setup.vertices) return;
  tell("hint", detail::concat(
                   "the graph is directed, and only ", reached, " of its ", report.setup.vertices,
                   " vertices were reached; --undirected follows arcs both ways, and --reverse backwards"));
}

}  // namespace brushfire::cli
