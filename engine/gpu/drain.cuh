#pragma once

#include <brushfire/engine/cpu/drain.hpp>
#include <brushfire/engine/gpu/executor.cuh>
#include <brushfire/engine/gpu/job.cuh>

#include <cstdint>
#include <type_traits>

// Buckets drained by a resident kernel. It expands frontiers and splits the near list for each new priority,
// and returns to the host when the window must move.
namespace brushfire::detail::gpu {

template <class Operator>
struct DrainJob {
  Operator op;
  Rows rows;
  BucketArrays arrays;
  Priority last;
  Tally* tallies;
  ChunkList chunks;
};

struct DrainMemory {
  BlockQueue<Vertex, 4096> due;
  BlockQueue<Vertex, 4096> near;
  BlockTally tally;
  BucketState state;
};

/// A round's two lists, each from its free end. `kVertices` counts the one and `kCandidates` the other.
class DrainLists {
 public:
  __device__ DrainLists(DrainMemory& memory, const Team& team, Vertex* due, Vertex* near)
      : memory_(memory), team_(team), due_(due), near_(near) {}

  __device__ void append(Move move, Vertex vertex) const {
    if (move == Move::kToFrontier) memory_.due.append(vertex, due(), PlaceOnly{});
    if (move == Move::kToNear) memory_.near.append(vertex, near(), PlaceOnly{});
  }

  /// Called by the whole grid.
  __device__ const Tally& meet(Priority least) const {
    team_.lower(Tally::kLeast, least);
    memory_.due.flush(due(), PlaceOnly{});
    memory_.near.flush(near(), PlaceOnly{});
    return team_.barrier();
  }

 private:
  [[nodiscard]] __device__ Queue<Vertex> due() const {
    return {due_, team_.counter(Tally::kVertices), kMaxVertices};
  }
  [[nodiscard]] __device__ Queue<Vertex> near() const {
    return {near_, team_.counter(Tally::kCandidates), kMaxVertices};
  }

  DrainMemory& memory_;
  const Team& team_;
  Vertex* due_;
  Vertex* near_;
};

/// The visitor of a frontier's arcs. A probe's offer is the priority of an `AtMost`.
template <class Operator>
struct PriorityVisitor {
  using Change = decltype(call_on_arc(std::declval<Operator>(), Rows{}, 0, 0, 0, Priority{}));

  const DrainJob<Operator>& job;
  const DrainLists& lists;
  Lowering<false> lowering;

  [[nodiscard]] __device__ const Rows& rows() const { return job.rows; }

  [[nodiscard]] __device__ Probe<BareArcs> look(const LaneArc<BareArcs>& arc) const {
    Probe<BareArcs> probe{false, arc.other, arc.owner, 0};
    if (!arc.real) return probe;
    const Change change = call_on_arc(job.op, job.rows, arc.index, arc.owner, arc.other, lowering.current);
    if constexpr (std::is_same_v<Change, AtMost>) probe.offer = change.priority;
    probe.wins = lowering.changes(arc.other, change);
    return probe;
  }

  __device__ void claim(Probe<BareArcs>& probe) const {
    if (probe.wins) probe.answer = lowering.apply(probe.vertex, change_of(probe));
  }

  __device__ void keep(const Probe<BareArcs>& probe) {
    if (probe.wins)
      lists.append(lowering.conclude(probe.vertex, probe.answer, change_of(probe)), probe.vertex);
  }

