#pragma once

#include <brushfire/engine/cpu/advance.hpp>
#include <brushfire/engine/cpu/burst.hpp>
#include <brushfire/engine/cpu/job.hpp>
#include <brushfire/engine/cpu/parents.hpp>
#include <brushfire/engine/cpu/pull.hpp>
#include <brushfire/engine/cpu/push.hpp>
#include <brushfire/engine/cpu/refill.hpp>
#include <brushfire/engine/detail/host_loop.hpp>

#include <vector>

namespace brushfire::detail::cpu {

/// The CPU backend, as the host loop sees it.
template <class Rule>
class Steps final : public AnySteps {
 public:
  Steps(const Workspace& workspace, const Rule& rule)
      : workspace_(workspace),
        job_{rule, workspace.traversed_graph(), workspace.scratch(), workspace.terms(),
             static_cast<typename Rule::Key*>(workspace.scratch().labels)} {}

  void take(const Turn& turn, Progress& progress, std::vector<Round>& trace) override {
    take_on_host(turn, progress, job_.terms, trace, [&] { return tally_ = run(turn, progress); });
  }

  [[nodiscard]] Tally last_tally(const Progress& /*progress*/) const override { return tally_; }
  [[nodiscard]] Scratch arrays(const Progress& /*progress*/) const override { return job_.scratch; }
  void watch(const Traversal& so_far, bool converged) const override {
    show(job_.rule.op, so_far, converged);
  }

  bool link_parents([[maybe_unused]] double slack) override {
    if constexpr (Rule::kKind == RuleKind::kAdvance) {
      return false;
    } else {
      return Linker(job_, workspace_, slack).run();
    }
  }

 private:
  Tally run(const Turn& turn, Progress& progress) {
    if constexpr (Rule::kKind == RuleKind::kAdvance) {
      return cpu::advance(job_, turn, progress);
    } else {
      if (turn.step == Step::kPush) return Push(job_, turn, progress).run(workspace_.vertex_bits());
      if (turn.step == Step::kBurst) return burst(job_, turn, progress, workspace_.vertex_bits());
      if constexpr (Rule::kWeighted) {
        if (turn.step == Step::kPull) return pull_by_weight(job_, turn);
        return job_.terms.staged ? refill_from_far(job_, turn, progress) : refill_by_weight(job_, turn);
      } else {
        return turn.step == Step::kPull ? pull_by_hops(job_, turn) : refill_by_hops(job_, turn);
      }
    }
  }

  const Workspace& workspace_;
  Job<Rule> job_;
  Tally tally_ = Tally::empty();
};

}  // namespace brushfire::detail::cpu
