#pragma once

#include <brushfire/engine/detail/outlet.hpp>
#include <brushfire/engine/gpu/expand.cuh>
#include <brushfire/engine/gpu/round.cuh>

namespace brushfire::detail::gpu {

/// The visitor of a push. By hops, the visited set serves as the marks. By weight, each queue has its own
/// marks, which are set while it is filled and cleared while it is read.
template <class Rule>
class Pusher {
 public:
  using Key = typename Rule::Key;

  __device__ Pusher(const RoundState<Rule>& round, Outlet outlet)
      : round_(round),
        outlet_(outlet),
        low_(static_cast<Key>(round.window.low)),
        high_(static_cast<Key>(round.window.high)),
        marks_(Rule::kWeighted ? round.bitmaps.out : round.bitmaps.in) {}

  /// Takes a vertex off the frontier.
  __device__ Task<Rule> take(Vertex vertex) {
    const Job<Rule>& job = round_.job;
    Task<Rule> task{vertex, low_, {}};
    if constexpr (Rule::kWeighted) {
      task.key = peek(job.labels() + vertex);
      task.row = arcs_in_window(job.rule, job.graph, round_.window, vertex, task.key, least_deferred_);
      if (task.key >= low_ || !job.graph.sorted) round_.bitmaps.in[vertex / kWordBits] = 0;
    } else {
      task.row = job.out().row(vertex);
    }
    examined_ += task.row.count;
    return task;
  }

  [[nodiscard]] __device__ const RowsOf<Rule>& rows() const { return round_.job.out(); }

  /// A plain load turns most offers down, at a fraction of an atomic's cost.
  [[nodiscard]] __device__ Probe<Rule> look(const LaneArc<Rule>& arc) const {
    const Job<Rule>& job = round_.job;
    const Key offer = job.rule.offer(arc.owner, arc.key, arc.other, arc.weight);
    Key seen = 0;
    if constexpr (Rule::kWeighted) {
      seen = peek(job.labels() + arc.other);
    } else {
      seen = (peek(marks_ + arc.other / kWordBits) & bit_of(arc.other)) != 0 ? 0 : Rule::kUnreached;
    }
    return {arc.real && offer < seen, arc.other, arc.owner, offer, arc.index};
  }

  /// An offer that `look` let through may yet lose, but only to one that puts the same vertex in the same
  /// frontier, and by hops is from the same level. So neither label nor parent needs the atomic's answer.
  __device__ void claim(Probe<Rule>& probe) {
    if (!probe.wins) return;
    const Job<Rule>& job = round_.job;
    if (round_.local) job.scratch.touched.set(probe.vertex);
    if constexpr (Rule::kWeighted) {
      fetch_min(job.labels() + probe.vertex, probe.offer);
      probe.wins = probe.offer < high_;
      if (!probe.wins) {
        least_deferred_ = std::min(least_deferred_, probe.offer);
        return;
      }
      least_ = std::min(least_, probe.offer);
    } else if (job.scratch.parents != nullptr) {
      job.scratch.parents[probe.vertex] = probe.via;
    }
    if (outlet_ == Outlet::kQueueMarked) probe.answer = fetch_insert(marks_, probe.vertex);
    if (outlet_ == Outlet::kFlagVertices) fetch_insert(marks_, probe.vertex);
    if (outlet_ == Outlet::kFlagArcs) fetch_insert(job.scratch.arc_flags, probe.arc);
  }

  __device__ void keep(const Probe<Rule>& probe) {
    if (!probe.wins || !queues() || (probe.answer & bit_of(probe.vertex)) != 0) return;
    round_.memory.queue.append(probe.vertex, round_.next_frontier(),
                               [this](Vertex vertex) { on_place(vertex); });
  }

  /// Called by the whole block, once its arcs are visited.
  __device__ void flush() {
    if (queues())
      round_.memory.queue.flush(round_.next_frontier(), [this](Vertex vertex) { on_place(vertex); });
    const Team& team = round_.team;
    team.add(Tally::kArcs, arcs_);
    team.add(Tally::kExamined, examined_);
    arcs_ = examined_ = 0;
    if constexpr (Rule::kWeighted) {
      team.lower(Tally::kLeast, least_);
      team.lower(Tally::kLeastDeferred, least_deferred_);
    }
  }

 private:
  [[nodiscard]] __device__ bool queues() const {
    return outlet_ == Outlet::kQueueMarked || outlet_ == Outlet::kQueueAll;
  }

  __device__ void on_place(Vertex vertex) {
    if (outlet_ != Outlet::kQueueMarked) return;
    arcs_ += rows().row(vertex).count;
    if (!Rule::kWeighted) round_.job.labels()[vertex] = high_;
  }

  const RoundState<Rule>& round_;
  Outlet outlet_;
  Key low_;
  Key high_;
  Word* marks_;
  Key least_ = Rule::kUnreached;
  Key least_deferred_ = Rule::kUnreached;
  std::uint64_t arcs_ = 0;
  std::uint64_t examined_ = 0;
};

/// Called by the whole grid, after a push to `Outlet::kFlagVertices`. By hops, the other bitmap must hold
/// the visited set from before the push; the labels are written here, in order.
template <class Rule>
__device__ void gather_flagged(const RoundState<Rule>& round) {
  const Job<Rule>& job = round.job;
  if constexpr (Rule::kWeighted) {
    round.gather([&](std::uint64_t word) { return take_flags(round.bitmaps.out, job.graph.words(), word); },
                 ListOnly{});
  } else {
    const auto level = static_cast<typename Rule::Key>(round.window.high);
    round.gather([&](std::uint64_t word) { return round.changed_flags(word); },
                 [&](Vertex vertex, std::uint32_t /*arcs*/) { job.labels()[vertex] = level; });
  }
}

/// A push inside a resident kernel. Warps expand ordinary rows at once, and hubs' rows after a barrier.
template <class Rule>
__device__ void push(const RoundState<Rule>& round, bool compact) {
  const Job<Rule>& job = round.job;
  if (!compact) {
    round.memory.queue.start();
  } else if (!Rule::kWeighted) {
    for (Vertex word = thread_in_grid(); word < job.graph.words(); word += threads_in_grid()) {
      round.bitmaps.out[word] = round.bitmaps.in[word];
    }
    Team::sync();  // the copy is whole before any bit is set
  }
  Pusher<Rule> pusher(round, compact ? Outlet::kFlagVertices : Outlet::kQueueMarked);
  for_each_listed(round.queues.in, round.size, [&](bool has_item, Vertex vertex) {
    Task<Rule> task = has_item ? pusher.take(vertex) : Task<Rule>{};
    set_hubs_aside(task, round.team.list_of(job.chunks));
    expand_by_warp(task, pusher);
  });
  pusher.flush();
  if (const std::uint64_t chunks = round.team.barrier()[Tally::kChunks]; !kOnRaster<Rule> && chunks > 0) {
    expand_chunks<Rule>(job.chunks, chunks, pusher);
    pusher.flush();
    if (compact) Team::sync();
  } else if (!compact) {
    return;
  }
  if (compact) gather_flagged(round);
  round.team.barrier();
}

}  // namespace brushfire::detail::gpu
