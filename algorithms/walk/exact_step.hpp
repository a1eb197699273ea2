#pragma once

#include <brushfire/algorithms/walk/course.hpp>
#include <brushfire/frontier/atomics.hpp>

#include <cstdint>

// A node2vec step that is sure to end, for when trials have failed. It sums the shares of each kind of arc,
// picks a kind, and then one of its arcs. Rows ascend, so the near arcs are the intersection of two rows,
// which costs about as much as the shorter.
namespace brushfire::detail::walks {

/// Long rows are intersected in segments, and the sum of each is remembered. A walker that bounces between
/// two hubs would otherwise pay for their whole rows at every step. A segment of level 0 has this many arcs
/// of the shorter row, one of level 1 has 32 of those, and level 2 is all.
inline constexpr std::uint32_t kSegmentArcs = 1024;
inline constexpr unsigned kMemoBits = 16;

/// The half of an ascending row that holds its first arc to `vertex` or beyond, or else its last arc. It has
/// two arcs or more.
BRUSHFIRE_HD inline Row halved(const Rows& rows, Row row, Vertex vertex) {
  const std::uint32_t half = row.count / 2;
  return {row.begin + (rows.target(row.begin + half - 1) < vertex ? half : 0), row.count - half};
}

/// That first arc, or else the row's end.
BRUSHFIRE_HD inline std::uint64_t lower_bound(const Rows& rows, Row row, Vertex vertex) {
  while (row.count > 1) row = halved(rows, row, vertex);
  return row.begin + (row.count > 0 && rows.target(row.begin) < vertex ? 1 : 0);
}

BRUSHFIRE_HD inline bool has_arc_to(const Rows& rows, Row row, Vertex vertex) {
  while (row.count > 1) row = halved(rows, row, vertex);
  return row.count > 0 && rows.target(row.begin) == vertex;
}

/// Cuts off the arcs whose targets are below `vertex`, and returns them. Its cost is the logarithm of their
/// number.
BRUSHFIRE_HD inline Row take_below(const Rows& rows, Row& row, Vertex vertex) {
  std::uint64_t passed = 0;
  std::uint64_t reach = 1;
  for (; reach <= row.count && rows.target(row.begin + reach - 1) < vertex; reach *= 2) passed = reach;
  const std::uint64_t unsure = (reach <= row.count ? reach - 1 : row.count) - passed;
  const std::uint64_t end =
      lower_bound(rows, {row.begin + passed, static_cast<std::uint32_t>(unsure)}, vertex);
  const Row taken{row.begin, static_cast<std::uint32_t>(end - row.begin)};
  row = {end, row.count - taken.count};
  return taken;
}

/// The arcs of an ascending row that lead to `vertex`.
BRUSHFIRE_HD inline Row arcs_to(const Rows& rows, Row row, Vertex vertex) {
  const std::uint64_t first = lower_bound(rows, row, vertex);
  Row rest{first, static_cast<std::uint32_t>(row.end() - first)};
  return take_below(rows, rest, vertex + 1);
}

class ExactStep {
 public:
  /// The walker stands on `at`, which is no dead end, and came from `previous`.
  BRUSHFIRE_HD ExactStep(const Course& course, Vertex previous, Vertex at)
      : course_(course),
        previous_(previous),
        at_(at),
        // With q = 1, near and far are alike.
        whole_{course.rows.row(at), course.bias.q != 1 ? course.rows.row(previous) : Row{}},
        back_(arcs_to(course.rows, whole_.here, previous)),
        back_shares_(course.shares_of(whole_.here, back_)) {}

