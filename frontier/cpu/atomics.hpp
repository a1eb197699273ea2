#pragma once

#include <brushfire/frontier/bitmap.hpp>

#include <atomic>
#include <cstdint>

// Relaxed atomics on plain memory. Rounds end in a barrier, which gives all the order they need.
namespace brushfire::detail::cpu {

template <class T>
T load(T& cell) {
  return std::atomic_ref(cell).load(std::memory_order_relaxed);
}

template <class T>
void store(T& cell, T value) {
  std::atomic_ref(cell).store(value, std::memory_order_relaxed);
}

template <class T>
T fetch_add(T& cell, T amount) {
  return std::atomic_ref(cell).fetch_add(amount, std::memory_order_relaxed);
}

/// Whether this call lowered `cell` to `value`.
template <class T>
bool lower(T& cell, T value) {
  for (T seen = load(cell); value < seen;) {
    if (std::atomic_ref(cell).compare_exchange_weak(seen, value, std::memory_order_relaxed)) return true;
  }
  return false;
}

/// Whether this call added `item` to the bitmap.
inline bool insert(Word* bitmap, std::uint64_t item) {
  Word& word = bitmap[item / kWordBits];
  const Word bit = bit_of(item);
  return (load(word) & bit) == 0 &&
         (std::atomic_ref(word).fetch_or(bit, std::memory_order_relaxed) & bit) == 0;
}

}  // namespace brushfire::detail::cpu
