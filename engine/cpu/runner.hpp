#pragma once

#include <brushfire/engine/cpu/advance.hpp>
#include <brushfire/engine/cpu/burst.hpp>
#include <brushfire/engine/cpu/executor.hpp>
#include <brushfire/engine/cpu/job.hpp>
#include <brushfire/engine/cpu/ordered.hpp>
#include <brushfire/engine/cpu/parents.hpp>
#include <brushfire/engine/cpu/pull.hpp>
#include <brushfire/engine/cpu/push.hpp>
#include <brushfire/engine/cpu/refill.hpp>
#include <brushfire/engine/detail/host_loop.hpp>

#include <vector>

namespace brushfire::detail::cpu {

/// The CPU backend, as the host loop sees it.
template <class Rule>
class Runner final : public AnyRunner {
 public:
  Runner(const Workspace& workspace, const Rule& rule)
      : workspace_(workspace),
        job_{rule, workspace.traversed_graph(), workspace.scratch(), workspace.settings(),
             static_cast<typename Rule::Key*>(workspace.scratch().labels)} {}

  void run(const RoundPlan& plan, Progress& progress, std::vector<Round>& trace) override {
    run_on_host(plan, progress, job_.settings, trace, [&] { return tally_ = run_step(plan, progress); });
  }

  [[nodiscard]] Tally last_tally(const Progress& /*progress*/) const override { return tally_; }
  [[nodiscard]] Scratch arrays(const Progress& /*progress*/) const override { return job_.scratch; }
  void watch(const Traversal& so_far, bool converged) const override {
    show(job_.rule.op, so_far, converged);
  }

  Tally run_in_order([[maybe_unused]] const OrderedPlan& plan) override {
    if constexpr (Rule::kKind == RuleKind::kAdvance) {
      return Tally::empty();
    } else {
      return OrderedSearch(job_.rule, job_.out(), std::span(job_.labels, job_.graph.vertices), plan)
          .run(job_.settings.monotone);
    }
  }

  bool link_parents([[maybe_unused]] double slack, [[maybe_unused]] const Poll& poll) override {
    if constexpr (Rule::kKind == RuleKind::kAdvance) {
      return false;
    } else {
      return Linker(job_, workspace_, slack).run(poll);
    }
  }

 private:
  Tally run_step(const RoundPlan& plan, Progress& progress) {
    if constexpr (Rule::kKind == RuleKind::kAdvance) {
      return cpu::advance(job_, plan, progress);
    } else {
      if (plan.step == Step::kPush) return Push(job_, plan, progress).run(workspace_.vertex_bits());
      if (plan.step == Step::kBurst) return burst(job_, plan, progress, workspace_.vertex_bits());
      if constexpr (kOnRaster<Rule> && Rule::kWeighted) {
        return refill_by_weight(job_, plan);
      } else if constexpr (kOnRaster<Rule>) {
        return refill_by_hops(job_, plan);
      } else if constexpr (Rule::kWeighted) {
        if (plan.step == Step::kPull) return pull_by_weight(job_, plan);
        return job_.settings.staged ? refill_from_far(job_, plan, progress) : refill_by_weight(job_, plan);
      } else {
        return plan.step == Step::kPull ? pull_by_hops(job_, plan) : refill_by_hops(job_, plan);
      }
    }
  }

  const Workspace& workspace_;
  Job<Rule> job_;
  Tally tally_ = Tally::empty();
};

template <class Rule>
Runner<Rule> make_runner(HostExecutor& /*backend*/, Workspace& workspace, const Rule& rule) {
  return {workspace, rule};
}

}  // namespace brushfire::detail::cpu
