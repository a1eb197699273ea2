#pragma once

#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/gpu/expand.cuh>
#include <brushfire/engine/schedule/progress.hpp>
#include <brushfire/frontier/queue.hpp>

#include <cooperative_groups.h>

#include <cassert>
#include <cstdint>

namespace brushfire::detail::gpu {

/// One block fills a multiprocessor's registers, which keeps the grid barrier short.
inline constexpr unsigned kBlockThreads = 1024;
inline constexpr unsigned kBlockWarps = kBlockThreads / kLanes;

/// Rounds take tallies in turn: one is being read, one counted into, and one cleared.
inline constexpr unsigned kTallies = 3;

/// One traversal's state: the parameter of every kernel.
template <class Rule>
struct Job {
  using Key = typename Rule::Key;

  Rule rule;
  GraphView graph;
  Scratch scratch;
  Settings settings;
  Tally* tallies;
  ChunkList chunks;

  [[nodiscard]] __device__ Key* labels() const { return static_cast<Key*>(scratch.labels); }
  [[nodiscard]] __device__ const RowsOf<Rule>& out() const { return rows_for(rule, graph.out); }
  [[nodiscard]] __device__ const RowsOf<Rule>& in() const { return rows_for(rule, graph.in); }
};

/// A block's part of a tally, in shared memory. Each warp has its own column, so none needs an atomic.
/// Every launch that uses one has `kBlockThreads` threads to a block.
struct BlockTally {
  static_assert(kBlockWarps == kLanes && Tally::kFields <= kBlockWarps,
                "a warp sums each field, with a lane for each warp's column");

  std::uint64_t by_warp[Tally::kFields][kBlockWarps];
  Tally total;       ///< The grid's, as of the last barrier.
  unsigned current;  ///< Which of the grid's tallies this round counts into.

  /// Called by one thread, between barriers.
  __device__ void next_round() { current = following(); }
  [[nodiscard]] __device__ unsigned following() const { return current + 1 < kTallies ? current + 1 : 0; }

  /// Called by the whole block, with a barrier after.
  __device__ void start(std::uint64_t round = 0) {
    assert(blockDim.x == kBlockThreads);
    if (threadIdx.x == 0) current = round % kTallies;
    if (warp_in_block() < Tally::kFields) by_warp[warp_in_block()][lane()] = Tally::neutral(warp_in_block());
  }
};

/// The threads of a launch, counting into one tally.
class Team {
 public:
  __device__ Team(Tally* tallies, BlockTally& block) : tallies_(tallies), block_(block) {}

  /// Called by whole warps.
  template <class Count>
  __device__ void add(Tally::Field field, Count count) const {
    const Count sum = warp_sum(count);
    if ((thread() % kLanes) == 0) block_.by_warp[field][(thread() / kLanes)] += sum;
  }

  /// Called by whole warps.
  template <class Key>
  __device__ void lower(Tally::Field field, Key key) const {
    const std::uint64_t least = warp_min(key);
    std::uint64_t& cell = block_.by_warp[field][(thread() / kLanes)];
    if ((thread() % kLanes) == 0 && least < cell) cell = least;
  }

  /// The grid's own counter, for reserving places in a list.
  [[nodiscard]] __device__ std::uint64_t* counter(Tally::Field field) const {
    return &tallies_[block_.current][field];
  }

  [[nodiscard]] __device__ ChunkList list_of(const ChunkList& chunks) const {
    return {chunks.items, chunks.capacity, counter(Tally::kChunks)};
  }

  /// Called by the whole block: adds its counts to the grid's, with a warp for each field.
  __device__ void commit() const {
    __syncthreads();  // all warps have counted
    const unsigned field = (thread() / kLanes);
    if (field >= Tally::kFields) return;
    const std::uint64_t own = block_.by_warp[field][(thread() % kLanes)];
    if (ballot(own != Tally::neutral(field)) == 0) return;
    block_.by_warp[field][(thread() % kLanes)] = Tally::neutral(field);
    if (field < Tally::kLeast) {
      const std::uint64_t sum = warp_sum(own);
      if ((thread() % kLanes) == 0) fetch_add(&tallies_[block_.current][field], sum);
    } else {
      const std::uint64_t least = warp_min(own);
      if ((thread() % kLanes) == 0) fetch_min(&tallies_[block_.current][field], least);
    }
  }

  /// Called by the whole grid of a cooperative launch. All writes before it are seen after it. A field of the
  /// result is the same in every block only if no block goes on to count into that field.
  __device__ const Tally& barrier() const {
    commit();
    cooperative_groups::this_grid().sync();
    if (thread() < Tally::kFields) block_.total[thread()] = __ldcg(&tallies_[block_.current][thread()]);
    __syncthreads();  // the total is in
    return block_.total;
  }

  /// A barrier that leaves the counts to a later one, and so saves a trip to memory.
  __device__ static void sync() { cooperative_groups::this_grid().sync(); }

 private:
  /// Read afresh each time. The compiler would otherwise keep what follows from it through a whole step, and
  /// spill that.
  __device__ static unsigned thread() {
    unsigned thread = 0;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    return thread;
  }

  Tally* tallies_;
  BlockTally& block_;
};

/// The team of the block's current round. It clears the next round's tally, which every block finished
/// reading before the last barrier.
__device__ inline Team team_for_round(Tally* tallies, BlockTally& block) {
  if (thread_in_grid() < Tally::kFields)
    tallies[block.following()][threadIdx.x] = Tally::neutral(threadIdx.x);
  return {tallies, block};
}

}  // namespace brushfire::detail::gpu
