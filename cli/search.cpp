#include "search.hpp"

#include "console.hpp"
#include "graph_input.hpp"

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

bool has_negative_weight(const Graph& graph) {
  bool found = false;
  detail::with_weights(graph, [&](const auto& weights) {
    found = std::any_of(weights.begin(), weights.end(), [](auto weight) { return weight < 0; });
  });
  return found;
}

/// Partial sums are added in a fixed order, so that the rounding does not depend on the threads.
template <class Length>
Summary summarize_array(const Array<Length>& distances) {
  struct Tally {
    std::uint64_t reached = 0;
    Length largest = std::numeric_limits<Length>::lowest();
    std::conditional_t<std::is_integral_v<Length>, __int128_t, double> sum = 0;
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
      if (distances[v] != kUnreached<Length>) tally.add({1, distances[v], distances[v]});
    }
    tallies[begin / detail::kRangeItems] = tally;
  });
  Tally total;
  for (const Tally& tally : tallies) total.add(tally);
  const auto sum = static_cast<Length>(total.sum);
  return {total.reached, total.reached > 0 ? total.largest : 0,
          sum == total.sum ? Quantity(sum) : Quantity(static_cast<double>(total.sum))};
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

TimedGraph load_for_search(const Arguments& arguments, const std::string& path, Metric metric) {
  TimedGraph graph =
      load_timed(arguments, path, metric == Metric::kHops ? Purpose::kHops : Purpose::kLengths,
                 kSearchBytesPerVertex + (arguments.has("validate") ? kValidatorBytesPerVertex : 0));
  if (arguments.real("max-distance").value_or(0) < 0 && !has_negative_weight(graph.loaded.graph)) {
    detail::refuse("--max-distance ", detail::quote(arguments.text("max-distance")),
                   " is negative, but no distance in ", graph.loaded.reading.name, " can be");
  }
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
    const auto format = [&](std::uint64_t begin, std::uint64_t end, TableText& text) {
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
    write_table(file, ',', array.size(), format, bar.listener());
  };
  std::visit(write, distances);
}

Summary summarize(const Distances& distances) {
  return std::visit([](const auto& array) { return summarize_array(array); }, distances);
}

}  // namespace brushfire::cli
