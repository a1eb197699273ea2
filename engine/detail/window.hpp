#pragma once

#include <brushfire/engine/detail/on_raster.hpp>

#include <cstdint>

namespace brushfire::detail {

/// The keys that a round works on. In a weighted traversal, between rounds:
/// - keys below `low` are final;
/// - a vertex below `base` has relaxed all its arcs;
/// - any other vertex below `high` is in the frontier, or has relaxed the arcs that land below `high`.
/// Heavier arcs wait for a later window, and most are never looked at. By hops, `low` is the level.
struct Window {
  std::uint64_t base;
  std::uint64_t low;
  std::uint64_t high;
  bool relax_heavy;  ///< In this push the vertices below `low` relax all their arcs, so that `base` can rise.
};

/// How many arcs of a sorted row land below `bound`. It gallops, since most rows have just a few.
template <class Rule>
BRUSHFIRE_HD std::uint32_t arcs_below(const Rule& rule, const RowsOf<Rule>& rows, Row row,
                                      typename Rule::Key key, typename Rule::Key bound) {
  std::uint32_t below = 0;
  std::uint32_t limit = row.count;
  for (std::uint64_t reach = 2; below < limit; reach = reach < limit ? 4 * reach : reach) {
    const std::uint32_t half = (limit - below) / 2;
    const std::uint32_t probe = below + (reach < half ? static_cast<std::uint32_t>(reach) : half);
    if (rule.extend(key, rule.weight(rows, row.begin + probe)) < bound) {
      below = probe + 1;
    } else {
      limit = probe;
    }
  }
  return below;
}

/// The arcs that a frontier vertex relaxes in this window. Lowers `least_deferred` by the arcs that wait.
template <class Rule>
BRUSHFIRE_HD Row arcs_in_window(const Rule& rule, const GraphView& graph, const Window& window, Vertex vertex,
                                typename Rule::Key key, typename Rule::Key& least_deferred) {
  using Key = typename Rule::Key;
  Row row = rows_for(rule, graph.out).row(vertex);
  if (key >= window.high) {
    least_deferred = key < least_deferred ? key : least_deferred;
    return {};
  }
  if (kOnRaster<Rule> || !graph.sorted) return row;
  const RowsOf<Rule>& rows = rows_for(rule, graph.out);
  const bool settled = key < window.low;
  if (window.high != Rule::kUnreached && !(settled && window.relax_heavy)) {
    const std::uint32_t light = arcs_below(rule, rows, row, key, static_cast<Key>(window.high));
    if (light < row.count) {
      const Key deferred = rule.extend(key, rule.weight(rows, row.begin + light));
      least_deferred = deferred < least_deferred ? deferred : least_deferred;
    }
    row.count = light;
  }
  return settled ? row.after(arcs_below(rule, rows, row, key, static_cast<Key>(window.low))) : row;
}

}  // namespace brushfire::detail
