#pragma once

#include <brushfire/algorithms/negative_cycle.hpp>
#include <brushfire/algorithms/paths.hpp>
#include <brushfire/engine/context.hpp>
#include <brushfire/engine/options.hpp>

#include <span>

namespace brushfire {

/// Shortest paths: the least total weight from the nearest source to each vertex.
/// Throws NegativeCycleError if a source reaches one, and InputError on a weight that is NaN or minus
/// infinity or on an integer distance past 63 bits.
///
/// With negative weights nothing is final until the end: targets limit nothing, and `max_distance` saves no
/// time. A source may then be nearer to another source than to itself, and a route may pass through vertices
/// that lie beyond `max_distance`: those are unreached, but keep their parents.
Paths sssp(Context& context, std::span<const Vertex> sources, const Options& options = {});

inline Paths sssp(Context& context, Vertex source, const Options& options = {}) {
  return sssp(context, std::span(&source, 1), options);
}

}  // namespace brushfire