  __device__ static Change change_of([[maybe_unused]] const Probe<BareArcs>& probe) {
    if constexpr (std::is_same_v<Change, AtMost>) {
      return {probe.offer};
    } else {
      return {};
    }
  }
};

template <class Operator>
__device__ void expand_frontier(const DrainJob<Operator>& job, const Team& team, DrainMemory& memory) {
  const BucketState& state = memory.state;
  const DrainLists lists(memory, team, job.arrays.taken + state.end, state.near.in + state.near_size);
  PriorityVisitor<Operator> visitor{job, lists, {job.arrays, state.current, state.high, state.round + 1}};
  std::uint64_t examined = 0;
  for_each_listed(job.arrays.taken + state.begin, state.end - state.begin, [&](bool has_item, Vertex vertex) {
    Task<BareArcs> task{vertex, 0, has_item ? job.rows.row(vertex) : Row{}};
    if (has_item) job.arrays.priorities[vertex] = state.current;
    examined += task.row.count;
    set_hubs_aside(task, team.list_of(job.chunks));
    expand_by_warp(task, visitor);
  });
  team.add(Tally::kExamined, examined);
  if (const std::uint64_t chunks = lists.meet(visitor.lowering.least)[Tally::kChunks]; chunks > 0) {
    expand_chunks<BareArcs>(job.chunks, chunks, visitor);
    lists.meet(visitor.lowering.least);
  }
}

/// `BucketQueue::split_window`, by block queues.
__device__ inline void split_window(const BucketArrays& arrays, const Team& team, DrainMemory& memory) {
  const BucketState& state = memory.state;
  const DrainLists lists(memory, team, arrays.taken + state.end, state.near.out);
  const TierOf tier_of{arrays, state.least + 1};
  Priority least = kNoPriority;
  for (std::uint64_t i = thread_in_grid(); i < state.near_size; i += threads_in_grid()) {
    const Vertex vertex = state.near.in[i];
    const Tier tier = tier_of(vertex);
    if (tier == kLower) arrays.stages[vertex] = state.round;
    if (tier == kHigher) least = std::min(least, arrays.priorities[vertex]);
    if (tier != kTaken) lists.append(tier == kLower ? Move::kToFrontier : Move::kToNear, vertex);
  }
  lists.meet(least);
}

__device__ inline void record_drain(BucketState& state, bool expanded, const Tally& tally) {
  const auto least = static_cast<Priority>(std::min<std::uint64_t>(tally[Tally::kLeast], kNoPriority));
  if (expanded) {
    state.begin = state.end;
    ++state.round;
    state.least = std::min(state.least, least);
  } else {
    if (tally[Tally::kVertices] > 0) state.current = state.least;
    state.least = least;
    state.scanned += state.near_size;
    state.near_size = 0;
    state.near.swap();
  }
  state.end += static_cast<Vertex>(tally[Tally::kVertices]);
  state.near_size += static_cast<Vertex>(tally[Tally::kCandidates]);
}

/// Every block keeps its own copy of the state; they agree, since they read the same tallies.
template <class Operator>
__global__ void __launch_bounds__(kBlockThreads, 1)
    drain_resident(const __grid_constant__ DrainJob<Operator> job, const __grid_constant__ BucketState start,
                   BucketState* finish) {
  auto& memory = block_shared<DrainMemory>();
  if (threadIdx.x == 0) memory.state = start;
  if (thread_in_grid() < Tally::kFields) job.tallies[0][threadIdx.x] = Tally::neutral(threadIdx.x);
  memory.tally.start();
  memory.due.start();
  memory.near.start();
  Team::sync();  // the first tally is clear

  std::uint64_t work = 0;
  for (unsigned round = 0; round < kDrainRoundsPerLaunch && work < kWarpArcsPerLaunch * warps_in_grid();
       ++round) {
    const BucketState& state = memory.state;
    const bool expands = state.begin < state.end;
    if (!expands && (state.window_is_spent() || state.least > job.last)) break;
    const Team team = team_for_round(job.tallies, memory.tally);
    expands ? expand_frontier(job, team, memory) : split_window(job.arrays, team, memory);
    // Both end in a barrier, and read no state after it.
    work += memory.tally.total[Tally::kExamined];
    if (threadIdx.x == 0) {
      record_drain(memory.state, expands, memory.tally.total);
      memory.tally.next_round();
    }
    __syncthreads();  // the next state is known
  }
  if (thread_in_grid() == 0) *finish = memory.state;
}

/// Takes a long, thin stretch of one priority to the host, where a round costs no barrier.
class HostDetour {
 public:
  HostDetour(Executor& executor, BucketQueue& queue, const Rows& rows)
      : executor_(executor), queue_(queue), rows_(rows), graph_(queue.workspace().prepared().profile) {}

