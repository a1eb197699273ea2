#pragma once

#include <brushfire/algorithms/sample/chances.hpp>
#include <brushfire/algorithms/walk/philox.hpp>
#include <brushfire/engine/detail/graph_view.hpp>

#include <cstdint>

// Which arcs one vertex draws. Both backends run this code. It uses integers, and reals only in products that
// it compares, so they agree.
namespace brushfire::detail::samples {

/// Up to this many picks are told apart by reading them all.
inline constexpr std::uint32_t kFewPicks = 32;

/// The 64-bit fractions of one vertex under one seed.
class Fractions {
 public:
  BRUSHFIRE_HD Fractions(Vertex vertex, std::uint64_t seed) : vertex_(vertex), seed_(seed) {}

  BRUSHFIRE_HD std::uint64_t next() {
    if (drawn_++ % 2 == 1) return spare_;
    // No walker has the number that the first two words make, so a walk under this seed is independent.
    const std::uint64_t block = drawn_ / 2;
    const walks::PhiloxWords words = walks::philox(
        {{vertex_, ~0U, static_cast<std::uint32_t>(block), static_cast<std::uint32_t>(block >> 32)}}, seed_);
    spare_ = words.second_half();
    return words.first_half();
  }

 private:
  Vertex vertex_;
  std::uint64_t seed_;
  std::uint64_t drawn_ = 0;
  std::uint64_t spare_ = 0;
};

/// The distinct numbers that a vertex has picked so far, in the order of their picking.
class Picks {
 public:
  /// `list` has room for `wanted`. If those are more than a few, `slots` has room for twice as many.
  BRUSHFIRE_HD Picks(std::uint32_t* list, std::uint32_t wanted, std::uint32_t* slots)
      : list_(list), slots_(slots), slot_count_(wanted > kFewPicks ? std::uint64_t{2} * wanted : 0) {
    for (std::uint64_t slot = 0; slot < slot_count_; ++slot) slots_[slot] = kVacant;
  }

  [[nodiscard]] BRUSHFIRE_HD std::uint32_t size() const { return size_; }

  [[nodiscard]] BRUSHFIRE_HD bool has(std::uint32_t pick) const {
    if (slot_count_ > 0) return *slot_of(pick) == pick;
    bool found = false;
    for (std::uint32_t i = 0; i < size_; ++i) found |= list_[i] == pick;
    return found;
  }

  BRUSHFIRE_HD void add(std::uint32_t pick) {
    if (slot_count_ > 0) *slot_of(pick) = pick;
    list_[size_++] = pick;
  }

 private:
  static constexpr std::uint32_t kVacant = ~0U;

  /// The one that holds it, or else is to.
  [[nodiscard]] BRUSHFIRE_HD std::uint32_t* slot_of(std::uint32_t pick) const {
    std::uint64_t slot = walks::part_of(slot_count_, pick * 0x9E37'79B9'7F4A'7C15);
    while (slots_[slot] != pick && slots_[slot] != kVacant) slot = slot + 1 < slot_count_ ? slot + 1 : 0;
    return slots_ + slot;
  }

  std::uint32_t* list_;
  std::uint32_t* slots_;
  std::uint64_t slot_count_;
  std::uint32_t size_ = 0;
};

/// The graph and the rules of one call, in the backend's memory.
struct Drawing {
  Rows rows;  ///< In the order that the user gave.
  Chances chances;
  std::uint64_t seed;

  /// The entries that a vertex draws from: its row, or in the order of `Chances` its arcs of some weight.
  [[nodiscard]] BRUSHFIRE_HD Row choices(Vertex vertex) const {
    const Row row = rows.row(vertex);
    if (chances.running == nullptr || row.count == 0 || running(row.begin) > 0) return row;
    if (running(row.end() - 1) == 0) return {};
    return row.after(first_above(0, row));
  }

  /// The arc of one of those entries.
  [[nodiscard]] BRUSHFIRE_HD std::uint64_t arc_of(Vertex vertex, std::uint64_t entry) const {
    if (chances.running == nullptr) return entry;
    return rows.offset(vertex) + read_only<std::uint32_t>(chances.places, entry);
  }

  /// Picks places among the choices, of which there are more than are wanted.
  BRUSHFIRE_HD void pick(Vertex vertex, Row choices, std::uint32_t wanted, Picks picks) const {
    Fractions fractions(vertex, seed);
    if (chances.running == nullptr) {
      // Floyd's method: one draw for each pick, and every set is as likely as any other.
      for (std::uint32_t last = choices.count - wanted; last < choices.count; ++last) {
        const auto place = static_cast<std::uint32_t>(walks::part_of(last + 1, fractions.next()));
        picks.add(picks.has(place) ? last : place);
      }
      return;
    }
    // A repeat is drawn again. The heaviest choice is always one that is left, so repeats stay few.
    while (picks.size() < wanted) {
      const double fraction = static_cast<double>(fractions.next() >> 11) * 0x1p-53;
      const std::uint32_t place = first_above(fraction * running(choices.end() - 1), choices);
      if (picks.has(place)) continue;
      picks.add(place);
      if (place + 1 < choices.count) continue;
      while (picks.has(choices.count - 1)) --choices.count;
    }
  }

 private:
  [[nodiscard]] BRUSHFIRE_HD double running(std::uint64_t entry) const {
    return read_only<double>(chances.running, entry);
  }

  /// The first place in `row` whose running sum passes `value`, which the last does.
  [[nodiscard]] BRUSHFIRE_HD std::uint32_t first_above(double value, Row row) const {
    std::uint32_t place = 0;
    while (row.count > 1) {
      const std::uint32_t half = row.count / 2;
      place += running(row.begin + place + half - 1) <= value ? half : 0;
      row.count -= half;
    }
    return place;
  }
};

}  // namespace brushfire::detail::samples
