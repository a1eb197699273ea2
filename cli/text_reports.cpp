#include "reports.hpp"

#include <brushfire/loaders/io/message.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace brushfire::cli {
namespace {

std::string spell(const Quantity& quantity) {
  return std::visit([](auto value) { return fmt::format("{}", value); }, quantity);
}

std::string row(std::string_view label, std::string_view text) {
  return fmt::format("{:<12}{}\n", label, text);
}

std::string size_of(std::uint64_t vertices, std::uint64_t arcs, bool directed) {
  return fmt::format("{} vertices, {} arcs, {}", vertices, arcs, directed ? "directed" : "undirected");
}

std::string size_of(const Graph& graph) { return size_of(graph.vertices(), graph.arcs(), graph.directed()); }

std::string spell(const Columns::Column& column) {
  if (const auto* name = std::get_if<std::string>(&column)) return detail::quote(*name);
  const auto* number = std::get_if<std::uint64_t>(&column);
  return number != nullptr ? fmt::format("column {}", *number) : "none";
}

/// A format without columns leaves nothing to choose.
std::string describe(const Columns& columns) {
  if (std::holds_alternative<std::monostate>(columns.source)) return "";
  return row("columns", fmt::format("source {}, target {}, weight {}", spell(columns.source),
                                    spell(columns.target), spell(columns.weight)));
}

std::string describe(const Setup& setup) {
  const std::string& reason = setup.backend_reason;
  std::string text =
      row("graph", setup.graph_name + ": " + size_of(setup.vertices, setup.arcs, setup.directed)) +
      describe(setup.columns) +
      row("backend",
          fmt::format("{} ({}){}{}", setup.backend_name(), setup.device, reason.empty() ? "" : ": ", reason));
  for (const auto& [label, value] : setup.extra_rows) text += row(label, value);
  return text;
}

std::string describe(const std::vector<Route>& routes, const VertexIds& ids) {
  std::string text;
  for (const auto& [target, distance, vertices] : routes) {
    std::string way = distance ? fmt::format("distance {}: ", spell(*distance)) : "not reached";
    for (const Vertex& vertex : vertices)
      way += (&vertex == vertices.data() ? "" : " -> ") + shown_id(ids, vertex);
    text += row("route", fmt::format("to {}, {}", shown_id(ids, target), way));
  }
  return text;
}

std::string setup_times(const Setup& setup) {
  const bool uploaded = setup.backend == Backend::kGpu;
  return fmt::format("load {:.2f} ms, {}prepare {:.2f} ms", setup.load_ms,
                     uploaded ? fmt::format("upload {:.2f} ms, ", setup.upload_ms) : "", setup.prepare_ms);
}

std::string verdict(const Setup& setup, std::optional<bool> valid) {
  return valid ? row("validation", *valid ? "valid: " + setup.proof : "FAILED") : "";
}

std::string describe(const JobReport& job, std::string_view work, const std::string& rows) {
  return describe(job.setup) + rows +
         row("time", fmt::format("{}, {} {:.3f} ms", setup_times(job.setup), work, job.traverse_ms)) +
         verdict(job.setup, job.valid);
}

std::string share(std::uint64_t part, std::uint64_t whole, std::string_view things) {
  const double percent = whole > 0 ? 100 * static_cast<double>(part) / static_cast<double>(whole) : 0;
  return fmt::format("{} of {} {} ({:.1f}%)", part, whole, things, percent);
}

}  // namespace

std::string shown_id(const VertexIds& ids, Vertex vertex) {
  return ids.are_text() ? detail::quote(ids.spell(vertex)) : ids.spell(vertex);
}