  /// The arc that these words pick.
  [[nodiscard]] BRUSHFIRE_HD std::uint64_t choose(const PhiloxWords& words) const {
    const std::uint64_t near_shares = sum_near<2>(whole_);
    const std::uint64_t far_shares = onward_shares(whole_.here) - near_shares;
    const Kind kind = choose_kind(near_shares, far_shares, words.first_half());
    if (kind == Kind::kBack) return back_.begin;

    std::uint64_t rank = part_of(kind == Kind::kNear ? near_shares : far_shares, words.second_half());
    const Pair segment = find_segment<0>(find_segment<1>(whole_, kind, rank), kind, rank);
    return owner_of_onward(kind == Kind::kNear ? near_share(segment, rank) : far_share(segment, rank));
  }

 private:
  enum class Kind { kBack, kNear, kFar };

  /// The stretches of the present and of the previous vertex's row whose targets lie in one range.
  struct Pair {
    Row here;
    Row behind;
  };

  [[nodiscard]] BRUSHFIRE_HD Kind choose_kind(std::uint64_t near_shares, std::uint64_t far_shares,
                                              std::uint64_t fraction) const {
    // Dividing by the least divisor of a kind that is there keeps the sum from 1 to 2^63, for any p and q.
    double least = back_shares_ > 0 ? course_.bias.p : DBL_MAX;
    if (near_shares > 0 && least > 1) least = 1;
    if (far_shares > 0 && least > course_.bias.q) least = course_.bias.q;
    const auto odds = [least](std::uint64_t shares, double divisor) {
      return shares > 0 ? static_cast<double>(shares) / (divisor / least) : 0;
    };
    const double back = odds(back_shares_, course_.bias.p);
    const double not_far = back + odds(near_shares, 1);
    // A product with a number below 1 never rounds up to the other factor, so a kind without odds is not hit.
    const double dart =
        static_cast<double>(fraction >> 11) * 0x1p-53 * (not_far + odds(far_shares, course_.bias.q));
    return dart < back ? Kind::kBack : dart < not_far ? Kind::kNear : Kind::kFar;
  }

  // *Onward* shares are numbered along the row as if the arcs back were not in it.

  [[nodiscard]] BRUSHFIRE_HD std::uint64_t onward_before(std::uint64_t arc) const {
    return course_.shares_before(whole_.here, arc) - (arc >= back_.end() ? back_shares_ : 0);
  }

  [[nodiscard]] BRUSHFIRE_HD std::uint64_t onward_shares(Row arcs) const {
    return onward_before(arcs.end()) - onward_before(arcs.begin);
  }

  [[nodiscard]] BRUSHFIRE_HD std::uint64_t owner_of_onward(std::uint64_t share) const {
    const Row row = whole_.here;
    if (share >= course_.shares_before(row, back_.begin)) share += back_shares_;
    return course_.arc_of_share(share, row, course_.shares_before(row, row.end()));
  }

  /// Calls `found(arcs)` on each run of parallel near arcs, in ascending order, until that is true.
  template <class Found>
  BRUSHFIRE_HD void find_near(Pair pair, Found found) const {
    const Rows& rows = course_.rows;
    while (pair.here.count > 0 && pair.behind.count > 0) {
      const Vertex here = rows.target(pair.here.begin);
      const Vertex behind = rows.target(pair.behind.begin);
      if (behind < here) {
        take_below(rows, pair.behind, here);
      } else {
        const Row passed = take_below(rows, pair.here, here < behind ? behind : behind + 1);
        if (here == behind && found(passed)) return;
      }
    }
  }

  /// The onward share that comes after `rank` near ones of the segment.
  [[nodiscard]] BRUSHFIRE_HD std::uint64_t near_share(const Pair& segment, std::uint64_t rank) const {
    find_near(segment, [&](Row near) {
      const std::uint64_t shares = onward_shares(near);
      const bool inside = rank < shares;
      rank = inside ? onward_before(near.begin) + rank : rank - shares;
      return inside;
    });
    return rank;
  }

  /// The same among the far ones.
  [[nodiscard]] BRUSHFIRE_HD std::uint64_t far_share(const Pair& segment, std::uint64_t rank) const {
    std::uint64_t share = onward_before(segment.here.begin) + rank;
    find_near(segment, [&](Row near) {
      if (share < onward_before(near.begin)) return true;
      share += onward_shares(near);
      return false;
    });
    return share;
  }

