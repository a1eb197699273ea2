#pragma once

#include <brushfire/distributed/detail/exchange.hpp>
#include <brushfire/engine/detail/host_loop.hpp>

#include <span>
#include <stdexcept>
#include <vector>

namespace brushfire::detail::mpi {

/// The rounds of one traversal of the whole graph. All ranks hold the same schedule, which follows the sum of
/// their tallies; each runs the chosen round on its own rows, and an exchange follows. All is collective.
class Lockstep final : public AnyRunner {
 public:
  /// What of the options the ranks see to together.
  struct Asked {
    std::span<const Vertex> targets;  ///< This rank's.
    bool has_targets = false;         ///< Whether any rank has one.
    bool trace = false;
  };

  /// Takes over a traversal that has begun in `workspace`, and makes `progress` that of the `whole` graph.
  Lockstep(Group& group, Exchange& exchange, Workspace& workspace, const Profile& whole, const Asked& asked,
           AnyRunner& own, Progress& progress);

  void run(const RoundPlan& own_plan, Progress& now, std::vector<Round>& trace) override;
  /// Parents span ranks, so parents.hpp finds them.
  bool link_parents(double /*slack*/, const Poll& /*poll*/) override { return false; }
  Tally run_in_order(const OrderedPlan& /*plan*/) override {
    throw std::logic_error("no rank holds all labels");
  }
  [[nodiscard]] Tally last_tally(const Progress& /*now*/) const override { return runner_.last_tally(own_); }
  [[nodiscard]] Scratch arrays(const Progress& /*now*/) const override { return runner_.arrays(own_); }
  void watch(const Traversal& so_far, bool converged) const override { runner_.watch(so_far, converged); }

  /// Of the whole graph.
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// This rank's.
  [[nodiscard]] const Calls& calls() const { return own_.calls; }

 private:
  /// The ranks' tallies of a round, combined.
  struct Total {
    Tally tally = Tally::empty();
    std::uint64_t most_examined = 0;    ///< By any one rank.
    std::uint64_t farthest_target = 0;  ///< Its key so far.
  };

  Total combine(const Tally& tally);
  void stop_at_targets(Progress& now, const Total& total) const;
  void before_pull(const Progress& now);
  /// Runs a round here, with its exchange. Returns this rank's share of the tally.
  Tally run_own(const RoundPlan& plan, const Progress& now);

  Group& group_;
  Exchange& exchange_;
  Workspace& workspace_;
  Asked asked_;
  AnyRunner& runner_;
  Progress own_;
  Settings settings_;
};

}  // namespace brushfire::detail::mpi
