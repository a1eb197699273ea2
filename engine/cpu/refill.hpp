#pragma once

#include <brushfire/engine/cpu/job.hpp>
#include <brushfire/engine/detail/outlet.hpp>
#include <brushfire/frontier/cpu/compaction.hpp>
#include <brushfire/frontier/cpu/multisplit.hpp>

#include <algorithm>
#include <bit>

// A refill makes a queue of the vertices that are to be pushed next, from wherever they wait.
namespace brushfire::detail::cpu {

/// Queues the set bits of `flags_of(word, own_tally)`, and counts their arcs.
template <class Rule, class Flags>
Tally refill_from_flags(Job<Rule>& job, const RoundPlan& plan, Flags flags_of) {
  Tally tally = Tally::empty();
  in_parallel(job.graph.vertices / 8, tally, [&](Tally& own) {
    const auto count_arcs = [&](std::uint64_t index) {
      const auto vertex = static_cast<Vertex>(index);
      if (vertex >= job.graph.first_ghost) return vertex;
      const std::uint32_t arcs = job.out().row(vertex).count;
      own[Tally::kArcs] += arcs;
      if constexpr (Rule::kWeighted) {
        const auto settled = static_cast<std::uint64_t>(job.labels[vertex] < plan.window.low);
        own[Tally::kSettledVertices] += settled;
        own[Tally::kSettledArcs] += settled * arcs;
      }
      return vertex;
    };
    compact(
        job.graph.words(), [&](std::uint64_t word) { return flags_of(word, own); }, count_arcs,
        job.next_frontier(tally));
  });
  job.scratch.queues.swap();
  return tally;
}

/// After a pull, the frontier is what the visited set has gained. After a burst it is the least pending
/// level: all below is final, and whatever the burst set above is forgotten.
template <class Rule>
Tally refill_by_hops(Job<Rule>& job, const RoundPlan& plan) {
  using Key = typename Rule::Key;
  const DoubleBuffer<Word> visited = job.scratch.bitmaps;
  return refill_from_flags(job, plan, [&](std::uint64_t word, Tally& own) {
    if (plan.from == FrontierForm::kBitmap) return visited.in[word] ^ visited.out[word];
    visited.in[word] = flags_where(job.labels, job.graph.vertices, word, [&](Key& key) {
      if (key > plan.window.low) key = Rule::kUnreached;
      return key != Rule::kUnreached;
    });
    own[Tally::kSettledVertices] += static_cast<unsigned>(std::popcount(visited.in[word]));
    return flags_where(job.labels, job.graph.vertices, word, [&](Key key) { return key == plan.window.low; });
  });
}

/// Lists the window, and the settled vertices that have deferred arcs.
template <class Rule>
Tally refill_by_weight(Job<Rule>& job, const RoundPlan& plan) {
  using Key = typename Rule::Key;
  const auto high = static_cast<Key>(plan.window.high);
  return refill_from_flags(job, plan, [&](std::uint64_t word, Tally& own) {
    const bool ghosts = word * kWordBits >= job.graph.first_ghost;  // they have no arcs to defer
    const auto base = static_cast<Key>(ghosts ? plan.window.low : plan.window.base);
    Key gap = Rule::kUnreached - high;  // lower keys wrap round to more than this
    const Word flags = flags_where(job.labels, job.graph.vertices, word, [&](Key key) {
      gap = std::min<Key>(gap, key - high);
      return key - base < high - base;
    });
    lower_field(own, Tally::kLeastDeferred, high + gap);
    return flags;
  });
}

/// Splits the far queue of a staged traversal into the next window, the rest, and stale entries.
template <class Rule>
Tally refill_from_far(Job<Rule>& job, const RoundPlan& plan, Progress& progress) {
  const DoubleBuffer<Vertex> far = job.scratch.far;
  const auto starts = multisplit<kFarBuckets>(far.in, progress.far_vertices, far.out,
                                              FarBucketOf<typename Rule::Key>{job.labels, plan.window});
  ++progress.calls.multisplit;
  Tally tally = Tally::empty();
  tally[Tally::kVertices] = starts[kStillFar];
  tally[Tally::kFarVertices] = starts[kStale] - starts[kStillFar];
  in_parallel(starts[kStale], tally, [&](Tally& own) {
    const Share share = share_of(starts[kStale]);
    for (std::size_t i = share.begin; i < share.end; ++i) {
      const Vertex vertex = far.out[i];
      if (i < starts[kStillFar]) {
        job.scratch.queues.in[i] = vertex;
        own[Tally::kArcs] += job.out().row(vertex).count;
      } else {
        far.in[i - starts[kStillFar]] = vertex;
        lower_field(own, Tally::kLeastDeferred, job.labels[vertex]);
      }
    }
  });
  return tally;
}

}  // namespace brushfire::detail::cpu
