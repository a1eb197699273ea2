#pragma once

#include <brushfire/engine/context.hpp>

#include <cstdint>

namespace brushfire::detail::samples {

/// What a weighted sample draws from, with an item for each arc. Each row runs from its light arcs to its
/// heavy ones, so a running sum is as exact as its own last weight needs. The light arcs so keep their odds
/// once the heavy ones are drawn, however far apart the weights lie.
struct Chances {
  const double* running = nullptr;        ///< Of the weights, scaled by a power of two. Null without weights.
  const std::uint32_t* places = nullptr;  ///< In the row as it was given.
};

/// The first call builds them, and the graph keeps them. Throws InputError if a weight is negative or NaN.
Chances chances_of(Context& context);

}  // namespace brushfire::detail::samples
