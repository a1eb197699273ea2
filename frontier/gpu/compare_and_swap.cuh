#pragma once

#include <brushfire/frontier/detail/cell_bits.hpp>

#include <cuda_runtime.h>

#include <cstdint>

// Compare-and-swap of up to 128 bits, in global or shared memory, from blocks of any shape.
namespace brushfire::detail::gpu {

template <class Bits>
__device__ Bits load_bits(const Bits* cell) {
  return *static_cast<const volatile Bits*>(cell);
}

/// Loads and stores of 128 bits are atomic from Volta on; only the compare-and-swap waited for Hopper.
__device__ inline Bits128 load_bits(const Bits128* cell) {
  Bits128 bits{};
  asm volatile("{ .reg .b128 bits; ld.relaxed.gpu.b128 bits, [%2]; mov.b128 {%0, %1}, bits; }"
               : "=l"(bits.low), "=l"(bits.high)
               : "l"(cell)
               : "memory");
  return bits;
}

/// Stores `next` if the cell holds `seen`. It may also fail for no reason.
template <class Bits>
__device__ bool try_swap(Bits* cell, Bits seen, Bits next) {
  return atomicCAS(cell, seen, next) == seen;
}

__device__ inline bool try_swap(Bits128* cell, Bits128 seen, Bits128 next) {
#if __CUDA_ARCH__ >= 900
  return atomicCAS(cell, seen, next) == seen;
#else
  // Writers take a lock that the address picks. Nobody waits for one, so no warp can deadlock.
  constexpr unsigned kLocks = 16381;  // prime, so that strided cells spread out
  static unsigned locks[kLocks];
  unsigned* lock = &locks[reinterpret_cast<std::uintptr_t>(cell) / sizeof(Bits128) % kLocks];
  if (atomicExch(lock, 1U) != 0) return false;
  __threadfence();  // the last holder's store is seen
  const bool unchanged = load_bits(cell) == seen;
  if (unchanged) {
    asm volatile("{ .reg .b128 bits; mov.b128 bits, {%1, %2}; st.relaxed.gpu.b128 [%0], bits; }" ::"l"(cell),
                 "l"(next.low), "l"(next.high)
                 : "memory");
  }
  __threadfence();  // the next holder sees this store
  atomicExch(lock, 0U);
  return unchanged;
#endif
}

template <class Bits>
__device__ Bits shuffle_bits(unsigned lanes, Bits bits, int source) {
  if constexpr (sizeof(Bits) == 16) {
    return {__shfl_sync(lanes, bits.low, source), __shfl_sync(lanes, bits.high, source)};
  } else {
    return __shfl_sync(lanes, bits, source);
  }
}

/// Waits for a random number of naps below `most`. One long sleep would not do: sleepers wake together.
__device__ inline void back_off(unsigned most) {
  constexpr unsigned kNap = 512;  // nanoseconds
  constexpr unsigned kGoldenRatio = 0x9e3779b9;
  const unsigned random = (static_cast<unsigned>(clock()) + blockIdx.x) * kGoldenRatio;
  for (unsigned naps = __umulhi(random, most); naps > 0; --naps) __nanosleep(kNap);
}

/// Only one swap can win each trip to memory, so threads that all retry at once take quadratic time. The
/// lanes that want one cell therefore pass its value from hand to hand and swap once, and losers back off.
template <class T, class Change>
__device__ T change_in_turns(BitsOf<T>* cell, Change& change) {
  constexpr unsigned kMostNaps = 1024;
  int own_lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(own_lane));
  // Where all lanes name one cell, ptxas 13.0 takes this mask to be the same across the warp. But groups that
  // came here apart can meet in the loop, and a vote then counts both. The lane's own bit, though already
  // set, rules that reasoning out, and each lane asks its own leader.
  const unsigned peers =
      __match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(cell)) | 1U << own_lane;
  const int leader = __ffs(static_cast<int>(peers)) - 1;
  for (unsigned naps = 2;; naps = min(2 * naps, kMostNaps)) {
    const BitsOf<T> seen = shuffle_bits(peers, load_bits(cell), leader);
    BitsOf<T> before = seen;
    BitsOf<T> next = seen;
    for (unsigned waiting = peers; waiting != 0; waiting &= waiting - 1) {
      const int turn = __ffs(static_cast<int>(waiting)) - 1;
      if (own_lane == turn) {
        before = next;
        if (T value = from_bits<T>(next); change(value)) next = to_bits(value);
      }
      next = shuffle_bits(peers, next, turn);
    }
    const bool done = own_lane == leader && (next == seen || try_swap(cell, seen, next));
    if (__shfl_sync(peers, done ? 1 : 0, leader) != 0) return from_bits<T>(before);
    if (own_lane == leader) back_off(naps);
  }
}

/// As `cpu::change_atomically`.
template <class T, class Change>
__device__ T change_atomically(T* cell, Change change) {
  auto* bits = reinterpret_cast<BitsOf<T>*>(cell);
  const BitsOf<T> seen = load_bits(bits);
  T value = from_bits<T>(seen);
  if (!change(value) || try_swap(bits, seen, to_bits(value))) return from_bits<T>(seen);
  return change_in_turns<T>(bits, change);
}

}  // namespace brushfire::detail::gpu
