#pragma once

#include <brushfire/loaders/assembly/assemble.hpp>
#include <brushfire/loaders/assembly/id_table.hpp>
#include <brushfire/loaders/load.hpp>
#include <brushfire/loaders/text/entry_scan.hpp>

// Each reader fills in the `reading`'s layout, field, entries and warnings.
namespace brushfire::detail {

/// Whether a banner stands among the comments that open a text.
bool has_matrix_market_banner(std::string_view head);

Matrix read_matrix_market(Input& input, const LoadOptions& options, Reading& reading);
/// Reads the header, and then only the entries of `share` if there is one.
Matrix read_matrix_market_share(Input& input, const LoadOptions& options, Reading& reading,
                                const std::optional<TextShare>& share);
Matrix read_edge_list(Input& input, const LoadOptions& options, Reading& reading);
Matrix read_dimacs(Input& input, const LoadOptions& options, Reading& reading);
Matrix read_metis(Input& input, const LoadOptions& options, Reading& reading);

/// Numbers the vertices of arcs whose ends are tokens of free ids.
Matrix number_free_ids(ArcList arcs, IdTable& table, const Remarks& remarks, const LoadOptions& options,
                       Reading& reading);

}  // namespace brushfire::detail
