// Breadth-first search. The operator is empty, since every arc is followed; the engine does the rest, and
// chooses for each level between a push, a pull and a burst.
#pragma once

#include <brushfire/engine/traverse.hpp>

namespace example {

struct FollowEveryArc {};

/// Each vertex's label is its number of hops from `source`.
inline brushfire::Traversal hops(brushfire::Context& context, brushfire::Vertex source) {
  return brushfire::discover(context, FollowEveryArc{}, {&source, 1});
}

}  // namespace example
