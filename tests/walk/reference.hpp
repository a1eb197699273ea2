#pragma once

#include <brushfire/algorithms/walk.hpp>
#include <brushfire/algorithms/walk/philox.hpp>

#include <algorithm>
#include <cmath>
#include <variant>
#include <vector>

namespace brushfire::test {

using Route = std::vector<Vertex>;

/// Every walk, one step at a time, as docs/walks.md defines it. Weights must be 32-bit integers, or absent.
inline std::vector<Route> reference_walks(const Graph& graph, const std::vector<Vertex>& sources,
                                          const WalkOptions& options) {
  const auto widen = [](const auto& array) { return std::vector<std::uint64_t>(array.begin(), array.end()); };
  const std::vector<std::uint64_t> offsets = std::visit(widen, graph.offsets());
  const auto* weights = std::get_if<Array<const std::int32_t>>(&graph.weights());
  std::vector<std::uint64_t> before(graph.arcs() + 1);  // the weight of all earlier arcs
  for (std::size_t arc = 0; arc < graph.arcs(); ++arc)
    before[arc + 1] = before[arc] + (options.weighted && weights != nullptr ? (*weights)[arc] : 1);

  std::vector<Route> walks;
  for (std::uint32_t walker = 0; walker < options.walkers; ++walker) {
    Route& route = walks.emplace_back(1, sources[walker % sources.size()]);
    for (std::uint32_t step = 0; step < options.steps && route.back() != options.target; ++step) {
      const auto word = [&](std::uint32_t stream) -> std::uint64_t {
        return detail::walks::philox({{walker, 0, step / 4, stream << 30}}, options.seed).word[step % 4];
      };
      const std::uint64_t* first = &before[offsets[route.back()]];
      const std::uint64_t* last = &before[offsets[route.back() + 1]];
      if (*first == *last) break;
      const auto share =
          static_cast<std::uint64_t>(__uint128_t{*last - *first} * (word(0) << 32 | word(1)) >> 64);
      const auto arc = std::upper_bound(first, last, *first + share) - before.data() - 1;
      const bool restarts = static_cast<double>(word(2)) < std::round(options.restart * 0x1p32);
      route.push_back(restarts ? route.front() : graph.targets()[arc]);
    }
  }
  return walks;
}

}  // namespace brushfire::test
