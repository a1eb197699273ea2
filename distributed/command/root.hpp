#pragma once

#include <brushfire/cli/arguments.hpp>
#include <brushfire/cli/reports.hpp>
#include <brushfire/distributed/load.hpp>
#include <brushfire/distributed/search.hpp>
#include <brushfire/loaders/output_file.hpp>

// Between what the ranks hold and what the command's user reads and writes, which is rank 0's business.
namespace brushfire::cli::mpi {

using distributed::GlobalVertex;

/// The vertices that an option such as --source lists; none if it was not given.
std::vector<GlobalVertex> find_vertices(const Arguments& arguments, const std::string& option,
                                        const distributed::LoadedGraph& loaded);

/// Collective: rank 0 reads a file with a vertex on each line.
std::vector<GlobalVertex> read_sources(const std::string& path, const distributed::LoadedGraph& loaded);

/// The vertices that a report names, under the 32-bit numbers that it takes.
class Mentions {
 public:
  explicit Mentions(const distributed::Ids& ids) : ids_(ids) {}

  Vertex add(GlobalVertex vertex);
  /// Valid until the next `add`.
  [[nodiscard]] VertexIds ids() const;

 private:
  const distributed::Ids& ids_;
  std::vector<std::int64_t> numbers_;
};

/// An id for a terminal.
std::string shown_id(const distributed::Ids& ids, GlobalVertex vertex);

/// Collective: of all ranks' distances, with the rounding of a single process.
Summary summarize(const distributed::Graph& graph, const Distances& distances);

/// Collective: rank 0, which alone has a `file`, writes the CSV a piece at a time. `origins` add a column.
void write_paths(OutputFile* file, const distributed::LoadedGraph& loaded, const Distances& distances,
                 std::span<const GlobalVertex> parents, const std::optional<Array<GlobalVertex>>& origins);

/// The graph's vertices and ids without its arcs, which is all that the page of --report needs.
LoadedGraph outline_of(const distributed::LoadedGraph& loaded);

/// Collective: every vertex's distance on rank 0, and none on the others.
Distances gather(const distributed::Graph& graph, const Distances& distances);

/// Collective: the report's figures, each of the largest or slowest rank.
Setup describe(const distributed::LoadedGraph& loaded, const distributed::Context& context, double load_ms,
               std::uint64_t bytes_exchanged);

}  // namespace brushfire::cli::mpi
