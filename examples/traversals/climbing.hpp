// Least-cost paths over a raster where going up costs extra, so that a step and its way back differ.
#pragma once

#include <brushfire/engine/traverse.hpp>

namespace example {

struct Climb {
  using Label = double;

  const float* heights;  ///< One for each cell, in the backend's memory.
  brushfire::Promises promises{.never_better = true};

  [[nodiscard]] BRUSHFIRE_HD Label extend(Label cost, Label weight, const brushfire::Arc& arc) const {
    const float rise = heights[arc.to] - heights[arc.from];
    return cost + weight + (rise > 0 ? rise : 0);
  }
};

}  // namespace example
