#pragma once

#include <brushfire/engine/graph.hpp>

#include <cstdint>

// Graphs for the survey, written row by row straight into their arrays, so that size costs no extra memory.
namespace brushfire::survey {

enum class Spread {
  kUniform,  ///< Integers from 1 to 255.
  kSkewed,   ///< Integers from 1 to 2,048, mostly short.
  kReal,     ///< Doubles from 0 to 1.
  kEqual,
  kMostlyZero,    ///< Nine in ten are 0.
  kTwelveOrders,  ///< Doubles from 1e-6 to 1e6, even in their logarithm.
};

/// The same arcs with new weights. An arc and its mirror weigh the same.
Graph reweighed(const Graph& graph, Spread spread);

/// A scrambling of the ids below `vertices`, which must be a power of two.
Vertex scrambled(Vertex vertex, Vertex vertices);

/// The same arcs, without weights, under `scrambled` ids.
Graph shuffled(const Graph& graph);

/// The same arcs, without weights, and a path of new vertices that starts at `anchor`.
Graph with_path(const Graph& graph, Vertex anchor, Vertex length);

/// A square lattice on 2^scale vertices with 60% of its edges.
Graph thinned_lattice(unsigned scale);

Graph star(Vertex leaves);

/// 2^scale vertices, each joined to those `strides` random distances before and after it.
Graph circulant(unsigned scale, unsigned strides);

}  // namespace brushfire::survey
