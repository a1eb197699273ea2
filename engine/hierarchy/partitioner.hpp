#pragma once

#include <brushfire/engine/hierarchy/skeleton.hpp>

#include <cstdint>
#include <vector>

namespace brushfire::detail::hierarchy {

enum class Side : std::uint8_t { kLeft, kRight, kSeparator };

/// Throws ResourceError, with what to install, if there is no partitioner.
void require_partitioner();

/// A side for each vertex of a connected graph, so that no arc joins left and right. The larger side may pass
/// a half by `imbalance` thousandths of that. Threads may call it at once, but then draw each other's random
/// numbers.
std::vector<Side> find_separator(const Skeleton& graph, int imbalance, int seed);

}  // namespace brushfire::detail::hierarchy
