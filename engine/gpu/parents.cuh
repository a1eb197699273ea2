#pragma once

#include <brushfire/engine/detail/tight.hpp>
#include <brushfire/engine/gpu/expand.cuh>
#include <brushfire/engine/gpu/round.cuh>
#include <brushfire/engine/gpu/touched.cuh>

// Parents, from final labels; detail/tight.hpp has the method.
namespace brushfire::detail::gpu {

template <class Rule>
struct PullFromLowerKey {
  const Job<Rule>& job;

  [[nodiscard]] __device__ const RowsOf<Rule>& rows() const { return job.in(); }

  [[nodiscard]] __device__ Probe<Rule> look(const LaneArc<Rule>& arc) const {
    const auto from = read_only<typename Rule::Key>(job.labels(), arc.other);
    const bool tight = from < arc.key && job.rule.offer(arc.other, from, arc.owner, arc.weight) == arc.key;
    return {arc.real && tight, arc.owner, arc.other, arc.key};
  }

  [[nodiscard]] __device__ static bool enough(const Probe<Rule>& best, const LaneArc<Rule>& /*last*/) {
    return best.wins;
  }

  __device__ void claim(Probe<Rule>& probe) const {
    if (probe.wins) job.scratch.parents[probe.vertex] = probe.via;
  }

  __device__ static void keep(const Probe<Rule>& /*probe*/) {}
};

/// Which of a vertex's tight arcs a push from the frontier offers as parent.
enum class Linking { kToHigherKeys, kFirstToArrive, kLowestOfRound };

template <class Rule>
struct PushParent {
  const RoundState<Rule>& round;
  Linking linking;
  double slack;

  [[nodiscard]] __device__ const RowsOf<Rule>& rows() const { return round.job.out(); }

  [[nodiscard]] __device__ Probe<Rule> look(const LaneArc<Rule>& arc) const {
    const Job<Rule>& job = round.job;
    const auto key = read_only<typename Rule::Key>(job.labels(), arc.other);
    bool wins =
        arc.real && is_tight<Rule>(job.rule.offer(arc.owner, arc.key, arc.other, arc.weight), key, slack);
    if (wins && linking == Linking::kToHigherKeys) wins = arc.key < key;
    if (wins && linking == Linking::kFirstToArrive) wins = peek(job.scratch.parents + arc.other) == kNoVertex;
    if (wins && linking == Linking::kLowestOfRound) wins = !contains(job.scratch.bitmaps.in, arc.other);
    return {wins, arc.other, arc.owner, key};
  }

  __device__ void claim(Probe<Rule>& probe) const {
    if (!probe.wins) return;
    Vertex* parent = round.job.scratch.parents + probe.vertex;
    probe.answer = linking == Linking::kFirstToArrive ? atomicCAS(parent, kNoVertex, probe.via)
                                                      : fetch_min(parent, probe.via);
  }

