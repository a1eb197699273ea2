#pragma once

#include <brushfire/engine/graph.hpp>
#include <brushfire/loaders/assembly/arc_list.hpp>
#include <brushfire/loaders/load.hpp>

namespace brushfire::detail {

/// Throws unless a `Vertex` can number so many.
void require_numbers_for_vertices(std::uint64_t vertices);

/// Also throws unless there is memory for the offsets of so many vertices, and for what the caller will add
/// to them.
void require_room_for_vertices(std::uint64_t vertices, const LoadOptions& options);

/// Makes a graph with ascending rows, merged parallel arcs, and the narrowest types that fit. The list is
/// freed as the graph fills. The result does not depend on the order of the list or on the number of threads.
Graph build_csr(ArcList arcs, Vertex vertices, Symmetry symmetry, const LoadOptions& options);

}  // namespace brushfire::detail
