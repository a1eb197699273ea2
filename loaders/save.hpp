#pragma once

#include <brushfire/engine/graph.hpp>
#include <brushfire/loaders/format.hpp>
#include <brushfire/loaders/output_file.hpp>
#include <brushfire/loaders/progress.hpp>
#include <brushfire/loaders/vertex_ids.hpp>

#include <optional>
#include <string>
#include <vector>

namespace brushfire {

struct SaveOptions {
  std::optional<Format> format{};  ///< By default, from the file's extension.
  bool transpose = false;          ///< In a .bfg file, also store a directed graph's transpose.
  ProgressListener progress{};
};

/// Writes a file that appears whole or not at all. Returns a warning for each thing that the format loses.
std::vector<std::string> save_graph(const Graph& graph, const VertexIds& ids, const std::string& path,
                                    const SaveOptions& options = {});

/// The same, but the commit is left to the caller.
std::vector<std::string> save_graph(const Graph& graph, const VertexIds& ids, OutputFile& file,
                                    const SaveOptions& options = {});

namespace detail {
/// Throws InputError unless a graph can be written to `path` with these options. It saves loading one in
/// vain.
void require_savable(const std::string& path, const SaveOptions& options);
}  // namespace detail

}  // namespace brushfire
