#pragma once

#include "arguments.hpp"

#include <brushfire/loaders/load.hpp>
#include <brushfire/loaders/output_file.hpp>

#include <memory>

namespace brushfire::cli {

/// The options that name a file to read.
inline constexpr const char* kInputFileOptions[] = {"pairs",  "sources",     "targets", "amounts",
                                                    "demand", "coordinates", "index"};

/// A command's own groups, followed by those of every command that reads a graph.
std::vector<OptionGroup> with_input_options(std::vector<OptionGroup> groups);

/// What those options say.
LoadOptions load_options(const Arguments& arguments, Purpose purpose);

/// Loads a graph as those options say, with a progress bar, and shows the warnings.
LoadedGraph load_input(const Arguments& arguments, const std::string& path, Purpose purpose,
                       std::uint64_t spare_bytes_per_vertex = 0);

LoadedGraph load_input(const std::string& path, LoadOptions options);

struct TimedGraph {
  struct Index {
    std::string path;
    Array<const Vertex> order;
  };

  LoadedGraph loaded;
  double ms;
  std::optional<Index> index{};
};

TimedGraph load_timed(const Arguments& arguments, const std::string& path, Purpose purpose,
                      std::uint64_t spare_bytes_per_vertex);

/// The vertices that an option such as --source lists; none if it was not given.
std::vector<Vertex> find_vertices(const Arguments& arguments, const std::string& option, const VertexIds& ids,
                                  const std::string& graph_name);

/// Opens the file that an option names, if it was given, before the work that fills it. It must be none of
/// the command's other files.
std::unique_ptr<OutputFile> open_output(const Arguments& arguments, const std::string& option);

}  // namespace brushfire::cli
