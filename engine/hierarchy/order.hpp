#pragma once

#include <brushfire/engine/hierarchy/skeleton.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

// The order in which vertices are contracted. It depends on the topology alone.
namespace brushfire::detail::hierarchy {

using BuildProgress = std::function<void(std::size_t done, std::size_t total)>;

/// A nested dissection: a separator comes after the parts that it leaves, and each part is ordered likewise.
/// `progress` is called on the calling thread.
std::vector<Vertex> dissect(Skeleton graph, const BuildProgress& progress);

/// Takes most vertices with two neighbours or fewer out of the graph, and appends them to `order`. Returns
/// the former numbers of the rest.
std::vector<Vertex> peel(Skeleton& graph, std::vector<Vertex>& order);

/// Reorders a small part, whose other neighbours all come later, so that each has the least degree in its
/// turn.
void order_by_degree(const Skeleton& graph, std::span<Vertex> part);

}  // namespace brushfire::detail::hierarchy
