#pragma once

#include <brushfire/frontier/cpu/sort_unique.hpp>
#include <brushfire/frontier/detail/sort_arguments.hpp>
#include <brushfire/frontier/scratch.hpp>

#include <cstddef>

// Each call reads the first `count` items of `in`, overwrites both buffers, and leaves its result in `in`.
namespace brushfire {

/// Stably sorts integer or real keys, and each value moves with its key.
template <Order Direction = Order::kAscending, class Key, class Value>
void radix_sort(CpuScratch& /*scratch*/, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,
                std::size_t count, const BitRange& bits = {}) {
  const unsigned end = detail::checked_end<Key>(bits);
  detail::check_buffers(detail::check_apart, "radix_sort", count, keys, values);
  detail::cpu::sort_bits<Direction == Order::kDescending>(keys, values, count, bits.begin, end);
}

template <Order Direction = Order::kAscending, class Key>
void radix_sort(CpuScratch& scratch, DoubleBuffer<Key>& keys, std::size_t count, const BitRange& bits = {}) {
  DoubleBuffer<detail::NoValue> none;
  radix_sort<Direction>(scratch, keys, none, count, bits);
}

/// Keeps the first of each run of equal keys, and returns the number of runs.
template <class Key>
std::size_t unique(CpuScratch& /*scratch*/, DoubleBuffer<Key>& keys, std::size_t count) {
  detail::check_buffers(detail::check_apart, "unique", count, keys);
  return detail::cpu::first_of_runs(keys, count, [](std::size_t /*first*/, std::size_t /*place*/) {});
}

/// As `unique`, and each key keeps the best value of its run. `better(a, b)` is a strict weak order, and the
/// first wins a tie.
template <class Key, class Value, class Better = Lowest>
std::size_t best_by_key(CpuScratch& /*scratch*/, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,
                        std::size_t count, const Better& better = {}) {
  detail::check_buffers(detail::check_apart, "best_by_key", count, keys, values);
  const auto keep_best = [in = keys.in, values, count, &better](std::size_t first, std::size_t place) {
    Value best = values.in[first];
    for (std::size_t i = first + 1; i < count && in[i] == in[first]; ++i) {
      if (better(values.in[i], best)) best = values.in[i];
    }
    values.out[place] = best;
  };
  const std::size_t runs = detail::cpu::first_of_runs(keys, count, keep_best);
  values.swap();
  return runs;
}

}  // namespace brushfire
