#pragma once

#include <brushfire/loaders/save.hpp>

namespace brushfire::detail {

void write_matrix_market(const Graph& graph, OutputFile& file, const ProgressListener& progress);
/// The file's extension picks the dialect.
void write_edge_list(const Graph& graph, const VertexIds& ids, OutputFile& file,
                     const ProgressListener& progress);
void write_gap(const Graph& graph, bool weighted, OutputFile& file, const ProgressListener& progress);
void write_bfg(const Graph& graph, const VertexIds& ids, bool with_transpose, OutputFile& file,
               const ProgressListener& progress);

}  // namespace brushfire::detail
