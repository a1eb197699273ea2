#include "processes.hpp"

#include "index_input.hpp"
#include "search.hpp"

#include <brushfire/loaders/assembly/graph_access.hpp>
#include <brushfire/loaders/assembly/value_rule.hpp>
#include <brushfire/loaders/io/message.hpp>

#include <algorithm>

namespace brushfire::cli {
namespace {

using detail::refuse;

// Labels, queues and results, and Boost.Graph's.
constexpr std::uint64_t kBytesPerVertex = 48;

/// A reader of text has named the line by now. This is for binary files, mirrors and sums.
void require_costs(const LoadedGraph& loaded) {
  const Graph& graph = loaded.graph;
  detail::with_weights(graph, [&](const auto& weights) {
    const auto bad = std::find_if(weights.begin(), weights.end(), [](auto weight) { return weight < 0; });
    if (bad == weights.end()) return;
    const auto arc = static_cast<std::uint64_t>(bad - weights.begin());
    refuse(loaded.reading.name, ": the arc from ", shown_id(loaded.ids, detail::row_of(graph, arc)), " to ",
           shown_id(loaded.ids, graph.targets()[arc]), " has the weight ", detail::wide_weight(weights, arc),
           detail::kNoCost);
  });
}

}  // namespace

void Processes::check_inputs(const Arguments& arguments) {
  int readers = arguments.graph() == "-" ? 1 : 0;
  for (const char* option : kInputFileOptions) readers += arguments.text(option) == "-" ? 1 : 0;
  if (readers > 1) refuse("only one of the files can be standard input");
  if (readers > 0 && partners() != nullptr && partners()->count > 1)
    refuse("every rank reads the files, so none can be standard input");
}

TimedGraph Processes::load(const Arguments& arguments, bool costs) {
  costs |= arguments.has("index");
  LoadOptions options = load_options(arguments, Purpose::kLengths);
  options.no_negative_weights = costs;
  options.spare_bytes_per_vertex = kBytesPerVertex;
  const std::string& path = arguments.graph();
  watch_mapped_file(path);
  const Stopwatch watch;
  TimedGraph graph{leads() ? load_input(path, options) : load_graph(path, options), watch.ms()};
  if (costs) require_costs(graph.loaded);
  check_radius(arguments, graph.loaded.reading, [&] { return has_negative_weight(graph.loaded.graph); });
  attach_index(arguments, graph);
  return graph;
}

PlacedGraph Processes::place(const TimedGraph& graph, Backend asked, std::uint64_t searches) {
  const Workload workload = (graph.index ? Workload::of_sweeps : Workload::of_searches)(
      searches / (partners() != nullptr ? partners()->count : 1), graph.loaded.graph);
  if ((asked == Backend::kAuto ? workload.favours : asked) == Backend::kGpu) choose_card();
  const bool hops = goes_by_hops(graph);
  return {graph, {.backend = asked, .hops = hops, .weights = !hops}, workload};
}

Setup Processes::describe(const PlacedGraph& placed) {
  Setup setup = placed.setup();
  if (partners() == nullptr) return setup;
  setup.extra_keys.emplace_back("/ranks", std::uint64_t{partners()->count});
  setup.extra_rows.emplace_back("ranks", detail::concat(partners()->count, ", each with the whole graph"));
  return setup;
}

std::function<void(std::size_t, std::size_t)> search_progress(ProgressBar& bar) {
  const ProgressListener listener = bar.listener();
  if (!listener) return {};
  return [listener](std::size_t done, std::size_t total) { listener("searching", done, total); };
}

}  // namespace brushfire::cli
