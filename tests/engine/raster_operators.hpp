#pragma once

#include <brushfire/engine/promises.hpp>
#include <brushfire/engine/traversal.hpp>

#include <cstdint>
#include <span>
#include <vector>

// Functors that take whole arcs, compiled for both backends.
namespace brushfire::test {

/// It builds the deterministic tree.
Traversal climb(Context& context, Vertex source, const Array<float>& heights, Promises promises);
/// What one round of `advance` visits.
std::vector<Arc> list_arcs(Context& context, std::span<const Vertex> sources);
/// By a pass over the arcs.
std::uint64_t count_arcs(Context& context);

}  // namespace brushfire::test
