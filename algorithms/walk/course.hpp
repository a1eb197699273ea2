#pragma once

#include <brushfire/algorithms/detail/given_rows.hpp>
#include <brushfire/algorithms/walk/bias.hpp>
#include <brushfire/algorithms/walk/philox.hpp>
#include <brushfire/engine/detail/graph_view.hpp>

#include <cfloat>
#include <cmath>
#include <cstdint>

// Where a walker goes next. Both backends run this code, and a draw uses integers alone, so they agree.
namespace brushfire::detail::walks {

/// One Philox block serves this many unbiased steps, a word each.
inline constexpr unsigned kBlockSteps = 4;

/// A walker has a stream of random words for each.
enum class Purpose : std::uint32_t {
  kArc,      ///< The high half of the 64-bit fraction that picks an arc.
  kFine,     ///< Its low half, which is drawn only when it could change the pick.
  kRestart,  ///< Whether to go back to the source.
  kTrial,    ///< A whole block for each trial of a biased step.
};

/// A biased step makes no more before it takes the exact way.
inline constexpr std::uint32_t kMostTrials = 255;

// What `Course::choose` may return in place of an arc.
inline constexpr std::uint64_t kDeadEnd = ~std::uint64_t{0};
inline constexpr std::uint64_t kRestart = kDeadEnd - 1;

/// Each gets code of its own.
enum class Gait {
  kPlain,  ///< Uniform, and without restarts.
  kUnbiased,
  kBiased,  ///< See biased_step.hpp.
};

/// The graph and the rules of one call, in the backend's memory.
struct Course {
  Rows rows;  ///< Without weights. They are in the order that the user gave, or under a bias ascend.
  /// For each arc, the sum of the shares of its row up to and including it. Null for uniform walks.
  const std::uint64_t* running_shares = nullptr;
  const Vertex* sources = nullptr;  ///< Null for every vertex.
  std::uint64_t source_count = 0;
  Vertex target = kNoVertex;
  std::uint64_t seed = 0;
  std::uint64_t restart_below = 0;  ///< The probability, times 2^32.
  Bias bias{};

  [[nodiscard]] Gait gait() const {
    if (bias.any()) return Gait::kBiased;
    return running_shares == nullptr && restart_below == 0 ? Gait::kPlain : Gait::kUnbiased;
  }

  [[nodiscard]] BRUSHFIRE_HD Vertex source_of(std::uint64_t walker) const {
    const std::uint64_t turn = source_count == 1 ? 0 : walker % source_count;
    return sources != nullptr ? sources[turn] : static_cast<Vertex>(turn);
  }

  /// The words for the block that holds `step`.
  [[nodiscard]] BRUSHFIRE_HD PhiloxWords roll(std::uint64_t walker, std::uint64_t step,
                                              Purpose purpose) const {
    return roll_block(walker, step / kBlockSteps, purpose);
  }

  [[nodiscard]] BRUSHFIRE_HD PhiloxWords roll_trial(std::uint64_t walker, std::uint64_t step,
                                                    std::uint32_t trial) const {
    return roll_block(walker, step * (kMostTrials + 1) + trial, Purpose::kTrial);
  }

  /// For a walker that holds no words of that stream.
  [[nodiscard]] BRUSHFIRE_HD bool restarts(std::uint64_t walker, std::uint64_t step) const {
    return restart_below != 0 && word_of(walker, step, Purpose::kRestart) < restart_below;
  }

  // Without weights, each arc has one share.

  /// The shares of `row` that come before `arc`, which may be its end.
  [[nodiscard]] BRUSHFIRE_HD std::uint64_t shares_before(Row row, std::uint64_t arc) const {
    return running_shares == nullptr || arc == row.begin ? arc - row.begin : shares_through(arc - 1);
  }

  [[nodiscard]] BRUSHFIRE_HD std::uint64_t shares_of(Row row, Row part) const {
    return shares_before(row, part.end()) - shares_before(row, part.begin);
  }

  /// The arc that has one of the `total` shares of `row`.
  [[nodiscard]] BRUSHFIRE_HD std::uint64_t arc_of_share(std::uint64_t share, Row row,
                                                        std::uint64_t total) const {
    return running_shares == nullptr ? row.begin + share : owner_of(share, row, total);
  }

  /// The arc by which an unbiased `walker` leaves `vertex` after `step` steps, given its words for that step.
  template <bool Plain>
  [[nodiscard]] BRUSHFIRE_HD std::uint64_t choose(Vertex vertex, std::uint64_t walker, std::uint64_t step,
                                                  std::uint32_t arc_word, std::uint32_t restart_word) const {
    const Row row = rows.row(vertex);
    if (row.count == 0) return kDeadEnd;
    if constexpr (!Plain) {
      const bool weighted = running_shares != nullptr;
      const std::uint64_t total = weighted ? shares_through(row.end() - 1) : 1;
      if (total == 0) return kDeadEnd;
      if (restart_word < restart_below) return kRestart;
      if (weighted) return choose_by_share(row, total, walker, step, arc_word);
    }
    return row.begin + choose_evenly(row.count, walker, step, arc_word);
  }

