#pragma once

#include <brushfire/engine/gpu/expand.cuh>
#include <brushfire/engine/gpu/round.cuh>

namespace brushfire::detail::gpu {

/// The visitor of `advance`. `look` is called once for each real arc, so the operator's own writes go there.
template <class Rule>
class Advancer {
 public:
  __device__ explicit Advancer(const RoundState<Rule>& round)
      : round_(round), next_round_(static_cast<typename Rule::Key>(round.window.high)) {}

  [[nodiscard]] __device__ const RowsOf<Rule>& rows() const { return round_.job.out(); }

  [[nodiscard]] __device__ Probe<Rule> look(const LaneArc<Rule>& arc) const {
    return {arc.real && round_.job.rule.visit(arc.owner, arc.other, arc.weight), arc.other, arc.owner, 0};
  }

  __device__ void claim(Probe<Rule>& probe) const {
    if (probe.wins) probe.answer = atomicExch(round_.job.labels() + probe.vertex, next_round_);
  }

  __device__ void keep(const Probe<Rule>& probe) {
    if (!probe.wins || probe.answer == next_round_) return;
    if (round_.local) round_.job.scratch.touched.set(probe.vertex);
    arcs_ += rows().row(probe.vertex).count;
    round_.memory.queue.append(probe.vertex, round_.next_frontier(), PlaceOnly{});
  }

  /// Called by the whole grid.
  __device__ const Tally& meet() {
    round_.memory.queue.flush(round_.next_frontier(), PlaceOnly{});
    round_.team.add(Tally::kArcs, arcs_);
    arcs_ = 0;
    return round_.team.barrier();
  }

 private:
  const RoundState<Rule>& round_;
  typename Rule::Key next_round_;
  std::uint64_t arcs_ = 0;
};

/// One round of `advance`, inside a resident kernel.
template <class Rule>
__device__ void advance(const RoundState<Rule>& round) {
  const Job<Rule>& job = round.job;
  round.memory.queue.start();
  Advancer<Rule> advancer(round);
  std::uint64_t examined = 0;
  for_each_listed(round.queues.in, round.size, [&](bool has_item, Vertex vertex) {
    Task<Rule> task{vertex, 0, has_item ? job.out().row(vertex) : Row{}};
    examined += task.row.count;
    set_hubs_aside(task, round.team.list_of(job.chunks));
    expand_by_warp(task, advancer);
  });
  round.team.add(Tally::kExamined, examined);
  if (const std::uint64_t chunks = advancer.meet()[Tally::kChunks]; !kOnRaster<Rule> && chunks > 0) {
    expand_chunks<Rule>(job.chunks, chunks, advancer);
    advancer.meet();
  }
}

}  // namespace brushfire::detail::gpu
