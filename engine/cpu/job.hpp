#pragma once

#include <brushfire/engine/cpu/sharing.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/schedule/progress.hpp>
#include <brushfire/frontier/cpu/atomics.hpp>
#include <brushfire/frontier/cpu/team.hpp>
#include <brushfire/frontier/queue.hpp>

#include <cstdint>

namespace brushfire::detail::cpu {

/// One traversal's state, which every step works on. The frontier is in `scratch.queues.in`.
template <class Rule>
struct Job {
  using Key = typename Rule::Key;

  Rule rule;
  GraphView graph;
  Scratch scratch;
  const Settings& settings;
  Key* labels;

  [[nodiscard]] const RowsOf<Rule>& out() const { return rows_for(rule, graph.out); }
  [[nodiscard]] const RowsOf<Rule>& in() const { return rows_for(rule, graph.in); }

  [[nodiscard]] Queue<Vertex> next_frontier(Tally& tally) const {
    return {scratch.queues.out, &tally[Tally::kVertices], scratch.queue_capacity};
  }

  // GCC drops calls to a function that only prefetches, unless it is inlined first.
  [[gnu::always_inline]] void prefetch_arcs(const Rows& rows, std::uint64_t arc) const {
    __builtin_prefetch(rows.targets + arc);
    if constexpr (Rule::kWeighted) __builtin_prefetch(rows.weights.address(arc));
  }

  /// The costs and labels of each line of the cell's neighbours.
  [[gnu::always_inline]] void prefetch_arcs(const RasterRows& rows, std::uint64_t arc) const {
    const std::size_t cost_bytes = rows.wide ? sizeof(double) : sizeof(float);
    // With diagonals, neighbours come in threes. In a volume it pays to fetch both ends of each.
    const unsigned half = rows.neighbours / 2;
    const unsigned stride = half > 4 ? 2 : half == 4 ? 3 : 1;
    for (unsigned slot = 0; slot < half; slot += slot % 3 == 0 ? stride : 1) {
      const Vertex offset = rows.steps[slot].offset;
      for (const Vertex near : {RasterRows::source(arc) + offset, RasterRows::source(arc) - offset}) {
        const Vertex cell = std::min(near, graph.vertices);
        __builtin_prefetch(static_cast<const char*>(rows.costs) + cell * cost_bytes);
        __builtin_prefetch(labels + cell);
      }
    }
  }
};

inline void lower_field(Tally& tally, Tally::Field field, std::uint64_t key) {
  tally[field] = std::min(tally[field], key);
}

/// Runs `body(own_tally)` on a team that suits `work`, and combines the threads' tallies into `tally`.
template <class Body>
void in_parallel(std::uint64_t work, Tally& tally, Body body) {
  in_team(work, [&] {
    Tally own = Tally::empty();
    body(own);
    for (unsigned field = 0; field < Tally::kFields; ++field) {
      if (own[field] == Tally::neutral(field)) continue;
      if (field < Tally::kLeast) {
        fetch_add(tally[field], own[field]);
      } else {
        lower(tally[field], own[field]);
      }
    }
  });
}

}  // namespace brushfire::detail::cpu
