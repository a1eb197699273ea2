#include "commands.hpp"
#include "console.hpp"
#include "graph_input.hpp"
#include "reports.hpp"

#include <brushfire/loaders/assembly/graph_access.hpp>

#include <algorithm>
#include <cmath>

namespace brushfire::cli {
namespace {

template <class Offset>
void survey_structure(const Graph& graph, const Array<const Offset>& offsets, InfoReport& report) {
  report.bytes += offsets.span().size_bytes() + graph.targets().span().size_bytes();
  if (graph.vertices() == 0) return;
  std::vector<Vertex> in_degrees(graph.directed() ? graph.vertices() : 0);
  if (graph.directed()) {
    for (const Vertex target : graph.targets()) ++in_degrees[target];
  }
  report.out_degrees.min = report.in_degrees.min = graph.arcs();
  const auto include = [](InfoReport::Degrees& range, std::uint64_t degree) {
    range = {std::min(range.min, degree), std::max(range.max, degree)};
  };
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    const auto row = graph.targets().span().subspan(offsets[v], offsets[v + 1] - offsets[v]);
    const std::uint64_t in_degree = graph.directed() ? in_degrees[v] : row.size();
    include(report.out_degrees, row.size());
    include(report.in_degrees, in_degree);
    report.isolated += row.empty() && in_degree == 0 ? 1 : 0;
    report.self_loops += static_cast<std::uint64_t>(std::count(row.begin(), row.end(), v));
  }
  report.mean_degree = static_cast<double>(graph.arcs()) / graph.vertices();
}

template <class Weight>
void survey_weights(const Array<const Weight>& weights, InfoReport& report) {
  using Wide = std::conditional_t<std::is_integral_v<Weight>, std::int64_t, double>;
  report.weights = std::is_integral_v<Weight> ? Field::kInteger : Field::kReal;
  report.bytes += weights.span().size_bytes();
  std::optional<std::pair<Wide, Wide>> range;
  for (const Wide weight : weights) {
    if (std::isnan(weight)) {
      ++report.nan_weights;
      continue;
    }
    report.negative_weights += weight < 0 ? 1 : 0;
    report.zero_weights += weight == 0 ? 1 : 0;
    range = range ? std::pair(std::min(range->first, weight), std::max(range->second, weight))
                  : std::pair(weight, weight);
  }
  if (range) report.weight_range = *range;
}

std::uint64_t bytes_of(const VertexIds& ids) {
  if (std::holds_alternative<VertexIds::Consecutive>(ids.storage())) return 0;
  const auto* texts = std::get_if<VertexIds::Texts>(&ids.storage());
  return ids.size() * sizeof(std::uint64_t) + (texts != nullptr ? texts->bytes.size() : 0);
}

void info(const Arguments& arguments) {
  const Stopwatch watch;
  const LoadedGraph loaded = load_input(arguments, arguments.operand(0), Purpose::kSurvey, sizeof(Vertex));
  InfoReport report{loaded};
  report.load_ms = watch.ms();
  report.bytes = bytes_of(loaded.ids);
  if (loaded.reading.field == Field::kComplex && !arguments.has("weights")) report.weights = Field::kComplex;
  std::visit([&](const auto& offsets) { survey_structure(loaded.graph, offsets, report); },
             loaded.graph.offsets());
  detail::with_weights(loaded.graph, [&](const auto& weights) { survey_weights(weights, report); });
  print(arguments.has("json") ? as_json(report) : as_text(report));
}

}  // namespace

Command info_command() {
  return {"info",
          {"GRAPH"},
          "How a file is read, with its degrees and weights",
          {"info edges.csv", "info Lederberg.tar.gz --json", "info - --format dimacs < roads.gr"},
          with_input_options({{"", {{"json", "", "Print one JSON object in place of the summary"}}}}),
          info};
}

}  // namespace brushfire::cli
