// The commands that reduce many searches: centrality, accessibility, flows and diameter.

#include "commands.hpp"
#include "index_input.hpp"
#include "page/page.hpp"
#include "processes.hpp"
#include "results.hpp"
#include "search.hpp"

#include <brushfire/algorithms/accessibility.hpp>
#include <brushfire/algorithms/analyses/pivots.hpp>
#include <brushfire/algorithms/validator/analyses.hpp>
#include <brushfire/engine/edges.hpp>
#include <brushfire/loaders/vertex_list.hpp>

#include <algorithm>

namespace brushfire::cli {
namespace {

using detail::concat;
using detail::refuse;

const Option kValidateOption{"validate", "", "Check the result against Boost.Graph"};

[[noreturn]] void refuse_zero_cycle(const LoadedGraph& loaded, const std::vector<Vertex>& cycle) {
  constexpr std::size_t kMostNamed = 20;
  std::string shown;
  for (std::size_t i = 0; i < std::min(cycle.size(), kMostNamed); ++i)
    shown += shown_id(loaded.ids, cycle[i]) + " -> ";
  refuse("shortest paths cannot be counted, since the cycle ", shown,
         cycle.size() > kMostNamed ? "... -> " : "", shown_id(loaded.ids, cycle.front()),
         " adds nothing to a distance; --weights unit counts hops, and --drop-zeros drops arcs of weight 0");
}

/// One run of a command, from opening its files to its report.
class Analysis {
 public:
  Analysis(const Arguments& arguments, Processes& processes)
      : arguments_(arguments), processes_(processes), backend_(arguments.choice<Backend>("backend")) {
    processes.check_inputs(arguments);
    if (processes.leads()) {
      output_ = open_output(arguments, "output");
      page_ = open_report(arguments);
    }
    graph_.emplace(processes.load(arguments, true));
    directed_ = loaded().graph.directed();
    if (processes.leads()) coordinates_ = load_coordinates(arguments, loaded());
  }

  [[nodiscard]] LoadedGraph& loaded() { return graph_->loaded; }
  [[nodiscard]] double rounding() const { return rounding_of(*graph_); }
  /// During `run`, that of --index, if any.
  [[nodiscard]] const RouteIndex* index() const { return index_; }

  void run(std::uint64_t searches, const std::function<void(Context&, const AnalysisOptions&)>& call) {
    PlacedGraph placed = processes_.place(*graph_, backend_, searches);
    report.job.traverse_ms = placed.run([&](Context& context) {
      index_ = placed.index();
      ProgressBar bar;
      AnalysisOptions options{.hops = goes_by_hops(*graph_), .detail = processes_.partners()};
      if (processes_.leads()) options.progress = search_progress(bar);
      try {
        call(context, options);
      } catch (const CycleError& error) {
        refuse_zero_cycle(loaded(), error.cycle());
      }
    });
    report.job.setup = processes_.describe(placed);
    report.job.setup.directed = directed_;
  }

  void validate(const std::function<std::optional<std::string>()>& find_fault) {
    if (!arguments_.has("validate") || !processes_.leads()) return;
    fault_ = as_failure(loaded(), find_fault());
    report.job.valid = !fault_;
  }

  /// Says that the values are those of the graph's edges, and not of its vertices.
  void go_by_edges() { edges_ = list_edges(loaded().graph); }

  [[nodiscard]] std::string name_of(std::uint64_t place) {
    const VertexIds& ids = loaded().ids;
    if (!edges_) return "vertex " + shown_id(ids, static_cast<Vertex>(place));
    return concat("the arc from ", shown_id(ids, edges_->from[place]), " to ",
                  shown_id(ids, edges_->to[place]));
  }

  void compare(std::span<const double> values, const std::function<detail::Values()>& reference) {
    validate([&] {
      return detail::first_difference(values, reference(),
                                      [&](std::uint64_t place) { return name_of(place); });
    });
  }

