#pragma once

#include <brushfire/engine/batch/job.hpp>
#include <brushfire/engine/batch/serial.hpp>
#include <brushfire/engine/batch/waves.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/engine/prepare/raster.hpp>
#include <brushfire/frontier/detail/cells.hpp>

#include <memory>
#include <type_traits>
#include <utility>

#ifdef __CUDACC__
#include <brushfire/engine/batch/gpu_blocks.cuh>
#endif

namespace brushfire::detail::batch {

/// Filters are pure, so one answer for each arc serves every search.
template <class Rule>
struct NoteAdmitted {
  Rule rule;
  bool turned;
  Word* admitted;

  BRUSHFIRE_HD void operator()(const Rows& rows, std::uint64_t arc, Vertex from, Vertex to) const {
    if (rule.admits(turned ? to : from, turned ? from : to, Rule::weight(rows, arc)))
      cell::insert(admitted + arc / kWordBits, arc % kWordBits);
  }
};

template <class Rule>
inline constexpr bool kFilters = Rule::kReadsEdges || requires(const Rule& rule) {
  rule.op.enters(Vertex{});
}
|| requires(const Rule& rule) { rule.op.admits(Vertex{}, Vertex{}); };

inline namespace BRUSHFIRE_BACKENDS {

/// Instantiates the parts of each method that depend on a rule.
template <class Rule>
class RuleSearcher : public AnySearcher {
 public:
  RuleSearcher(const Rule& rule, Lone search) : AnySearcher(rule.traits(), std::move(search)), rule_(rule) {}

  [[nodiscard]] std::unique_ptr<SerialSearch> serial(const Job& job, Poll poll) const override {
    const auto make = [&]<class Placed>(const Placed& rule) -> std::unique_ptr<SerialSearch> {
      return std::make_unique<OrderedSearch<Placed>>(job, *this, rule, std::move(poll));
    };
    return with_arcs_of(job.context.graph().detail(), rule_, make);
  }

  void launch_blocks(const Job& job, [[maybe_unused]] const BlockBatch& batch,
                     [[maybe_unused]] unsigned threads) const override {
    on_backend(job.executor, [&](auto& backend) {
      if constexpr (requires { backend.stream(); }) {
        with_arcs_of(job.context.graph().detail(), rule_,
                     [&](const auto& rule) { launch_in_blocks(backend, rule, batch, threads); });
      }
    });
  }

  void carry(Job& job, const Finished& found) const override { carry_in_waves(job, rule_, found); }

  [[nodiscard]] Array<Word> admitted([[maybe_unused]] const Job& job, [[maybe_unused]] const Rows& rows,
                                     [[maybe_unused]] bool turned) const override {
    Array<Word> bits;
    if constexpr (Rule::kKind == RuleKind::kDiscover && kFilters<Rule>) {
      bits = job.executor.scratch<Word>(words_for(job.profile.arcs) + 1);
      job.executor.fill(bits.data(), 0, bits.span().size_bytes());
      launch_each(job.executor, RowArcs{rows, {nullptr, job.graph.vertices}, job.profile.arcs},
                  NoteAdmitted<Rule>{rule_, turned, bits.data()});
    }
    return bits;
  }

 private:
  Rule rule_;
};

}  // namespace BRUSHFIRE_BACKENDS
}  // namespace brushfire::detail::batch
