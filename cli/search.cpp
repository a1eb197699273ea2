#include "search.hpp"

#include "console.hpp"
#include "graph_input.hpp"

#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/table_writer.hpp>

#include <algorithm>

namespace brushfire::cli {
namespace {

// Labels, frontiers, indexes and results on the CPU; and the validator's own copies of them.
constexpr std::uint64_t kSearchBytesPerVertex = 80;
constexpr std::uint64_t kValidatorBytesPerVertex = 32;

/// The library does not know which file its graph came from.
template <class Call>
auto naming_file(const LoadedGraph& loaded, Call call) {
  try {
    return call();
  } catch (const InputError& error) {
    detail::refuse(loaded.reading.name, ": ", error.what());
  }
}

/// Partial sums are added in a fixed order, so that the rounding does not depend on the threads.
template <class Distance>
Summary summarize_array(const Array<Distance>& distances) {
  struct Tally {
    std::uint64_t reached = 0;
    Distance largest = 0;
    std::conditional_t<std::is_integral_v<Distance>, __int128_t, double> sum = 0;
    void add(const Tally& other) {
      reached += other.reached;
      largest = std::max(largest, other.largest);
      sum += other.sum;
    }
  };
  std::vector<Tally> tallies(detail::divide_up(distances.size(), detail::kRangeItems));
  detail::for_each_range(distances.size(), [&](std::size_t begin, std::size_t end) {
    Tally tally;
    for (std::size_t v = begin; v < end; ++v) {
      const bool reached = distances[v] != kUnreached<Distance>;
      const Distance distance = reached ? distances[v] : 0;
      tally.add({reached ? 1U : 0U, distance, distance});
    }
    tallies[begin / detail::kRangeItems] = tally;
  });
  Tally total;
  for (const Tally& tally : tallies) total.add(tally);
  const auto sum = static_cast<Distance>(total.sum);
  return {total.reached, total.largest,
          sum == total.sum ? Quantity(sum) : Quantity(static_cast<double>(total.sum))};
}

}  // namespace

OptionGroup strategy_options(bool for_hops, bool for_weights) {
  OptionGroup group{"Strategy",
                    {{"backend", "auto|gpu|cpu", "Where to run; gpu never falls back"},
                     {"enqueue", "auto|queue|compact", "Force the way to gather a frontier"},
                     {"dedup", "auto|marks|sort", "Force the way to keep a frontier unique"}}};
  if (for_hops) group.options.push_back({"direction", "auto|push|pull", "Force the direction of bfs"});
  if (for_weights) group.options.push_back({"delta", "D", "Force the width of sssp's buckets"});
  return group;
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

std::vector<OptionGroup> bench_options() {
  return with_input_options({{"",
                              {{"sources", "FILE", "A vertex on each line"},
                               {"parents", "", "Also build the tree of parents"},
                               {"validate", "", "Check each run against Boost.Graph; implies --parents"},
                               {"json", "", "Print one JSON object in place of the table"}}},
                             strategy_options(true, true)});
}

SearchPlan::SearchPlan(const Arguments& arguments, Metric search_metric)
    : metric(search_metric), validate(arguments.has("validate")) {
  const bool hops = metric == Metric::kHops;
  if (arguments.has(hops ? "delta" : "direction"))
    detail::refuse(hops ? "--delta is for sssp" : "--direction is for bfs");
  options.parents = validate || arguments.has("output") || arguments.has("parents");
  options.trace = arguments.has("trace");
  options.enqueue = arguments.choice<Enqueue>("enqueue");
  options.dedup = arguments.choice<Dedup>("dedup");
  options.direction = arguments.choice<Direction>("direction");
  options.delta = arguments.positive("delta").value_or(0);
  prepare.backend = arguments.choice<Backend>("backend");
  prepare.hops = hops;
  prepare.weights = !hops;
}

TimedGraph load_for(const SearchPlan& plan, const Arguments& arguments, const std::string& path) {
  const Stopwatch watch;
  return {load_input(arguments, path, plan.metric == Metric::kHops ? Purpose::kHops : Purpose::kLengths,
                     kSearchBytesPerVertex + (plan.validate ? kValidatorBytesPerVertex : 0)),
          watch.ms()};
}

Searcher::Searcher(const SearchPlan& plan, const TimedGraph& graph)
    : plan_(plan),
      graph_(graph),
      context_(naming_file(graph.loaded, [&] { return PreparedGraph(graph.loaded.graph, plan.prepare); })) {}

Searcher::Result Searcher::run(std::span<const Vertex> sources) {
  return naming_file(graph_.loaded, [&] {
    const Stopwatch watch;
    return Result{plan_.metric == Metric::kHops ? bfs(context_, sources, plan_.options)
                                                : sssp(context_, sources, plan_.options),
                  watch.ms()};
  });
}

std::optional<std::string> Searcher::find_fault_in(std::span<const Vertex> sources,
                                                   const Distances& distances,
                                                   std::span<const Vertex> parents) const {
  const LoadedGraph& loaded = graph_.loaded;
  const auto fault = find_fault(loaded.graph, plan_.metric, sources, distances, parents,
                                [&](Vertex v) { return loaded.ids.spell(v); });
  return fault ? std::optional(loaded.reading.name + ": validation failed: " + *fault) : std::nullopt;
}

Setup setup_of(const TimedGraph& graph, const Context& context) {
  const PreparedGraph& prepared = context.graph();
  Setup setup;
  setup.graph_name = graph.loaded.reading.name;
  setup.vertices = graph.loaded.graph.vertices();
  setup.arcs = graph.loaded.graph.arcs();
  setup.directed = graph.loaded.graph.directed();
  setup.backend = prepared.backend();
  setup.device = prepared.device();
  setup.backend_reason = prepared.backend_reason();
  setup.device_bytes = context.device_bytes();
  setup.load_ms = graph.ms;
  setup.upload_ms = prepared.upload_ms();
  setup.prepare_ms = prepared.prepare_ms();
  return setup;
}

void write_paths(OutputFile& file, const VertexIds& ids, Vertex first, const Distances& distances,
                 std::span<const Vertex> parents) {
  const auto write = [&]<class Distance>(const Array<Distance>& array) {
    const auto format = [&](std::uint64_t begin, std::uint64_t end, TableText& text) {
      for (std::uint64_t row = begin; row < end; ++row) {
        text.id(ids, static_cast<Vertex>(first + row));
        if (array[row] == kUnreached<Distance>) {
          text.word("inf");
          text.word("");
        } else {
          text.number(array[row]);
          text.id(ids, parents[row]);
        }
        text.end_row();
      }
    };
    ProgressBar bar;
    write_table(file, ',', array.size(), format, file.path() == "-" ? Progress() : bar.listener());
  };
  std::visit(write, distances);
}

Summary summarize(const Distances& distances) {
  return std::visit([](const auto& array) { return summarize_array(array); }, distances);
}

}  // namespace brushfire::cli