  /// `exact` stands for `values` in the CSV file, if it is not empty.
  void deliver(std::string_view title, std::string_view column, std::span<const double> values,
               std::span<const std::int64_t> exact = {}) {
    if (!processes_.leads() || fault_) return;
    if (!values.empty()) {
      const auto top = static_cast<std::size_t>(std::ranges::max_element(values) - values.begin());
      report.facts.push_back(
          {"largest", exact.empty() ? Quantity(values[top]) : exact[top], "at " + name_of(top)});
    }
    if (output_) write(column, values, exact);
    if (page_) page_->write(as_html({loaded(), coordinates_, {}, {}}, report, {title, values, edges_}));
  }

  void finish() {
    if (processes_.leads()) conclude(arguments_, report, {output_.get(), page_.get()}, fault_);
  }

  AnalysisReport report;

 private:
  void write(std::string_view column, std::span<const double> values, std::span<const std::int64_t> exact) {
    const Stopwatch watch;
    const VertexIds& ids = loaded().ids;
    const auto format = [&](std::uint64_t begin, std::uint64_t end, detail::TableText& text) {
      for (std::uint64_t row = begin; row < end; ++row) {
        text.id(ids, edges_ ? edges_->from[row] : static_cast<Vertex>(row));
        if (edges_) text.id(ids, edges_->to[row]);
        exact.empty() ? text.number(values[row]) : text.number(exact[row]);
        text.end_row();
      }
    };
    ProgressBar bar({output_.get()});
    output_->write(concat(edges_ ? "source,target," : "vertex,", column, "\n"));
    detail::write_table(*output_, ',', values.size(), format, bar.listener());
    report.job.output_ms = watch.ms();
  }

