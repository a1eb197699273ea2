#pragma once

#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/load.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>
#include <variant>
#include <vector>

namespace brushfire::detail {

/// Sorts rows by target and merges their parallel arcs. `Weight` is `std::monostate` for none.
template <class Weight>
class RowMerger {
 public:
  RowMerger(Vertex* targets, Weight* weights, Duplicates duplicates)
      : targets_(targets), weights_(weights), duplicates_(duplicates) {}

  /// Moves the merged row down to `place`, and returns its new end.
  std::uint64_t merge(std::uint64_t begin, std::uint64_t end, std::uint64_t place) {
    const std::size_t count = end - begin;
    if (std::adjacent_find(targets_ + begin, targets_ + end, std::greater_equal<>()) == targets_ + end) {
      if (place != begin) {
        std::copy_n(targets_ + begin, count, targets_ + place);
        if constexpr (kWeighted) std::copy_n(weights_ + begin, count, weights_ + place);
      }
      return place + count;
    }
    sort_row(begin, count);
    for (std::size_t first = 0, last = 0; first < count; first = last, ++place) {
      for (++last; last < count && row_[last].target == row_[first].target;) ++last;
      targets_[place] = row_[first].target;
      if constexpr (kWeighted)
        weights_[place] = last - first == 1 ? row_[first].weight : combine(first, last);
    }
    return place;
  }

 private:
  static constexpr bool kWeighted = !std::is_same_v<Weight, std::monostate>;
  // Up to here, counting the smaller targets of each arc beats a sort, since it has no branch to mispredict.
  static constexpr std::size_t kShortRow = 64;

  struct Arc {
    Vertex target;
    [[no_unique_address]] Weight weight;
  };

  [[nodiscard]] Arc arc_at(std::uint64_t index) const {
    if constexpr (kWeighted) return {targets_[index], weights_[index]};
    return {targets_[index], {}};
  }

  void sort_row(std::uint64_t begin, std::size_t count) {
    if (row_.size() < count) row_.resize(count);
    if (count > kShortRow) {
      for (std::size_t i = 0; i < count; ++i) row_[i] = arc_at(begin + i);
      std::sort(row_.data(), row_.data() + count,
                [](const Arc& a, const Arc& b) { return a.target < b.target; });
      return;
    }
    const Vertex* targets = targets_ + begin;
    std::uint64_t taken = 0;
    for (std::size_t i = 0; i < count; ++i) {
      unsigned rank = 0;
      for (std::size_t j = 0; j < count; ++j) rank += targets[j] < targets[i] ? 1 : 0;
      while ((taken >> rank & 1) != 0) ++rank;  // parallel arcs share a rank
      taken |= std::uint64_t{1} << rank;
      row_[rank] = arc_at(begin + i);
    }
  }

  Weight combine(std::size_t first, std::size_t last) {
    Arc* const begin = row_.data() + first;
    Arc* const end = row_.data() + last;
    const auto lighter = [](const Arc& a, const Arc& b) { return a.weight < b.weight; };
    if constexpr (std::is_floating_point_v<Weight>) {
      // NaN has no order, and must not hide behind a lighter arc.
      const Arc* nan = std::find_if(begin, end, [](const Arc& arc) { return std::isnan(arc.weight); });
      if (nan != end) return nan->weight;
    }
    if (duplicates_ == Duplicates::kMin) return std::min_element(begin, end, lighter)->weight;
    // A fixed order gives an arc and its mirror the same rounding.
    std::sort(begin, end, lighter);
    std::conditional_t<std::is_integral_v<Weight>, __int128_t, Weight> sum = 0;
    for (const Arc* arc = begin; arc != end; ++arc) sum += arc->weight;
    if (std::is_integral_v<Weight> && sum != static_cast<Weight>(sum)) {
      refuse("under --duplicates sum, parallel arcs with the weight ", (end - 1)->weight,
             " among them add up past 63 bits");
    }
    return static_cast<Weight>(sum);
  }

  Vertex* targets_;
  Weight* weights_;
  Duplicates duplicates_;
  std::vector<Arc> row_;
};

}  // namespace brushfire::detail
