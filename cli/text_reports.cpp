#include "reports.hpp"

#include <fmt/format.h>

#include <algorithm>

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

std::string describe(const Setup& setup) {
  const std::string& reason = setup.backend_reason;
  std::string text =
      row("graph", setup.graph_name + ": " + size_of(setup.vertices, setup.arcs, setup.directed)) +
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
      way += (&vertex == vertices.data() ? "" : " -> ") + ids.spell(vertex);
    text += row("route", fmt::format("to {}, {}", ids.spell(target), way));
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

}  // namespace

double BenchReport::median_ms() const {
  std::vector<double> times;
  times.reserve(runs.size());
  for (const Run& run : runs) times.push_back(run.ms);
  std::sort(times.begin(), times.end());
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

std::string as_text(const TraversalReport& report) {
  const auto& [reached, largest, sum] = report.summary;
  const std::uint64_t vertices = report.setup.vertices;
  return describe(report.setup) +
         row("reached", fmt::format("{} of {} vertices ({:.1f}%) in {} rounds", reached, vertices,
                                    100.0 * static_cast<double>(reached) / static_cast<double>(vertices),
                                    report.statistics.rounds)) +
         row("distances", fmt::format("largest {}, sum {}", spell(largest), spell(sum))) +
         describe(report.routes, report.ids) +
         row("time", fmt::format("{}, traverse {:.3f} ms", setup_times(report.setup), report.traverse_ms)) +
         verdict(report.setup, report.valid);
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
         row("graph", size_of(graph)) + row("ids", ids.describe()) + row("weights", weights) +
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
  return fmt::format("wrote {}: {}\n", report.path, size_of(report.graph));
}

}  // namespace brushfire::cli
