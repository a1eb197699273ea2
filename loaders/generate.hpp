#pragma once

#include <brushfire/engine/graph.hpp>

#include <cstdint>

namespace brushfire {

/// The same options give the same graph, on any machine and with any number of threads.
struct GenerateOptions {
  std::uint64_t seed = 1;
  bool directed = false;
  std::int64_t max_weight = 0;  ///< Weights are drawn from 1 up to this; 0 gives none.
  bool real_weights = false;    ///< Draw reals above 0 and up to `max_weight` instead.
};

/// A square lattice, numbered row by row. If directed, its arcs point right and down.
Graph generate_grid(std::uint64_t side, const GenerateOptions& options = {});

/// Graph500's power law on 2^scale vertices with scrambled ids. `edge_factor` edges are drawn for each
/// vertex; self-loops are drawn again, and parallel edges merge.
Graph generate_kronecker(std::uint64_t scale, std::uint64_t edge_factor, const GenerateOptions& options = {});

/// Like `generate_kronecker`, but every pair of vertices is as likely.
Graph generate_uniform(std::uint64_t vertices, std::uint64_t edge_factor,
                       const GenerateOptions& options = {});

}  // namespace brushfire
