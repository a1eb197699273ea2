#pragma once

#include <brushfire/distributed/detail/part.hpp>

// Trees that span ranks. Both calls are collective.
namespace brushfire::detail::mpi {

class Engine;

/// A parent for each row, from the final keys in `engine`. `sources` are rows.
Array<GlobalVertex> link_parents(const Part& part, const Engine& engine, std::span<const Vertex> sources,
                                 bool deterministic);

/// Replaces each owned vertex's parent by the root of its tree, which is its own parent. `kNothing` stays.
/// Returns a vertex on a cycle, if one of this rank's leads to any.
std::optional<GlobalVertex> climb_to_roots(const Layout& layout, std::span<GlobalVertex> parents);

}  // namespace brushfire::detail::mpi
