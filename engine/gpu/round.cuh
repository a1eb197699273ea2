#pragma once

#include <brushfire/engine/gpu/job.cuh>
#include <brushfire/frontier/gpu/block_queue.cuh>
#include <brushfire/frontier/gpu/compaction.cuh>

namespace brushfire::detail::gpu {

using VertexQueue = BlockQueue<Vertex, 8192>;

/// The words of the visited set that a pull takes at once.
inline constexpr unsigned kPullWords = 8;

/// The shared memory of a push, a pull or a refill.
struct RoundMemory {
  Compaction compaction;
  union {
    VertexQueue queue;
    Vertex missed[kBlockWarps]
                 [(kPullWords + 1) * kLanes];  ///< For each warp, vertices that a pull must scan.
  };
};

/// The shared memory of a kernel that follows no schedule.
struct StageMemory {
  RoundMemory round;
  BlockTally tally;
};

/// What a step works with in one round.
template <class Rule>
struct RoundState {
  const Job<Rule>& job;
  Team team;
  Window window;
  std::uint64_t size;  ///< Of the frontier.
  DoubleBuffer<Vertex> queues;
  DoubleBuffer<Word> bitmaps;
  RoundMemory& memory;
  bool local = false;  ///< See `RoundPlan::local`.

  [[nodiscard]] __device__ Queue<Vertex> next_frontier() const {
    return {queues.out, team.counter(Tally::kVertices), job.scratch.queue_capacity};
  }

  /// Called by the whole grid: makes the next frontier of `flags_of(word)`, and counts its arcs.
  /// `on_list(vertex, arcs)` is called for each.
  template <class Flags, class OnList>
  __device__ void gather(Flags&& flags_of, OnList&& on_list) const {
    std::uint64_t arcs = 0;
    const auto count_arcs = [&](std::uint64_t index) {
      const auto vertex = static_cast<Vertex>(index);
      const std::uint32_t degree = job.out().row(vertex).count;
      arcs += degree;
      on_list(vertex, degree);
      return vertex;
    };
    memory.compaction.run(job.graph.words(), flags_of, count_arcs, next_frontier());
    team.add(Tally::kArcs, arcs);
  }

  /// For `gather`: the flags that differ between the two bitmaps.
  [[nodiscard]] __device__ Word changed_flags(std::uint64_t word) const {
    return word < job.graph.words() ? bitmaps.in[word] ^ bitmaps.out[word] : 0;
  }
};

struct ListOnly {
  __device__ void operator()(Vertex /*vertex*/, std::uint32_t /*arcs*/) const {}
};

}  // namespace brushfire::detail::gpu
