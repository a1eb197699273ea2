#pragma once

#include <brushfire/algorithms/walk/exact_step.hpp>

#include <cstdint>

namespace brushfire::detail::walks {

/// One step of node2vec, by rejection: a trial draws an arc as an unbiased walk would, and keeps it with a
/// probability that depends on its kind. Each trial, and the exact step that follows the last, gives every
/// arc its right odds.
class BiasedStep {
 public:
  /// What a trial has drawn.
  struct Draw {
    std::uint64_t arc;  ///< `kNoArc` if it has failed already.
    std::uint32_t word;
    bool sure;  ///< It needs no judging.
  };

  BiasedStep() = default;

  /// `previous` is `kNoVertex` at the start and after a restart, where a step has no bias.
  BRUSHFIRE_HD BiasedStep(const Course& course, Vertex previous, Vertex at)
      : row_(course.rows.row(at)),
        behind_(previous != kNoVertex && course.bias.q != 1 ? course.rows.row(previous) : Row{}),
        total_(course.shares_before(row_, row_.end())),
        surplus_below_(0),
        previous_(previous),
        at_(at),
        trial_(0) {
    if (course.bias.shares_per_surplus == 0 || previous == kNoVertex || total_ == 0) return;
    // Where at most one share can lead back, only the trials that hit the surplus need look for it.
    const bool at_most_one = course.running_shares == nullptr && !course.bias.parallel_arcs;
    const std::uint64_t back = at_most_one ? 1 : course.shares_of(row_, arcs_to(course.rows, row_, previous));
    const double surplus = static_cast<double>(back) / course.bias.shares_per_surplus;
    surplus_below_ = static_cast<std::uint64_t>(surplus / (surplus + static_cast<double>(total_)) * 0x1p32);
  }

  [[nodiscard]] BRUSHFIRE_HD bool dead_end() const { return total_ == 0; }

  /// Whether the next draw is the exact step. By then the trials have cost about what that does.
  [[nodiscard]] BRUSHFIRE_HD bool out_of_trials() const {
    constexpr std::uint32_t kFewestTrials = 8;
    constexpr std::uint32_t kArcsPerTrial = 8;
    const std::uint32_t shorter = row_.count < behind_.count ? row_.count : behind_.count;
    return trial_ == kMostTrials || trial_ == kFewestTrials + shorter / kArcsPerTrial;
  }

  BRUSHFIRE_HD Draw draw(const Course& course, std::uint64_t walker, std::uint64_t step) {
    const PhiloxWords words = course.roll_trial(walker, step, trial_);
    if (out_of_trials()) return {choose_exactly(course, previous_, at_, words), 0, true};
    ++trial_;
    if (words.word[3] < surplus_below_) {
      const Row back = arcs_to(course.rows, row_, previous_);
      if (back.count > 0) return {back.begin, 0, true};
      surplus_below_ = 0;
      return {kNoArc, 0, false};
    }
    return {course.arc_of_share(part_of(total_, words.first_half()), row_, total_), words.word[2],
            previous_ == kNoVertex};
  }

  /// When a trial keeps the arc that it has drawn.
  struct Verdict {
    Vertex next;
    bool if_near;
    bool if_far;

    /// Most often they agree, and the row `behind` need not be searched for `next`.
    [[nodiscard]] BRUSHFIRE_HD bool open() const { return if_near != if_far; }
  };

  [[nodiscard]] BRUSHFIRE_HD Verdict judge(const Course& course, const Draw& drawn) const {
    if (drawn.arc == kNoArc) return {kNoVertex, false, false};
    const Bias& bias = course.bias;
    const Vertex next = course.rows.target(drawn.arc);
    const bool back = next == previous_;
    return {next, drawn.sure || drawn.word < (back ? bias.back_below : bias.near_below),
            drawn.sure || drawn.word < (back ? bias.back_below : bias.far_below)};
  }

  [[nodiscard]] BRUSHFIRE_HD Row behind() const { return behind_; }

 private:
  /// Inlined, it would take registers from the trials.
  [[gnu::noinline]] BRUSHFIRE_HD static std::uint64_t choose_exactly(const Course& course, Vertex previous,
                                                                     Vertex at, PhiloxWords words) {
    return ExactStep(course, previous, at).choose(words);
  }

  Row row_;
  Row behind_;  ///< The previous vertex's row, if it matters.
  std::uint64_t total_;
  std::uint64_t surplus_below_;  ///< A trial leads straight back if a random word is below it.
  Vertex previous_;
  Vertex at_;
  std::uint32_t trial_;
};

}  // namespace brushfire::detail::walks
