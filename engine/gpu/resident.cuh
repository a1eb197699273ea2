#pragma once

#include <brushfire/engine/gpu/advance.cuh>
#include <brushfire/engine/gpu/pull.cuh>
#include <brushfire/engine/gpu/push.cuh>
#include <brushfire/engine/gpu/refill.cuh>
#include <brushfire/engine/schedule/schedule.hpp>

#include <cstdint>

namespace brushfire::detail::gpu {

/// Every round fills the other queue, and by weight the other marks. The visited set changes sides only in a
/// pull.
template <class Rule>
BRUSHFIRE_HD DoubleBuffer<Word> bitmaps_at(const Scratch& scratch, const Progress& now) {
  return scratch.bitmaps.swapped_if((Rule::kWeighted ? now.rounds : now.calls.pull) % 2 != 0);
}

/// The resident kernel's way to run strict rounds. They have a kernel apart from bursts, so that each gets
/// all the registers and shared memory.
template <class Rule>
struct StrictRounds {
  using Memory = RoundMemory;

  BRUSHFIRE_HD static bool runs(Step step) { return step != Step::kBurst && step != Step::kDone; }

  __device__ static void start(Memory& /*memory*/) {}

  __device__ static void run(const Job<Rule>& job, const Team& team, const Progress& now,
                             const RoundPlan& plan, Memory& memory) {
    const RoundState<Rule> round{job,
                                 team,
                                 plan.window,
                                 now.vertices,
                                 job.scratch.queues.swapped_if(now.rounds % 2 != 0),
                                 bitmaps_at<Rule>(job.scratch, now),
                                 memory,
                                 plan.local};
    if constexpr (Rule::kKind == RuleKind::kAdvance) {
      gpu::advance(round);
    } else if (plan.step == Step::kPush) {
      push(round, plan.compact);
    } else if constexpr (kOnRaster<Rule> && Rule::kWeighted) {
      refill_by_weight(round);
    } else if constexpr (kOnRaster<Rule>) {
      refill_by_hops(round, plan.from);
    } else if constexpr (Rule::kWeighted) {
      plan.step == Step::kPull ? PullByWeight<Rule>(round).run() : refill_by_weight(round);
    } else {
      plan.step == Step::kPull ? PullByHops<Rule>(round).run() : refill_by_hops(round, plan.from);
    }
  }
};

template <class Kind>
struct ResidentMemory {
  typename Kind::Memory step;
  BlockTally tally;
  Progress progress;
  RoundPlan plan;
  std::uint64_t farthest_target;
  std::uint64_t round_start;  ///< In nanoseconds; only when tracing.
};

/// Called by the whole grid, after a round: lowers each block's limit to the key of the farthest target.
template <class Rule>
__device__ void watch_targets(const Job<Rule>& job, std::uint64_t& farthest, Progress& progress) {
  if (threadIdx.x == 0) farthest = 0;
  __syncthreads();  // it is cleared
  for (std::uint64_t i = threadIdx.x; i < job.scratch.target_count; i += blockDim.x)
    atomicMax(reinterpret_cast<unsigned long long*>(&farthest),
              __ldcg(job.labels() + job.scratch.targets[i]));
  cooperative_groups::this_grid().sync();  // all blocks have read the same keys
  if (threadIdx.x == 0) progress.limit = std::min(progress.limit, farthest);
}

/// Runs `first`, and then each round that the schedule chooses, until the pause or one that `Kind` cannot
/// run. Every block keeps its own copy of the schedule; they agree, since they read the same tallies.
template <class Kind, class Rule>
__global__ void __launch_bounds__(kBlockThreads, 1)
    run_resident(const __grid_constant__ Job<Rule> job, const __grid_constant__ Progress start,
                 const __grid_constant__ RoundPlan first, Progress* finish, Round* trace) {
  auto& memory = block_shared<ResidentMemory<Kind>>();
  const auto traces = [&] { return trace != nullptr && thread_in_grid() == 0; };
  if (threadIdx.x == 0) {
    memory.progress = start;
    memory.plan = first;
    if (traces()) memory.round_start = nanoseconds();
  }
  memory.tally.start(start.rounds);
  Kind::start(memory.step);
  __syncthreads();  // shared memory is ready

  // A register that lives through a step is spilled, and after a barrier its reload is a trip to memory. So
  // the loop keeps all its state in shared memory.
  const Progress& now = memory.progress;
  while (now.rounds < start.pause_at && now.work <= start.pause_work && Kind::runs(memory.plan.step)) {
    // A step ends in a barrier, and reads neither the progress nor the round after it.
    Kind::run(job, team_for_round(job.tallies, memory.tally), now, memory.plan, memory.step);
    if (traces()) {
      const std::uint64_t time = nanoseconds();
      trace[now.rounds - start.rounds] = {memory.plan.step, now.vertices,
                                          memory.tally.total[Tally::kExamined],
                                          as_real(time - memory.round_start) / 1000};
      memory.round_start = time;
    }
    if (job.scratch.target_count > 0) [[unlikely]] {
      // The barrier keeps the count of rounds from changing while it is read.
      if (__syncthreads_or(((now.rounds + 1) & (job.settings.target_period - 1)) == 0) != 0)
        watch_targets(job, memory.farthest_target, memory.progress);
    }
    if (threadIdx.x == 0) {
      // The grid waits for this thread, which mostly waits for its instructions. By weight, hints gain
      // nothing.
      if constexpr (!Rule::kWeighted) {
        __builtin_assume(!job.settings.weighted);
        __builtin_assume(!job.settings.staged);
        __builtin_assume(job.settings.format.type == LabelType::kUint32);
        const bool bursts = Kind::runs(Step::kBurst);
        __builtin_assume((memory.plan.step == Step::kBurst) == bursts);
      }
      record(memory.progress, memory.plan, memory.tally.total, job.settings);
      memory.plan = plan_round(memory.progress, job.settings);
      memory.tally.next_round();
    }
    __syncthreads();  // the next round is known
  }
  if (thread_in_grid() == 0) *finish = now;
}

}  // namespace brushfire::detail::gpu