  const Arguments& arguments_;
  Processes& processes_;
  Backend backend_;
  std::unique_ptr<OutputFile> output_, page_;
  std::optional<TimedGraph> graph_;
  const RouteIndex* index_ = nullptr;
  bool directed_;
  std::optional<detail::Coordinates> coordinates_;
  std::optional<EdgeList> edges_;
  std::optional<std::string> fault_;
};

struct Kind {
  std::string_view name;
  std::string_view title;
  Array<double> (*find)(Context&, const Pivots&, const AnalysisOptions&);  ///< Null for eccentricity.
  detail::Values (*reference)(const Graph&, const Pivots&);
};

template <bool OfEdges>
detail::Values brandes(const Graph& graph, const Pivots& sources) {
  return detail::reference_betweenness(graph, sources, OfEdges);
}

Kind kind_in(const Arguments& arguments) {
  const std::string& name = arguments.operand(0);
  if (arguments.has("arcs") && name == "betweenness")
    return {"", "Edge betweenness", edge_betweenness, brandes<true>};
  for (const Kind& kind : {Kind{"betweenness", "Betweenness", betweenness, brandes<false>},
                           {"closeness", "Closeness", closeness, detail::reference_closeness},
                           {"harmonic", "Harmonic centrality", harmonic, detail::reference_harmonic},
                           {"eccentricity", "Eccentricity", nullptr, detail::reference_eccentricity}}) {
    if (kind.name != name) continue;
    if (arguments.has("arcs")) refuse("--arcs is for betweenness, not for ", name);
    return kind;
  }
  refuse(detail::quote(name), " is none of betweenness, closeness, harmonic and eccentricity");
}

void find_centrality(const Arguments& arguments, Processes& processes) {
  const Kind kind = kind_in(arguments);
  const auto samples = arguments.count("samples");
  const std::uint64_t seed = arguments.count("seed").value_or(0);
  if (samples == 0U) refuse("--samples ", detail::quote(arguments.text("samples")), " is not 1 or more");
  if (samples && arguments.has("sources")) refuse("give --samples or --sources, not both");
  if (!samples && arguments.has("seed")) refuse("--seed needs --samples K");

  Analysis analysis(arguments, processes);
  const LoadedGraph& loaded = analysis.loaded();
  std::vector<Vertex> sources;
  if (arguments.has("sources")) sources = read_vertex_list(arguments.text("sources"), loaded);
  const Pivots pivots = samples ? Samples{*samples, seed} : sources.empty() ? Pivots() : sources;
  const std::uint64_t searches = detail::list_pivots(pivots, loaded.graph.vertices()).size();
  Distances found;
  analysis.run(searches, [&](Context& context, const AnalysisOptions& options) {
    found =
        kind.find != nullptr ? kind.find(context, pivots, options) : eccentricity(context, pivots, options);
  });
  const auto* exact = std::get_if<Array<std::int64_t>>(&found);
  const Array<double> values =
      exact != nullptr ? Array<double>(exact->size()) : std::get<Array<double>>(found);
  if (exact != nullptr) std::ranges::copy(*exact, values.begin());

  if (arguments.has("arcs")) analysis.go_by_edges();
  analysis.compare(values.span(), [&] { return kind.reference(loaded.graph, pivots); });
  analysis.report.facts.push_back({"searches", static_cast<std::int64_t>(searches)});
  analysis.deliver(kind.title, "value", values.span(),
                   exact != nullptr ? exact->span() : std::span<std::int64_t>());
  analysis.finish();
}

void find_accessibility(const Arguments& arguments, Processes& processes) {
  arguments.required("amounts");
  arguments.required("max-distance");
  const Radius radius = radius_in(arguments);
  const auto* whole = std::get_if<std::int64_t>(&radius);
  const Distance max_distance = whole != nullptr ? Distance(*whole) : std::get<double>(radius);
  const double decay = arguments.real("decay") == 0 ? 0 : arguments.positive("decay").value_or(0);

  Analysis analysis(arguments, processes);
  const LoadedGraph& loaded = analysis.loaded();
  const std::vector<double> amounts = detail::read_amounts(arguments.text("amounts"), loaded);
  Array<double> values;
  analysis.run(amounts.size(), [&](Context& context, const AnalysisOptions& options) {
    values = analysis.index() != nullptr
                 ? accessibility(*analysis.index(), amounts, max_distance, decay, options)
                 : accessibility(context, amounts, max_distance, decay, options);
  });
  analysis.compare(values.span(), [&] {
    if (analysis.rounding() == 0)
      return detail::reference_accessibility(loaded.graph, amounts, max_distance, decay);
    // An amount at the very limit may fall on either side of it.
    const auto within = [&](double factor) {
      return detail::reference_accessibility(loaded.graph, amounts, *arguments.real("max-distance") * factor,
                                             decay);
    };
    detail::Values nearest = within(1 - analysis.rounding());
    const detail::Values most = within(1 + analysis.rounding());
    for (std::size_t i = 0; i < most.size(); ++i)
      nearest[i] = std::min(std::max(values[i], nearest[i]), most[i]);
    return nearest;
  });
  analysis.deliver("Accessibility", "value", values.span());
  analysis.finish();
}

void find_flows(const Arguments& arguments, Processes& processes) {
  arguments.required("demand");
  Analysis analysis(arguments, processes);
  LoadedGraph& loaded = analysis.loaded();
  // Each way along an undirected edge has a flow of its own.
  loaded.graph = Graph(loaded.graph.offsets(), loaded.graph.targets(), loaded.graph.weights());
  std::vector<VertexPair> pairs;
  std::vector<double> amounts;
  std::vector<bool> is_source(loaded.graph.vertices());
  detail::read_demand(arguments.text("demand"), loaded, [&](Vertex source, Vertex target, double amount) {
    pairs.push_back({source, target});
    amounts.push_back(amount);
    is_source[source] = true;
  });
  Flows found;
  analysis.run(static_cast<std::uint64_t>(std::count(is_source.begin(), is_source.end(), true)),
               [&](Context& context, const AnalysisOptions& options) {
                 found = flows(context, pairs, amounts, options);
               });
  analysis.validate([&] {
    return detail::find_fault(loaded.graph, pairs, amounts, found,
                              [&](std::uint64_t vertex) { return analysis.name_of(vertex); });
  });
  analysis.go_by_edges();
  analysis.report.facts = {{"cost", found.cost, "in flow times weight"}, {"unserved", found.unserved}};
  analysis.deliver("Flows", "flow", found.of_edges.span());
  analysis.finish();
}

void find_diameter(const Arguments& arguments) {
  Processes alone;
  Analysis analysis(arguments, alone);
  const LoadedGraph& loaded = analysis.loaded();
  Diameter found;
  analysis.run(1,
               [&](Context& context, const AnalysisOptions& options) { found = diameter(context, options); });
  analysis.validate([&] { return detail::find_fault(loaded.graph, found); });
  analysis.report.facts = {{"diameter", found.length},
                           {"source", NamedVertex{&loaded.ids, found.source}},
                           {"target", NamedVertex{&loaded.ids, found.target}},
                           {"searches", static_cast<std::int64_t>(found.searches)}};
  analysis.finish();
}

/// A command's own options, and then those that all with a table have.
std::vector<OptionGroup> analysis_options(std::vector<Option> own, const std::string& columns) {
  own.insert(own.end(), {kValidateOption,
                         kJsonOption,
                         {"output", "FILE", "Write CSV: " + columns + "; - is standard output"},
                         kBackendOption});
  return with_input_options({{"", std::move(own)}, report_options()});
}

}  // namespace

Command centrality_command(Processes& processes) {
  return {"centrality",
          {"KIND", "GRAPH"},
          "Each vertex's betweenness, closeness, harmonic centrality or eccentricity",
          {"centrality betweenness roads.gr --samples 512 --arcs --output busy.csv",
           "centrality closeness friends.txt --undirected --weights unit --output -",
           "centrality harmonic roads.gr --report central.html --coordinates roads.co"},
          analysis_options({{"samples", "K", "Estimate from so many random sources"},
                            {"seed", "S", "Of that sample (default: 0)"},
                            {"sources", "FILE", "Sum over only these, with a vertex on each line"},
                            {"arcs", "", "The betweenness of edges: source,target,value"}},
                           "vertex,value"),
          [&processes](const Arguments& arguments) { find_centrality(arguments, processes); }};
}

Command accessibility_command(Processes& processes) {
  return {"accessibility",
          {"GRAPH"},
          "For each vertex, the sum of the amounts within a distance",
          {"accessibility roads.gr --amounts jobs.csv --max-distance 900 --output reach.csv",
           "accessibility roads.gr --amounts jobs.csv --max-distance 3600 --decay 0.002 --json"},
          analysis_options({{"amounts", "FILE", "A vertex and an amount on each line"},
                            {"max-distance", "D", "How far to look"},
                            {"decay", "B", "Weigh each amount by exp(-B * distance)"},
                            kIndexOption},
                           "vertex,value"),
          [&processes](const Arguments& arguments) { find_accessibility(arguments, processes); }};
}

Command flows_command(Processes& processes) {
  return {"flows",
          {"GRAPH"},
          "The flow on each arc, when every demand takes a shortest path",
          {"flows roads.gr --demand trips.csv --output flows.csv",
           "flows roads.gr --demand trips.csv --report traffic.html --coordinates roads.co"},
          analysis_options({{"demand", "FILE", "A source, a target and an amount on each line"}},
                           "source,target,flow"),
          [&processes](const Arguments& arguments) { find_flows(arguments, processes); }};
}

Command diameter_command() {
  return {"diameter",
          {"GRAPH"},
          "The largest finite distance, and a pair that has it",
          {"diameter roads.gr", "diameter friends.txt --undirected --weights unit --json"},
          with_input_options({{"", {kValidateOption, kJsonOption, kBackendOption}}}),
          find_diameter};
}

}  // namespace brushfire::cli