std::string grouped(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string brief(double number, int digits) {
  const double rounded = std::strtod(fmt::format("{:.{}g}", number, digits).c_str(), nullptr);
  for (const auto& [unit, suffix] :
       {std::pair(1e12, "T"), std::pair(1e9, "G"), std::pair(1e6, "M"), std::pair(1e3, "k")}) {
    const bool fits =
        std::abs(rounded) >= std::max(unit, std::pow(10, digits)) && std::abs(rounded) < 1000 * unit;
    if (fits) return fmt::format("{:.{}g}{}", rounded / unit, digits, suffix);
  }
  return fmt::format("{:.{}g}", rounded, digits);
}

double BenchReport::median_ms() const {
  std::vector<double> times;
  times.reserve(runs.size());
  for (const Run& run : runs) times.push_back(run.ms);
  std::sort(times.begin(), times.end());
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

std::string as_text(const TraversalReport& report) {
  const auto& [reached, largest, sum] = report.summary;
  return describe(
      {report.setup, report.traverse_ms, report.output_ms, report.valid}, "traverse",
      row("reached", fmt::format("{} in {} rounds", share(reached, report.setup.vertices, "vertices"),
                                 report.statistics.rounds)) +
          row("distances", fmt::format("largest {}, sum {}", spell(largest), spell(sum))) +
          describe(report.routes, report.ids));
}

std::string as_text(const WalkReport& report) {
  return describe(
      report.job, "walk",
      row("steps",
          fmt::format("{} by {} walkers, with the seed {}", report.steps, report.walkers, report.seed)) +
          row("visited", share(report.visited, report.job.setup.vertices, "vertices")) +
          (report.has_target ? row("arrived", share(report.arrived, report.walkers, "walkers")) : ""));
}

std::string as_text(const ComponentsReport& report) {
  return describe(report.job, "traverse",
                  row("components", std::to_string(report.components)) +
                      row("largest", share(report.largest, report.job.setup.vertices, "vertices")));
}

std::string as_text(const CoresReport& report) {
  return describe(report.job, "traverse", row("largest", "core number " + std::to_string(report.largest)));
}

std::string as_text(const OrderReport& report) {
  return describe(report.job, "traverse", row("levels", std::to_string(report.levels)));
}

std::string as_text(const DistancesReport& report) {
  return describe(report.job, "traverse", row("reachable", share(report.reachable, report.pairs, "pairs")));
}

std::string as_text(const AnalysisReport& report) {
  std::string rows;
  for (const auto& [key, value, remark] : report.facts) {
    const auto* named = std::get_if<NamedVertex>(&value);
    if (named == nullptr)
      rows += row(key, spell(std::get<Quantity>(value)) + (remark.empty() ? "" : ", " + remark));
    if (named != nullptr && named->vertex != kNoVertex)
      rows += row(key, shown_id(*named->ids, named->vertex));
  }
  return describe(report.job, report.work, rows);
}

std::string as_text(const BenchReport& report) {
  constexpr std::string_view kColumns = "{:>12} {:>10} {:>8} {:>12} {:>14} {:>20}\n";
  std::string table = fmt::format(kColumns, "source", "ms", "rounds", "reached", "largest", "sum");
  for (const BenchReport::Run& run : report.runs) {
    table +=
        fmt::format(kColumns, report.ids.spell(run.source), fmt::format("{:.3f}", run.ms), run.rounds,
                    run.summary.reached, spell(run.summary.max_distance), spell(run.summary.sum_distance));
  }
  return describe(report.setup) + row("time", setup_times(report.setup)) + "\n" + table + "\n" +
         row("median", fmt::format("{:.3f} ms", report.median_ms())) + verdict(report.setup, report.valid);
}

std::string as_text(const InfoReport& report) {
  const auto& [graph, ids, reading, transpose] = report.loaded;
  const auto degrees = [&](const InfoReport::Degrees& range) {
    return fmt::format("{} to {}, mean {:.2f}", range.min, range.max, report.mean_degree);
  };
  std::string weights(name(report.weights));
  if (report.weight_range) {
    weights += fmt::format(", {} to {}; {} negative, {} zero", spell(report.weight_range->first),
                           spell(report.weight_range->second), report.negative_weights, report.zero_weights);
  }
  if (report.nan_weights > 0) weights += fmt::format(", {} NaN", report.nan_weights);
  return row("file",
             reading.packing.empty() ? reading.name : fmt::format("{} ({})", reading.name, reading.packing)) +
         row("format",
             fmt::format("{}: {}; {} entries", name(reading.format), reading.layout, reading.entries)) +
         row("graph", size_of(graph)) + describe(reading.columns) + row("ids", ids.describe()) +
         row("weights", weights) +
         (graph.directed()
              ? row("out-degree", degrees(report.out_degrees)) + row("in-degree", degrees(report.in_degrees))
              : row("degree", degrees(report.out_degrees))) +
         row("isolated", fmt::format("{} vertices", report.isolated)) +
         row("self-loops", std::to_string(report.self_loops)) +
         row("parallel", fmt::format("{} arcs merged into others", reading.parallel_arcs)) +
         row("load", fmt::format("{:.2f} ms, into {:.1f} MiB", report.load_ms,
                                 static_cast<double>(report.bytes) / (1 << 20)));
}

std::string as_text(const SavedReport& report) {
  return fmt::format("wrote {}: {}\n", report.path, size_of(report.graph)) +
         (report.columns != nullptr ? describe(*report.columns) : "");
}

}  // namespace brushfire::cli
