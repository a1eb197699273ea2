#pragma once

#include <brushfire/frontier/detail/cell_bits.hpp>

// Compare-and-swap of up to 128 bits. For 128, std::atomic_ref would make every user link libatomic.
namespace brushfire::detail::cpu {

/// Stores `next` if the cell holds `seen`; else sets `seen` to what it holds.
template <class T, class Bits>
bool try_swap(T* cell, Bits& seen, Bits next) {
  if constexpr (sizeof(T) < 16) {
    return __atomic_compare_exchange_n(reinterpret_cast<Bits*>(cell), &seen, next, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
  } else {
#ifdef __x86_64__
    bool swapped = false;
    asm volatile("lock cmpxchg16b %1\n\tsete %0"
                 : "=q"(swapped), "+m"(*cell), "+a"(seen.low), "+d"(seen.high)
                 : "b"(next.low), "c"(next.high)
                 : "cc", "memory");
    return swapped;
#else
    using Wide = __uint128_t;
    const Bits expected = seen;
    seen = to_bits(__sync_val_compare_and_swap(reinterpret_cast<Wide*>(cell), from_bits<Wide>(seen),
                                               from_bits<Wide>(next)));
    return seen == expected;
#endif
  }
}

template <class T>
BitsOf<T> load_bits(T* cell) {
  if constexpr (sizeof(T) < 16) {
    return __atomic_load_n(reinterpret_cast<BitsOf<T>*>(cell), __ATOMIC_RELAXED);
  } else {
    Bits128 seen{};
#ifdef __x86_64__
    // Intel and AMD promise that this load is atomic on every processor with AVX.
    if (__builtin_cpu_supports("avx")) {
      asm volatile("movdqa %1, %%xmm0\n\tmovdqa %%xmm0, %0" : "=m"(seen) : "m"(*cell) : "xmm0");
      return seen;
    }
#endif
    try_swap(cell, seen, seen);
    return seen;
  }
}

/// Calls `change(value)` on a copy of the cell, and stores the copy if that returns true, all as one atomic
/// step. Returns the value before.
template <class T, class Change>
T change_atomically(T* cell, Change change) {
  for (BitsOf<T> seen = load_bits(cell);;) {
    T value = from_bits<T>(seen);
    if (!change(value) || try_swap(cell, seen, to_bits(value))) return from_bits<T>(seen);
  }
}

}  // namespace brushfire::detail::cpu
