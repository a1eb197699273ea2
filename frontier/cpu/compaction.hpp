#pragma once

#include <brushfire/frontier/bitmap.hpp>
#include <brushfire/frontier/cpu/atomics.hpp>
#include <brushfire/frontier/cpu/team.hpp>
#include <brushfire/frontier/queue.hpp>

#include <array>
#include <bit>
#include <cstdint>

namespace brushfire::detail::cpu {

/// Calls `visit(index)` for each set bit of word number `word`.
template <class Visit>
void for_each_bit(std::uint64_t word, Word flags, Visit visit) {
  for (; flags != 0; flags &= flags - 1)
    visit(word * kWordBits + static_cast<unsigned>(std::countr_zero(flags)));
}

/// Called by the whole team. Appends `item_at(index)` to `out` for each set bit of `flags_of(word)`, asking
/// for each word once. The order ascends within long runs, which is all that locality needs.
template <class T, class Flags, class ItemAt>
void compact(std::uint64_t words, Flags flags_of, ItemAt item_at, const Queue<T>& out) {
  ThreadQueue<T> queue(out);
#pragma omp for schedule(dynamic, 1024) nowait
  for (std::uint64_t word = 0; word < words; ++word) {
    for_each_bit(word, flags_of(word), [&](std::uint64_t index) { queue.append(item_at(index)); });
  }
}

/// For `compact`: the flags `test(cell)` over an array.
template <class Cell, class Test>
Word flags_where(Cell* cells, std::uint64_t count, std::uint64_t word, Test test) {
  // The loop over a whole word is vectorised only with a table, since SSE2 has no shift that differs by lane.
  static constexpr auto kBits = [] {
    std::array<Word, kWordBits> bits{};
    for (unsigned bit = 0; bit < kWordBits; ++bit) bits[bit] = Word{1} << bit;
    return bits;
  }();
  Cell* first = cells + word * kWordBits;
  const auto flags_of = [&](std::size_t size) {
    Word flags = 0;
    for (std::size_t bit = 0; bit < size; ++bit)
      flags |= kBits[bit] & (Word{0} - static_cast<Word>(test(first[bit])));
    return flags;
  };
  const std::uint64_t left = count - word * kWordBits;
  return left >= kWordBits ? flags_of(kWordBits) : flags_of(left);
}

}  // namespace brushfire::detail::cpu
