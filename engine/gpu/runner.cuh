#pragma once

#include <brushfire/engine/cpu/ordered.hpp>
#include <brushfire/engine/detail/host_loop.hpp>
#include <brushfire/engine/gpu/burst.cuh>
#include <brushfire/engine/gpu/parents.cuh>
#include <brushfire/engine/gpu/profiler_range.cuh>
#include <brushfire/engine/gpu/resident.cuh>
#include <brushfire/engine/gpu/staged.cuh>
#include <brushfire/engine/gpu/workspace.cuh>
#include <brushfire/engine/prepare/raster.hpp>

#include <vector>

namespace brushfire::detail::gpu {

/// The GPU backend, as the host loop sees it.
template <class Rule>
class Runner final : public AnyRunner {
 public:
  Runner(Workspace& workspace, const Rule& rule)
      : workspace_(static_cast<DeviceWorkspace&>(workspace)),
        job_{rule,
             workspace.traversed_graph(),
             workspace.scratch(),
             workspace.settings(),
             workspace_.tallies(),
             workspace_.chunks()},
        staged_(workspace_, job_) {}

  void run(const RoundPlan& plan, Progress& progress, std::vector<Round>& trace) override {
    const DeviceScope device(workspace_.prepared().device_number);
    const ProfilerRange range(name(plan.step).data());
    if constexpr (Rule::kKind != RuleKind::kAdvance && !kOnRaster<Rule>) {
      if (job_.settings.staged)
        return run_on_host(plan, progress, job_.settings, trace, [&] { return run_stages(plan, progress); });
    }
    if constexpr (Rule::kKind != RuleKind::kAdvance) {
      if (plan.step == Step::kBurst) return run_ahead<Bursts<Rule>>(plan, progress, trace);
    }
    run_ahead<StrictRounds<Rule>>(plan, progress, trace);
  }

  [[nodiscard]] Tally last_tally(const Progress& progress) const override {
    Tally tally;
    workspace_.executor().copy(
        &tally, job_.tallies + (job_.settings.staged ? 0 : (progress.rounds - 1) % kTallies), sizeof(Tally));
    return tally;
  }

  [[nodiscard]] Scratch arrays(const Progress& progress) const override {
    Scratch arrays = job_.scratch;
    if (job_.settings.staged) return arrays;
    arrays.queues = arrays.queues.swapped_if(progress.rounds % 2 != 0);
    arrays.worklists = arrays.worklists.swapped_if(progress.rounds % 2 != 0);
    arrays.bitmaps = bitmaps_at<Rule>(arrays, progress);
    return arrays;
  }

  void watch(const Traversal& so_far, bool converged) const override {
    show(job_.rule.op, so_far, converged);
  }

  /// The labels go to the host and back.
  Tally run_in_order([[maybe_unused]] const OrderedPlan& plan) override {
    if constexpr (Rule::kKind == RuleKind::kAdvance) {
      return Tally::empty();
    } else {
      using Key = typename Rule::Key;
      const DeviceScope device(workspace_.prepared().device_number);
      const ProfilerRange range("ordered");
      const Array<Key> there({static_cast<Key*>(job_.scratch.labels), job_.graph.vertices});
      const Array<Key> labels = workspace_.executor().to_host(there);
      const Tally tally =
          cpu::OrderedSearch(job_.rule, host_rows(), labels.span(), plan).run(job_.settings.monotone);
      workspace_.clear_tallies();
      workspace_.executor().copy(there.data(), labels.data(), labels.span().size_bytes());
      return tally;
    }
  }

  bool link_parents([[maybe_unused]] double slack, [[maybe_unused]] const Poll& poll) override {
    if constexpr (Rule::kKind == RuleKind::kAdvance) {
      return false;
    } else {
      const DeviceScope device(workspace_.prepared().device_number);
      const ProfilerRange range("parents");
      auto* state = workspace_.template mailbox<LinkState>();
      workspace_.clear_tallies();
      for (*state = {};;) {
        launch_resident(gpu::link_parents<Rule>, sizeof(StageMemory), job_, workspace_.local(), slack, *state,
                        state);
        if (state->ended()) return state->orphans == 0;
        if (poll) poll();
      }
    }
  }

 private:
  [[nodiscard]] RowsOf<Rule> host_rows() const {
    if constexpr (kOnRaster<Rule>) {
      return workspace_.prepared().raster->host_rows(workspace_.executor());
    } else {
      return rows_of(workspace_.prepared().host_graph());
    }
  }

  Tally run_stages(const RoundPlan& plan, Progress& progress) {
    if constexpr (Rule::kWeighted) {
      if (plan.step == Step::kRefill) return staged_.refill(plan, progress);
    }
    return staged_.push(plan, progress);
  }

  template <class... Parameters>
  void launch_resident(void (*kernel)(Parameters...), std::size_t shared_bytes,
                       const std::type_identity_t<Parameters>&... arguments) {
    launch(kernel,
           workspace_.device().resident_shape(reinterpret_cast<const void*>(kernel), shared_bytes,
                                              workspace_.work()),
           workspace_.stream(), arguments...);
    workspace_.stream().wait();
  }

  template <class Kind>
  void run_ahead(const RoundPlan& plan, Progress& progress, std::vector<Round>& trace) {
    static_assert(sizeof(ResidentMemory<Kind>) <= 64 << 10, "the oldest cards have 64 KiB for a block");
    const std::uint64_t before = progress.rounds;
    launch_resident(run_resident<Kind, Rule>, sizeof(ResidentMemory<Kind>), job_, progress, plan,
                    workspace_.mailbox(), workspace_.trace());
    progress = *workspace_.mailbox();
    if (workspace_.trace() == nullptr) return;
    const std::size_t taken = progress.rounds - before;
    trace.resize(trace.size() + taken);
    workspace_.executor().copy(trace.data() + trace.size() - taken, workspace_.trace(),
                               taken * sizeof(Round));
  }

  ProfilerRange range_{"traverse"};
  DeviceWorkspace& workspace_;
  Job<Rule> job_;
  StagedRounds<Rule> staged_;
};

template <class Rule>
Runner<Rule> make_runner(DeviceExecutor& /*backend*/, Workspace& workspace, const Rule& rule) {
  return {workspace, rule};
}

}  // namespace brushfire::detail::gpu