  [[nodiscard]] BRUSHFIRE_HD bool here_is_shorter() const { return whole_.here.count < whole_.behind.count; }
  [[nodiscard]] BRUSHFIRE_HD Row shorter(const Pair& pair) const {
    return here_is_shorter() ? pair.here : pair.behind;
  }

  template <unsigned Level>
  [[nodiscard]] BRUSHFIRE_HD Pair take_segment(Pair& rest) const {
    constexpr std::uint32_t kArcs = kSegmentArcs << 5 * Level;
    const Rows& rows = course_.rows;
    const Row guide = shorter(rest);
    const Pair all = rest;
    if (guide.count <= kArcs) {
      rest = {};
      return all;
    }
    const Vertex bound = rows.target(guide.begin + kArcs - 1) + 1;
    return {take_below(rows, rest.here, bound), take_below(rows, rest.behind, bound)};
  }

  /// The segment of `rest` that has the share of this kind and rank, which becomes the rank within it.
  template <unsigned Level>
  [[nodiscard]] BRUSHFIRE_HD Pair find_segment(Pair rest, Kind kind, std::uint64_t& rank) const {
    for (;;) {
      const Pair segment = take_segment<Level>(rest);
      if (rest.here.count == 0) return segment;
      const std::uint64_t near = sum_near<Level>(segment);
      const std::uint64_t shares = kind == Kind::kNear ? near : onward_shares(segment.here) - near;
      if (rank < shares) return segment;
      rank -= shares;
    }
  }

  template <unsigned Level>
  [[nodiscard]] BRUSHFIRE_HD std::uint64_t sum_near(Pair segment) const {
    MemoSlot* const slot = slot_for(shorter(segment), Level);
    std::uint64_t shares = slot != nullptr ? cell::load(&slot->near_shares) : kVacant;
    if (shares != kVacant) return shares;
    shares = 0;
    if constexpr (Level > 0) {
      while (segment.here.count > 0) shares += sum_near<Level - 1>(take_segment<Level - 1>(segment));
    } else {
      find_near(segment, [&](Row near) {
        shares += onward_shares(near);
        return false;
      });
    }
    if (slot != nullptr) cell::store(&slot->near_shares, shares);
    return shares;
  }

  /// For the segment that has these arcs of the shorter row. Null if it is short, or the table too full.
  [[nodiscard]] BRUSHFIRE_HD MemoSlot* slot_for(Row arcs, std::uint64_t level) const {
    // Of the segments of one level that are so long, no two start in one block, whatever their rows.
    const std::uint64_t block = arcs.begin / kSegmentArcs;
    if (arcs.count < kSegmentArcs || block >> 29 != 0) return nullptr;
    const std::uint64_t key =
        block << 35 | level << 33 | (here_is_shorter() ? std::uint64_t{1} << 32 | previous_ : at_);
    constexpr unsigned kProbes = 4;
    for (unsigned probe = 0; probe < kProbes; ++probe) {
      MemoSlot* const slot = course_.bias.memo + (key * 0x9E37'79B9'7F4A'7C15 >> (64 - kMemoBits) ^ probe);
      std::uint64_t holder = cell::load(&slot->key);
      if (holder == kVacant) holder = atomic_update(&slot->key, Occupy{key});
      if (holder == key || holder == kVacant) return slot;
    }
    return nullptr;
  }

  static constexpr std::uint64_t kVacant = ~std::uint64_t{0};

  struct Occupy {
    std::uint64_t key;

    BRUSHFIRE_HD std::uint64_t operator()(std::uint64_t holder) const {
      return holder == kVacant ? key : holder;
    }
  };

  const Course& course_;
  Vertex previous_;
  Vertex at_;
  Pair whole_;
  Row back_;
  std::uint64_t back_shares_;
};

}  // namespace brushfire::detail::walks
