// The widest path: weights are capacities, and a path carries as much as its narrowest arc.
#pragma once

#include <brushfire/engine/traverse.hpp>

namespace example {

struct Narrowest {
  using Label = double;
  static constexpr bool kHighestWins = true;  // so a source starts at infinity

  /// A longer path is never wider. But a heavier arc is better, so that promise is not made.
  brushfire::Promises promises{.never_better = true};

  [[nodiscard]] BRUSHFIRE_HD static Label extend(Label width, Label capacity) {
    return capacity < width ? capacity : width;
  }
};

/// Each vertex's label is the most that one path from `source` carries to it, and its route is such a path.
inline brushfire::Traversal widest_paths(brushfire::Context& context, brushfire::Vertex source) {
  return brushfire::relax(context, Narrowest{}, {&source, 1}, {.parents = true});
}

}  // namespace example
