#pragma once

#include "arguments.hpp"
#include "reports.hpp"

#include <brushfire/algorithms/paths.hpp>
#include <brushfire/algorithms/validator/validator.hpp>
#include <brushfire/engine/context.hpp>
#include <brushfire/engine/options.hpp>
#include <brushfire/loaders/output_file.hpp>

// What `bfs`, `sssp` and `bench` share.
namespace brushfire::cli {

OptionGroup strategy_options(bool for_hops, bool for_weights);
/// All the options of `bfs`, or of `sssp`.
std::vector<OptionGroup> traversal_options(bool hops);
std::vector<OptionGroup> bench_options();

/// A search as the command line asks for it. It is read first, so that a typing error costs no load.
struct SearchPlan {
  SearchPlan(const Arguments& arguments, Metric search_metric);

  Metric metric;
  Options options;
  PrepareOptions prepare;
  bool validate;
};

struct TimedGraph {
  LoadedGraph loaded;
  double ms;
};

TimedGraph load_for(const SearchPlan& plan, const Arguments& arguments, const std::string& path);

Setup setup_of(const TimedGraph& graph, const Context& context);

/// Runs a plan on one graph, any number of times.
class Searcher {
 public:
  struct Result {
    Paths paths;
    double ms;
  };

  Searcher(const SearchPlan& plan, const TimedGraph& graph);

  Result run(std::span<const Vertex> sources);
  /// Describes the first thing that the validator finds wrong, in the file's own ids.
  [[nodiscard]] std::optional<std::string> find_fault_in(std::span<const Vertex> sources,
                                                         const Distances& distances,
                                                         std::span<const Vertex> parents) const;
  [[nodiscard]] Setup setup() const { return setup_of(graph_, context_); }

 private:
  const SearchPlan& plan_;
  const TimedGraph& graph_;
  Context context_;
};

inline constexpr std::string_view kPathsHeader = "vertex,distance,parent\n";

/// Writes the CSV rows of as many vertices as there are `distances`, from `first` on.
void write_paths(OutputFile& file, const VertexIds& ids, Vertex first, const Distances& distances,
                 std::span<const Vertex> parents);

Summary summarize(const Distances& distances);

}  // namespace brushfire::cli