 private:
  [[nodiscard]] BRUSHFIRE_HD PhiloxWords roll_block(std::uint64_t walker, std::uint64_t block,
                                                    Purpose purpose) const {
    block |= static_cast<std::uint64_t>(purpose) << 62;
    return philox({{static_cast<std::uint32_t>(walker), static_cast<std::uint32_t>(walker >> 32),
                    static_cast<std::uint32_t>(block), static_cast<std::uint32_t>(block >> 32)}},
                  seed);
  }

  [[nodiscard]] BRUSHFIRE_HD std::uint32_t word_of(std::uint64_t walker, std::uint64_t step,
                                                   Purpose purpose) const {
    const PhiloxWords words = roll(walker, step, purpose);
    std::uint32_t word = 0;
    // An index that is known only at run time would move the words out of a GPU's registers.
    for (unsigned i = 0; i < kBlockSteps; ++i) word = step % kBlockSteps == i ? words.word[i] : word;
    return word;
  }

  [[nodiscard]] BRUSHFIRE_HD std::uint32_t choose_evenly(std::uint32_t count, std::uint64_t walker,
                                                         std::uint64_t step, std::uint32_t arc_word) const {
    const std::uint64_t scaled = std::uint64_t{arc_word} * count;
    const bool may_carry = static_cast<std::uint32_t>(scaled) > ~count;
    if (may_carry) [[unlikely]] {
      return static_cast<std::uint32_t>(part_of(count, fraction(walker, step, arc_word)));
    }
    return static_cast<std::uint32_t>(scaled >> 32);
  }

  [[nodiscard]] BRUSHFIRE_HD std::uint64_t fraction(std::uint64_t walker, std::uint64_t step,
                                                    std::uint32_t arc_word) const {
    return std::uint64_t{arc_word} << 32 | word_of(walker, step, Purpose::kFine);
  }

  [[nodiscard]] BRUSHFIRE_HD std::uint64_t shares_through(std::uint64_t arc) const {
    return read_only<std::uint64_t>(running_shares, arc);
  }

  /// A short stretch of `row` that holds the owner of `share`. Each probe of a long row misses the cache, so
  /// this guesses as if weights were even, corrects the guess twice, and then widens it until it is sure.
  [[nodiscard]] BRUSHFIRE_HD Row around_owner(std::uint64_t share, Row row, std::uint64_t total) const {
    const auto mean = static_cast<std::int64_t>(total / row.count + 1);
    const std::int64_t last = row.count - 1;
    const auto inside = [last](std::int64_t index) { return index < 0 ? 0 : index < last ? index : last; };
    std::int64_t guess = static_cast<std::int64_t>(share) / mean;
    for (int round = 0; round < 2; ++round)
      guess = inside(guess + static_cast<std::int64_t>(share - shares_through(row.begin + guess)) / mean);
    for (std::int64_t reach = 4;; reach *= 16) {
      const std::uint64_t low = row.begin + inside(guess - reach);
      const std::uint64_t high = row.begin + inside(guess + reach);
      if ((low == row.begin || shares_through(low) <= share) && share < shares_through(high))
        return {low, static_cast<std::uint32_t>(high - low + 1)};
    }
  }

  /// The first arc of `row` whose running sum passes `share`.
  [[nodiscard]] BRUSHFIRE_HD std::uint64_t owner_of(std::uint64_t share, Row row, std::uint64_t total) const {
    constexpr std::uint32_t kLongRow = 64;
    if (row.count > kLongRow) row = around_owner(share, row, total);
    while (row.count > 1) {
      const std::uint32_t half = row.count / 2;
      row.begin += shares_through(row.begin + half - 1) <= share ? half : 0;
      row.count -= half;
    }
    return row.begin;
  }

  [[nodiscard]] BRUSHFIRE_HD std::uint64_t choose_by_share(Row row, std::uint64_t total, std::uint64_t walker,
                                                           std::uint64_t step, std::uint32_t arc_word) const {
    const std::uint64_t least = part_of(total, std::uint64_t{arc_word} << 32);
    const std::uint64_t arc = owner_of(least, row, total);
    if (least + (total >> 32) + 1 < shares_through(arc)) return arc;
    return owner_of(part_of(total, fraction(walker, step, arc_word)), row, total);
  }
};

BRUSHFIRE_HD inline bool can_weigh_a_walk(double weight) { return weight >= 0 && weight <= DBL_MAX; }

/// Turns the weights of one row into whole shares that sum to less than 2^63. Scaling by a power of two is
/// exact, and integer sums are the same in any order, so every backend builds the same table.
class ShareScale {
 public:
  BRUSHFIRE_HD ShareScale(double heaviest, std::uint32_t arcs)
      : shift_(heaviest > 0 ? 62 - ilogb(heaviest) : 0) {
    for (; arcs > 0; arcs /= 2) --shift_;
  }

  /// A positive weight gets a share, however light it is.
  BRUSHFIRE_HD std::uint64_t operator()(double weight) const {
    if (weight == 0 || !can_weigh_a_walk(weight)) return 0;
    const auto shares = static_cast<std::uint64_t>(ldexp(weight, shift_));
    return shares > 0 ? shares : 1;
  }

 private:
  int shift_;
};

}  // namespace brushfire::detail::walks
