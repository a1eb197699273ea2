#pragma once

#include <brushfire/engine/gpu/expand.cuh>
#include <brushfire/engine/gpu/round.cuh>

// Parents, from final labels. An arc is tight if it offers exactly its target's key. A tight arc from a lower
// key can close no cycle, so a vertex takes the first it finds. Those that have only tight arcs from their
// own key, of weight zero or lost to rounding, are then found by a search outward from the rest.
namespace brushfire::detail::gpu {

template <class Rule>
struct LinkToLowerKey {
  const Job<Rule>& job;

  [[nodiscard]] __device__ const Rows& rows() const { return job.graph.in; }

  [[nodiscard]] __device__ Probe<Rule> look(const Arc<Rule>& arc) const {
    const auto from = read_only<typename Rule::Key>(job.labels(), arc.other);
    const bool tight = from < arc.key && job.rule.offer(arc.other, from, arc.owner, arc.weight) == arc.key;
    return {arc.real && tight, arc.owner, arc.other, arc.key};
  }

  [[nodiscard]] __device__ static bool enough(const Probe<Rule>& best, const Arc<Rule>& /*last*/) {
    return best.wins;
  }

  __device__ void claim(Probe<Rule>& probe) const {
    if (probe.wins) job.scratch.parents[probe.vertex] = probe.via;
  }

  __device__ static void keep(const Probe<Rule>& /*probe*/) {}
};

template <class Rule>
struct LinkOutward {
  const RoundState<Rule>& round;

  [[nodiscard]] __device__ const Rows& rows() const { return round.job.graph.out; }

  [[nodiscard]] __device__ Probe<Rule> look(const Arc<Rule>& arc) const {
    const Job<Rule>& job = round.job;
    const auto offer = job.rule.offer(arc.owner, arc.key, arc.other, arc.weight);
    const bool tight =
        offer == read_only<typename Rule::Key>(job.labels(), arc.other) && offer != Rule::kUnreached;
    return {arc.real && tight && peek(job.scratch.parents + arc.other) == kNoVertex, arc.other, arc.owner,
            offer};
  }

  __device__ void claim(Probe<Rule>& probe) const {
    if (probe.wins) probe.answer = atomicCAS(round.job.scratch.parents + probe.vertex, kNoVertex, probe.via);
  }

  __device__ void keep(const Probe<Rule>& probe) const {
    if (probe.wins && probe.answer == kNoVertex)
      round.memory.queue.append(probe.vertex, round.next_frontier(), PlaceOnly{});
  }
};

/// Returns whether every reached vertex now has a parent.
template <class Rule>
__device__ bool link_to_lower_keys(const Job<Rule>& job, const Team& team) {
  const Vertex vertices = job.graph.vertices;
  LinkToLowerKey<Rule> visitor{job};
  for (Vertex vertex = thread_in_grid(); vertex - lane() < vertices; vertex += threads_in_grid()) {
    const auto key = vertex < vertices ? job.labels()[vertex] : Rule::kUnreached;
    scan_rows(Task<Rule>{vertex, key, key != Rule::kUnreached ? job.graph.in.row(vertex) : Row{}}, visitor,
              job.chunks, team);
  }
  expand_chunks<Rule>(job.chunks, team.barrier()[Tally::kChunks], visitor);
  team.barrier();
  std::uint32_t orphans = 0;
#pragma unroll 4
  for (Vertex vertex = thread_in_grid(); vertex < vertices; vertex += threads_in_grid()) {
    const bool reached = job.labels()[vertex] != Rule::kUnreached;
    orphans += job.scratch.parents[vertex] == kNoVertex && reached ? 1 : 0;
  }
  team.add(Tally::kListed, orphans);
  return team.barrier()[Tally::kListed] == 0;
}

/// Returns the next frontier's size.
template <class Rule>
__device__ std::uint64_t link_outward(const RoundState<Rule>& round) {
  const Job<Rule>& job = round.job;
  LinkOutward<Rule> visitor{round};
  round.memory.queue.start();
  for_each_listed(round.queues.in, round.size, [&](bool has_item, Vertex vertex) {
    Task<Rule> task{vertex, job.labels()[vertex], has_item ? job.graph.out.row(vertex) : Row{}};
    set_hubs_aside(task, job.chunks, round.team);
    expand_by_warp(task, visitor);
  });
  if (job.terms.graph.max_degree > kGpuHubArcs)
    expand_chunks<Rule>(job.chunks, round.team.barrier()[Tally::kChunks], visitor);
  round.memory.queue.flush(round.next_frontier(), PlaceOnly{});
  return round.team.barrier()[Tally::kVertices];
}

/// Starts with clear tallies, and with only the sources having parents.
template <class Rule>
__global__ void __launch_bounds__(kBlockThreads, 1) link_parents(const __grid_constant__ Job<Rule> job) {
  auto& memory = block_shared<StageMemory>();
  memory.tally.start();
  __syncthreads();  // the tally is ready
  const Team first_team = team_for_round(job.tallies, 0, memory.tally);
  if (job.graph.in.present() && link_to_lower_keys(job, first_team)) return;

  const RoundState<Rule> first{job, first_team, {}, 0, job.scratch.queues, {}, memory.round};
  const auto linked = [&](std::uint64_t word) {
    return flags_where(job.scratch.parents, job.graph.vertices, word,
                       [](Vertex parent, std::uint64_t) { return parent != kNoVertex; });
  };
  first.gather(linked, ListOnly{});
  std::uint64_t size = first_team.barrier()[Tally::kVertices];
  for (std::uint64_t round = 1; size > 0; ++round) {
    size = link_outward<Rule>({job,
                               team_for_round(job.tallies, round, memory.tally),
                               {},
                               size,
                               job.scratch.queues.swapped_if(round % 2 != 0),
                               {},
                               memory.round});
  }
}

}  // namespace brushfire::detail::gpu