  /// Takes a launch into account. The detour pays once thin launches in a row have cost as much as it would.
  bool pays_after(const BucketState& before, double milliseconds) {
    const BucketState& now = queue_.state;
    const bool thin = now.begin < now.end && now.current == before.current &&
                      now.end - before.begin <= std::uint64_t{kThinFrontier} * (now.round - before.round);
    thin_ms_ = thin ? thin_ms_ + milliseconds : 0;
    const std::uint64_t bytes =
        20 * graph_.vertices + (targets_.empty() ? sizeof(Vertex) * (graph_.arcs + graph_.vertices) : 0);
    return thin && thin_ms_ * kHostBytesPerMs >= static_cast<double>(bytes);
  }

  template <class Operator>
  void take(const Operator& op) {
    thin_ms_ = 0;
    const std::size_t vertices = graph_.vertices;
    if (targets_.empty()) targets_ = executor_.to_host(array_at<Vertex>(rows_.targets, graph_.arcs));
    const Rows rows = rows_of(queue_.workspace().prepared().offsets, targets_, {});
    const BucketArrays there = queue_.arrays();
    const Array<Priority> priorities = executor_.to_host(Array<Priority>({there.priorities, vertices}));
    const Array<std::uint32_t> stages = executor_.to_host(queue_.stages());
    const Array<Vertex> taken(vertices);
    BucketState& state = queue_.state;
    const Vertex begin = state.begin;
    executor_.copy(taken.data() + begin, there.taken + begin, (state.end - begin) * sizeof(Vertex));

    queue_.forget_window();
    cpu::Drainer(op, rows, {priorities.data(), stages.data(), taken.data()}, state)
        .run(8 * kThinFrontier, executor_);
    executor_.send(there.priorities, priorities.data(), priorities.span().size_bytes());
    executor_.send(there.stages, stages.data(), stages.span().size_bytes());
    executor_.copy(there.taken + begin, taken.data() + begin, (state.end - begin) * sizeof(Vertex));
  }

 private:
  Executor& executor_;
  BucketQueue& queue_;
  Rows rows_;
  const Profile& graph_;
  Array<const Vertex> targets_;
  double thin_ms_ = 0;
};

template <class Operator>
void drain(DeviceExecutor& executor, BucketQueue& queue, const Rows& rows, const Operator& op,
           Priority last) {
  const DeviceScope scope(executor.device());
  const Profile& graph = queue.workspace().prepared().profile;
  const auto tallies = executor.scratch<Tally>(kTallies);
  const auto chunks = executor.scratch<Chunk>(ChunkList::capacity_for(graph.arcs));
  const auto finish = executor.allocate<BucketState>(1, Executor::Memory::kMailbox);
  const DrainJob<Operator> job{op,   rows,           queue.arrays(),
                               last, tallies.data(), {chunks.data(), chunks.size()}};
  const Shape shape = executor.resident_shape(reinterpret_cast<const void*>(drain_resident<Operator>),
                                              sizeof(DrainMemory), graph.arcs + graph.vertices);
  HostDetour detour(executor, queue, rows);
  while (queue.find_frontier(last)) {
    executor.check_in();
    const Stopwatch stopwatch;
    launch(drain_resident<Operator>, shape, executor.stream(), job, queue.state, finish.data());
    executor.wait();
    [[maybe_unused]] const BucketState before = std::exchange(queue.state, finish[0]);
    // An operator with members may point to the GPU's memory.
    if constexpr (std::is_empty_v<Operator> && parts_taken_by<Operator, Priority>() == ArcParts::kEnds) {
      if (detour.pays_after(before, stopwatch.milliseconds())) detour.take(op);
    }
  }
}

}  // namespace brushfire::detail::gpu
