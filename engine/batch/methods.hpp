#pragma once

#include <brushfire/engine/batch/table.hpp>
#include <brushfire/engine/detail/workspace.hpp>

#include <cstdint>

// Ways to run many searches at once. Each fills the table's next rows for as long as it suits the graph and
// fits the memory, and leaves the rest to another. Weights must be neither negative nor NaN.
namespace brushfire::detail::batch {

/// The scratch memory that a table may take on the host.
std::uint64_t host_budget(const Profile& graph, const Tuning& tuning);

/// By hops, with a bit for each search at each vertex.
void fill_by_cpu_masks(const Workspace& workspace, Table& table);
void fill_by_gpu_masks(const Workspace& workspace, Table& table);

/// With a block of the GPU for each search.
void fill_by_gpu_blocks(const Workspace& workspace, Table& table);

}  // namespace brushfire::detail::batch
