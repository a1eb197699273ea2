#pragma once

#include <brushfire/engine/detail/host_loop.hpp>
#include <brushfire/engine/gpu/burst.cuh>
#include <brushfire/engine/gpu/parents.cuh>
#include <brushfire/engine/gpu/phase.cuh>
#include <brushfire/engine/gpu/resident.cuh>
#include <brushfire/engine/gpu/staged.cuh>
#include <brushfire/engine/gpu/workspace.cuh>

#include <vector>

namespace brushfire::detail::gpu {

/// The GPU backend, as the host loop sees it.
template <class Rule>
class Steps {
 public:
  Steps(Workspace& workspace, const Rule& rule)
      : workspace_(static_cast<DeviceWorkspace&>(workspace)),
        job_{rule,
             workspace.graph(),
             workspace.scratch(),
             workspace.terms(),
             workspace_.tallies(),
             workspace_.chunks()},
        staged_(workspace_, job_) {}

  void take(const Turn& turn, Progress& progress, std::vector<Round>& trace) {
    const Phase phase(name(turn.step).data());
    if (job_.terms.staged) {
      take_on_host(turn, progress, job_.terms, trace, [&] {
        if constexpr (Rule::kWeighted) {
          if (turn.step == Step::kRefill) return staged_.refill(turn, progress);
        }
        return staged_.push(turn, progress);
      });
    } else if (turn.step == Step::kBurst) {
      run_ahead<Bursts<Rule>>(turn, progress, trace);
    } else {
      run_ahead<StrictRounds<Rule>>(turn, progress, trace);
    }
  }

  void finish(bool parents) {
    if (parents) {
      const Phase phase("parents");
      workspace_.reset_parents();
      launch_resident(link_parents<Rule>, sizeof(StageMemory), job_);
    } else if (workspace_.sources().empty()) {
      workspace_.stream().wait();  // no round has waited for the reset
    }
  }

 private:
  template <class... Parameters>
  void launch_resident(void (*kernel)(Parameters...), std::size_t shared_bytes,
                       const std::type_identity_t<Parameters>&... arguments) {
    launch(kernel, workspace_.resident_shape(reinterpret_cast<const void*>(kernel), shared_bytes),
           workspace_.stream(), arguments...);
    workspace_.stream().wait();
  }

  template <class Kind>
  void run_ahead(const Turn& turn, Progress& progress, std::vector<Round>& trace) {
    static_assert(sizeof(ResidentMemory<Kind>) <= 64 << 10, "the oldest cards have 64 KiB for a block");
    launch_resident(run_resident<Kind, Rule>, sizeof(ResidentMemory<Kind>), job_, progress, turn,
                    workspace_.mailbox(), workspace_.trace());
    progress = *workspace_.mailbox();
    if (workspace_.trace() == nullptr) return;
    const std::size_t known = trace.size();
    trace.resize(progress.rounds);
    workspace_.download(trace.data() + known, workspace_.trace(), (trace.size() - known) * sizeof(Round));
  }

  Phase phase_{"traverse"};
  DeviceWorkspace& workspace_;
  Job<Rule> job_;
  StagedRounds<Rule> staged_;
};

}  // namespace brushfire::detail::gpu
