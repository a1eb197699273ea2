#pragma once

#include <brushfire/engine/detail/graph_view.hpp>
#include <brushfire/frontier/gpu/runtime.cuh>

#include <cstdint>

namespace brushfire::detail::gpu {

/// Sorts each row by weight, in place. No weight may be negative. It works a stretch of rows at a time, so
/// that its scratch is an eighth of the arcs, or the longest row.
void sort_rows(const Rows& rows, Vertex vertices, std::uint64_t arcs, const Stream& stream);

/// Turns the counts in `offsets` into their inclusive sums.
void sum_offsets(std::uint32_t* offsets, std::uint64_t count, const Stream& stream);
void sum_offsets(std::uint64_t* offsets, std::uint64_t count, const Stream& stream);

}  // namespace brushfire::detail::gpu
