#pragma once

#include <brushfire/engine/prepared_graph.hpp>
#include <brushfire/engine/statistics.hpp>
#include <brushfire/loaders/load.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// What the commands found, and its two forms: JSON, and text for people.
namespace brushfire::cli {

using Quantity = std::variant<std::int64_t, double>;

/// The distances of the vertices that were reached.
struct Summary {
  std::uint64_t reached = 0;
  Quantity max_distance;
  Quantity sum_distance;  ///< A double past 63 bits.
};

/// A graph, ready on its backend.
struct Setup {
  std::string graph_name;
  Columns columns;
  std::uint64_t vertices = 0;
  std::uint64_t arcs = 0;
  bool directed = false;
  Backend backend = Backend::kCpu;
  std::string device;
  std::string backend_reason;
  std::uint64_t device_bytes = 0;
  double load_ms = 0;
  double upload_ms = 0;
  double prepare_ms = 0;
  std::string proof = "the result agrees with Boost.Graph";  ///< What a passed validation shows.
  /// More for the JSON, by paths such as "/ranks" or "/ms/exchange".
  std::vector<std::pair<std::string, std::variant<std::uint64_t, double, std::string>>> extra_keys;
  /// More for the summary: a label and its text.
  std::vector<std::pair<std::string, std::string>> extra_rows;

  [[nodiscard]] const char* backend_name() const { return backend == Backend::kGpu ? "gpu" : "cpu"; }
};

/// The way to one target.
struct Route {
  Vertex target;
  std::optional<Quantity> distance;  ///< Nothing if it was not reached.
  std::vector<Vertex> vertices;      ///< The source first.
};

struct TraversalReport {
  Setup setup;
  const VertexIds& ids;
  Summary summary;
  const Statistics& statistics;
  double traverse_ms;
  std::optional<double> output_ms;
  std::optional<bool> valid;
  std::vector<Route> routes{};
};

struct BenchReport {
  struct Run {
    Vertex source;
    double ms;
    Summary summary;
    std::uint64_t rounds;
  };
  Setup setup;
  const VertexIds& ids;
  std::vector<Run> runs;
  std::optional<bool> valid;

  [[nodiscard]] double median_ms() const;
};

/// What the reports of the commands other than searches have in common.
struct JobReport {
  Setup setup;
  double traverse_ms = 0;
  std::optional<double> output_ms{};
  std::optional<bool> valid{};
};

struct WalkReport {
  JobReport job;
  std::uint64_t walkers;
  std::uint64_t seed;
  std::uint64_t steps;
  std::uint64_t arrived;
  std::uint64_t visited;  ///< Vertices.
  bool has_target;
};

struct ComponentsReport {
  JobReport job;
  std::uint64_t components;
  std::uint64_t largest;
};

struct CoresReport {
  JobReport job;
  std::uint64_t largest;
};

struct OrderReport {
  JobReport job;
  std::uint64_t levels;
};

struct DistancesReport {
  JobReport job;
  std::uint64_t pairs;
  std::uint64_t reachable;
};

struct NamedVertex {
  const VertexIds* ids;
  Vertex vertex;  ///< `kNoVertex` for none.
};

/// Of a centrality, a diameter, accessibility, flows or an index.
struct AnalysisReport {
  struct Fact {
    std::string key;
    std::variant<Quantity, NamedVertex> value;
    std::string remark{};  ///< For people.
  };
  JobReport job;
  std::vector<Fact> facts;
  std::string_view work = "traverse";  ///< What the summary calls its time.
};

struct InfoReport {
  struct Degrees {
    std::uint64_t min = 0;
    std::uint64_t max = 0;
  };
  const LoadedGraph& loaded;
  Field weights = Field::kPattern;
  double load_ms = 0;
  Degrees out_degrees{};
  Degrees in_degrees{};
  double mean_degree = 0;
  std::uint64_t isolated = 0;
  std::uint64_t self_loops = 0;
  std::optional<std::pair<Quantity, Quantity>> weight_range{};  ///< NaN aside.
  std::uint64_t negative_weights = 0;
  std::uint64_t zero_weights = 0;
  std::uint64_t nan_weights = 0;
  std::uint64_t bytes = 0;  ///< Of the graph and its ids.
};

/// Of a graph that `convert` or `generate` wrote.
struct SavedReport {
  const Graph& graph;
  std::string path;
  double write_ms;
  const Columns* columns;  ///< Of the file that it was read from, if any.
};

std::string as_json(const TraversalReport& report);
std::string as_json(const BenchReport& report);
std::string as_json(const WalkReport& report);
std::string as_json(const ComponentsReport& report);
std::string as_json(const CoresReport& report);
std::string as_json(const OrderReport& report);
std::string as_json(const DistancesReport& report);
std::string as_json(const AnalysisReport& report);
std::string as_json(const InfoReport& report);
std::string as_json(const SavedReport& report);
std::string as_json(const std::vector<Round>& trace);

std::string as_text(const TraversalReport& report);
std::string as_text(const BenchReport& report);
std::string as_text(const WalkReport& report);
std::string as_text(const ComponentsReport& report);
std::string as_text(const CoresReport& report);
std::string as_text(const OrderReport& report);
std::string as_text(const DistancesReport& report);
std::string as_text(const AnalysisReport& report);
std::string as_text(const InfoReport& report);
std::string as_text(const SavedReport& report);

/// An id for a terminal: a text is in quotes, with its control characters escaped.
std::string shown_id(const VertexIds& ids, Vertex vertex);
/// As in 1,234,567.
std::string grouped(std::uint64_t number);
/// To so many significant digits, as in 0.125, 12.5k or 3M.
std::string brief(double number, int digits = 3);
/// With U+FFFD in place of each byte that is no UTF-8.
std::string as_valid_utf8(std::string_view text);

}  // namespace brushfire::cli
