// The vertices within k hops of a centre, by ways that avoid masked vertices. The operator reads a mask in
// the backend's memory, and the search costs what it touches, however large the graph.
#pragma once

#include <brushfire/engine/traverse.hpp>

#include <cstdint>
#include <vector>

namespace example {

struct AvoidMasked {
  const std::uint8_t* masked;

  [[nodiscard]] BRUSHFIRE_HD bool enters(brushfire::Vertex vertex) const { return masked[vertex] == 0; }
};

/// `masked` has an entry for each vertex. Make it with `context.upload`, once for any number of calls.
inline std::vector<brushfire::Vertex> neighbourhood(brushfire::Context& context, brushfire::Vertex centre,
                                                    std::int64_t hops,
                                                    const brushfire::Array<std::uint8_t>& masked) {
  return brushfire::discover(context, AvoidMasked{masked.data()}, {&centre, 1}, {.max_distance = hops})
      .reached();
}

}  // namespace example