  __device__ void keep(const Probe<Rule>& probe) const {
    if (probe.wins && probe.answer == kNoVertex && linking != Linking::kToHigherKeys)
      round.memory.queue.append(probe.vertex, round.next_frontier(), PlaceOnly{});
  }
};

/// Returns whether every reached vertex now has a parent.
template <class Rule>
__device__ bool pull_from_lower_keys(const Job<Rule>& job, const Team& team, bool local) {
  const Vertex vertices = job.graph.vertices;
  PullFromLowerKey<Rule> visitor{job};
  for_each_vertex(job.scratch.touched, local, vertices, [&](bool exists, Vertex vertex) {
    const auto key = exists ? job.labels()[vertex] : Rule::kUnreached;
    scan_rows(Task<Rule>{vertex, key, key != Rule::kUnreached ? job.in().row(vertex) : Row{}}, visitor,
              team.list_of(job.chunks));
  });
  if (const std::uint64_t chunks = team.barrier()[Tally::kChunks]; !kOnRaster<Rule> && chunks > 0) {
    expand_chunks<Rule>(job.chunks, chunks, visitor);
    Team::sync();
  }
  std::uint32_t orphans = 0;
  const auto count = [&](bool exists, Vertex vertex) {
    const bool reached = job.labels()[vertex] != Rule::kUnreached;
    orphans += job.scratch.parents[vertex] == kNoVertex && reached && exists ? 1 : 0;
  };
  if (local) {
    for_each_vertex(job.scratch.touched, true, vertices, count);
  } else {
#pragma unroll 4
    for (Vertex vertex = thread_in_grid(); vertex < vertices; vertex += threads_in_grid())
      count(true, vertex);
  }
  team.add(Tally::kOrphans, orphans);
  return team.barrier()[Tally::kOrphans] == 0;
}

/// Queues the reached vertices; or only those that have a parent, and counts the others.
template <class Rule>
__device__ const Tally& list_reached(const RoundState<Rule>& round, bool only_linked) {
  const Job<Rule>& job = round.job;
  std::uint32_t orphans = 0;
  round.memory.queue.start();
  for_each_vertex(job.scratch.touched, round.local, job.graph.vertices, [&](bool exists, Vertex vertex) {
    if (lane() == 0) job.scratch.bitmaps.in[vertex / kWordBits] = 0;
    if (!exists || job.labels()[vertex] == Rule::kUnreached) return;
    if (only_linked && job.scratch.parents[vertex] == kNoVertex) {
      ++orphans;
    } else {
      round.memory.queue.append(vertex, round.next_frontier(), PlaceOnly{});
    }
  });
  round.memory.queue.flush(round.next_frontier(), PlaceOnly{});
  round.team.add(Tally::kOrphans, orphans);
  return round.team.barrier();
}

/// Returns the next frontier's size.
template <class Rule>
__device__ std::uint64_t push_parents(const RoundState<Rule>& round, Linking linking, double slack) {
  const Job<Rule>& job = round.job;
  if (linking == Linking::kLowestOfRound) {
    for (std::uint64_t i = thread_in_grid(); i < round.size; i += threads_in_grid())
      fetch_insert(job.scratch.bitmaps.in, round.queues.in[i]);
    Team::sync();
  }
  PushParent<Rule> visitor{round, linking, slack};
  round.memory.queue.start();
  for_each_listed(round.queues.in, round.size, [&](bool has_item, Vertex vertex) {
    Task<Rule> task{vertex, job.labels()[vertex], has_item ? job.out().row(vertex) : Row{}};
    set_hubs_aside(task, round.team.list_of(job.chunks));
    expand_by_warp(task, visitor);
  });
  if (!kOnRaster<Rule> && job.settings.graph.max_degree > kGpuHubArcs)
    expand_chunks<Rule>(job.chunks, round.team.barrier()[Tally::kChunks], visitor);
  round.memory.queue.flush(round.next_frontier(), PlaceOnly{});
  return round.team.barrier()[Tally::kVertices];
}

/// How far the linking has come.
struct LinkState {
  std::uint64_t rounds = 0;
  std::uint64_t size = 0;     ///< Of the frontier of the search outward.
  std::uint64_t orphans = 0;  ///< Reached vertices that lack a parent.

  [[nodiscard]] BRUSHFIRE_HD bool ended() const { return size == 0 || orphans == 0; }
};

/// The first launch needs clear tallies. The search outward takes a round for each hop across a plateau, and
/// so may need further launches, though it expands each vertex only once.
template <class Rule>
__global__ void __launch_bounds__(kBlockThreads, 1)
    link_parents(const __grid_constant__ Job<Rule> job, bool local, double slack, LinkState state,
                 LinkState* finish) {
  auto& memory = block_shared<StageMemory>();
  memory.tally.start(state.rounds + kTallies - 1);  // as the round before would have left it
  const auto next_round = [&] {
    const std::uint64_t number = state.rounds++;
    __syncthreads();  // the last round's tally is no longer named
    if (threadIdx.x == 0) memory.tally.next_round();
    __syncthreads();  // this round's is
    return RoundState<Rule>{job,
                            team_for_round(job.tallies, memory.tally),
                            {},
                            state.size,
                            job.scratch.queues.swapped_if(number % 2 != 0),
                            {},
                            memory.round,
                            local};
  };

  const bool deterministic = job.settings.options.deterministic;
  const bool pulls = job.settings.monotone && !deterministic && (kOnRaster<Rule> || job.graph.in.present());
  const bool resumes = state.rounds > 0;
  if (resumes || !pulls || !pull_from_lower_keys(job, next_round().team, local)) {
    // Unless there was a pull, a first pass pushes from every reached vertex.
    for (bool first_pass = !resumes && job.settings.monotone && !pulls;; first_pass = false) {
      if (!resumes) {
        const Tally& listed = list_reached(next_round(), !first_pass);
        state.size = listed[Tally::kVertices];
        state.orphans = listed[Tally::kOrphans];
      }
      const Linking later = deterministic ? Linking::kLowestOfRound : Linking::kFirstToArrive;
      for (unsigned round = 0; round < kRoundsPerLaunch && (first_pass ? state.size > 0 : !state.ended());
           ++round) {
        state.size = push_parents(next_round(), first_pass ? Linking::kToHigherKeys : later, slack);
        state.orphans -= state.size;
      }
      if (!first_pass) break;
    }
  }
  if (thread_in_grid() == 0) *finish = state;
}

}  // namespace brushfire::detail::gpu
