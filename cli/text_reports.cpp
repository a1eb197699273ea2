#include "reports.hpp"

#include <fmt/format.h>

namespace brushfire::cli {
namespace {

std::string spell(const Quantity& quantity) {
  return std::visit([](auto value) { return fmt::format("{}", value); }, quantity);
}

std::string row(std::string_view label, std::string_view text) {
  return fmt::format("{:<12}{}\n", label, text);
}

std::string size_of(const Graph& graph) {
  return fmt::format("{} vertices, {} arcs, {}", graph.vertices(), graph.arcs(),
                     graph.directed() ? "directed" : "undirected");
}

std::string describe(const Setup& setup) {
  const std::string& reason = setup.prepared.backend_reason();
  return row("graph", setup.loaded.reading.name + ": " + size_of(setup.loaded.graph)) +
         row("backend", fmt::format("{} ({}){}{}", setup.backend(), setup.prepared.device(),
                                    reason.empty() ? "" : ": ", reason));
}

std::string setup_times(const Setup& setup) {
  const bool uploaded = setup.prepared.backend() == Backend::kGpu;
  return fmt::format("load {:.2f} ms, {}prepare {:.2f} ms", setup.load_ms,
                     uploaded ? fmt::format("upload {:.2f} ms, ", setup.prepared.upload_ms()) : "",
                     setup.prepared.prepare_ms());
}

std::string verdict(std::optional<bool> valid) {
  return valid ? row("validation", *valid ? "valid: the result agrees with Boost.Graph" : "FAILED") : "";
}

}  // namespace

std::string as_text(const TraversalReport& report) {
  const auto& [reached, largest, sum] = report.summary;
  const Vertex vertices = report.setup.loaded.graph.vertices();
  return describe(report.setup) +
         row("reached",
             fmt::format("{} of {} vertices ({:.1f}%) in {} rounds", reached, vertices,
                         100.0 * static_cast<double>(reached) / vertices, report.statistics.rounds)) +
         row("distances", fmt::format("largest {}, sum {}", spell(largest), spell(sum))) +
         row("time", fmt::format("{}, traverse {:.3f} ms", setup_times(report.setup), report.traverse_ms)) +
         verdict(report.valid);
}

std::string as_text(const BenchReport& report) {
  constexpr std::string_view kColumns = "{:>12} {:>10} {:>8} {:>12} {:>14} {:>20}\n";
  std::string table = fmt::format(kColumns, "source", "ms", "rounds", "reached", "largest", "sum");
  for (const BenchReport::Run& run : report.runs) {
    table += fmt::format(kColumns, report.setup.loaded.ids.spell(run.source), fmt::format("{:.3f}", run.ms),
                         run.rounds, run.summary.reached, spell(run.summary.max_distance),
                         spell(run.summary.sum_distance));
  }
  return describe(report.setup) + row("time", setup_times(report.setup)) + "\n" + table + "\n" +
         row("median", fmt::format("{:.3f} ms", report.median_ms)) + verdict(report.valid);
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
