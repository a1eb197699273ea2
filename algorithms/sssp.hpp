#pragma once

#include <brushfire/algorithms/paths.hpp>
#include <brushfire/engine/context.hpp>
#include <brushfire/engine/options.hpp>

#include <span>

namespace brushfire {

/// Shortest paths: the least total weight from the nearest source to each vertex.
/// Throws InputError on a negative or NaN weight, and on an integer distance past 63 bits.
Paths sssp(Context& context, std::span<const Vertex> sources, const Options& options = {});

inline Paths sssp(Context& context, Vertex source, const Options& options = {}) {
  return sssp(context, std::span(&source, 1), options);
}

}  // namespace brushfire
