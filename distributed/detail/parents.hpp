#pragma once

#include <brushfire/distributed/detail/part.hpp>

// Trees that span ranks. All calls are collective.
namespace brushfire::detail::mpi {

class Engine;

/// A parent for each row, from the final keys in `engine`. `sources` are rows.
Array<GlobalVertex> link_parents(const Part& part, const Engine& engine, std::span<const Vertex> sources,
                                 bool deterministic);

/// For each row that a search by hops from `roots` reaches, the lowest parent in the level before; for a
/// root, itself.
Array<GlobalVertex> link_outward(const Part& part, std::span<const Vertex> roots);

/// The vertices from `start` up to a root, or round to `start` again, each once. `parents` are those of the
/// owned vertices.
std::vector<GlobalVertex> way_up(const Layout& layout, std::span<const GlobalVertex> parents,
                                 GlobalVertex start);

/// Replaces each owned vertex's parent by the root of its tree, which is its own parent. `kNothing` stays.
/// Returns a vertex on a cycle, if one of this rank's leads to any.
std::optional<GlobalVertex> climb_to_roots(const Layout& layout, std::span<GlobalVertex> parents);

}  // namespace brushfire::detail::mpi
