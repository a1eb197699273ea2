#pragma once

#include "graph_input.hpp"

namespace brushfire::cli {

inline const Option kIndexOption{"index", "FILE", "Answer from this route index, which 'index' builds"};

/// Real distances from an index may be so far from a search's, relatively, and still pass validation.
inline constexpr double kIndexRounding = 1e-9;

/// Gives the graph the index that --index names, if any. Refuses one of another topology.
void attach_index(const Arguments& arguments, TimedGraph& graph);

/// How far the graph's distances may be from Boost.Graph's, relatively.
double rounding_of(const TimedGraph& graph);

}  // namespace brushfire::cli
