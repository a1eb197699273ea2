#pragma once

#include <brushfire/engine/detail/on_raster.hpp>

#include <bit>
#include <cstdint>

// The inner loop on a raster. A neighbour's label alone rules most arcs out, but which is hard to
// predict. So labels are compared first, into a mask, and only the arcs that are left are weighed.
namespace brushfire::detail::cpu {

/// No arc from a cell with this key offers a lower one.
template <class Rule>
typename Rule::Key least_offer(const Rule& rule, [[maybe_unused]] Promises promises,
                               [[maybe_unused]] Vertex cell, typename Rule::Key key) {
  if constexpr (Rule::kWeighted) {
    if (!promises.never_better) return 0;
    const RasterRows& rows = rule.raster;
    return promises.heavier_is_worse
               ? rule.extend(key, RasterStep{0, 0, rows.least_half_length}.weight(rows.cost(cell), 0))
               : key;
  } else {
    return key + 1;
  }
}

/// A bit for each slot of a cell's row that has a neighbour, wall or not, for which `test` is true.
template <class Test>
[[gnu::always_inline]] inline std::uint32_t slots_where(const RasterRows& rows, Row row, const Test& test) {
  const Vertex cell = RasterRows::source(row.begin);
  const RasterStep* const steps = rows.steps;
  std::uint32_t passed = 0;
  const auto note = [&](bool passes) { passed += passed + static_cast<std::uint32_t>(passes); };
  if (static_cast<std::uint32_t>(row.begin) == rows.inner_sides) [[likely]] {
    for (const RasterStep* step = steps + row.count; step != steps; step -= 2) {
      note(test(cell + step[-1].offset));
      note(test(cell + step[-2].offset));
    }
  } else {
    for (std::uint64_t arc = row.end(); arc-- > row.begin;)
      note(rows.neighbour(arc) != cell && test(rows.neighbour(arc)));
  }
  return passed;
}

/// Calls `visit(neighbour, weight)` for those of the slots that lead to no wall, until it returns true.
/// Returns the bit of that slot, or 0.
template <class Rule, class Visit>
[[gnu::always_inline]] inline std::uint32_t find_in_slots(const RasterRows& rows, Row row,
                                                          std::uint32_t slots, const Visit& visit) {
  const Vertex cell = RasterRows::source(row.begin);
  const auto find = [&](const auto* costs) __attribute__((always_inline)) {
    const RasterStep* const steps = rows.steps;
    const double own = costs[cell];
    for (; slots != 0; slots &= slots - 1) {
      const auto slot = static_cast<unsigned>(std::countr_zero(slots));
      const Vertex other = cell + steps[slot].offset;
      const double cost = costs[other];
      if (other == cell) __builtin_unreachable();
      if (RasterRows::is_open(cost) &&
          visit(other, Rule::weight(rows, row.begin + slot, steps[slot].weight(own, cost))))
        return 1U << slot;
    }
    return 0U;
  };
  return rows.wide ? find(static_cast<const double*>(rows.costs))
                   : find(static_cast<const float*>(rows.costs));
}

}  // namespace brushfire::detail::cpu
