#pragma once

#include <brushfire/frontier/atomics.hpp>
#include <brushfire/frontier/detail/storage.hpp>
#include <brushfire/frontier/gpu/threads.cuh>

#include <type_traits>

// Atomics that combine a block's values first, so that the cell is updated once for the block. Every thread
// of the block makes the call, with the same cell. Blocks may have any shape.
namespace brushfire {

namespace detail::gpu {

/// Leaves in lane 0 the values of the first `count` of `lanes`, combined in order.
template <class T, class Combine>
__device__ T combine_lanes(T value, unsigned own, unsigned count, unsigned lanes, Combine combine) {
  for (unsigned distance = 1; distance < count; distance *= 2) {
    const bool paired = own + distance < count;
    const auto other = shuffle_bits(lanes, to_bits(value), static_cast<int>(paired ? own + distance : own));
    if (paired) value = combine(value, from_bits<T>(other));
  }
  return value;
}

/// Combines the block's values in thread order, and calls `apply(total)` in its first thread.
template <class T, class Combine, class Apply>
__device__ void combine_block(T value, Combine combine, Apply apply) {
  __shared__ Storage<T, kLanes> partials;
  const unsigned threads = threads_in_any_block();
  const unsigned warp = thread_in_any_block() / kLanes;
  const unsigned own = thread_in_any_block() % kLanes;
  const unsigned warps = (threads + kLanes - 1) / kLanes;
  const unsigned count = warp + 1 < warps ? kLanes : threads - warp * kLanes;
  const unsigned lanes = kAllLanes >> (kLanes - count);
  value = combine_lanes(value, own, count, lanes, combine);
  if (own == 0) partials[warp] = value;
  __syncthreads();  // all partial results are in
  if (warp == 0 && own < warps) value = partials[own];
  __syncthreads();  // they have been read, so that another call may follow
  if (warp != 0) return;
  value = combine_lanes(value, own, warps, lanes, combine);
  if (own == 0) apply(value);
}

}  // namespace detail::gpu

template <class T>
__device__ void block_atomic_add(T* cell, std::type_identity_t<T> amount) {
  detail::gpu::combine_block(
      amount, [](T a, T b) { return a + b; }, [cell](T sum) { atomic_add(cell, sum); });
}

template <class Real>
__device__ void block_atomic_add_parts(Complex<Real>* cell, std::type_identity_t<Complex<Real>> amount) {
  using T = Complex<Real>;
  detail::gpu::combine_block(
      amount, [](T a, T b) { return a + b; }, [cell](T sum) { atomic_add_parts(cell, sum); });
}

template <class T>
__device__ void block_atomic_multiply(T* cell, std::type_identity_t<T> factor) {
  detail::gpu::combine_block(
      factor, [](T a, T b) { return a * b; }, [cell](T product) { atomic_multiply(cell, product); });
}

/// Of equal keys, the block offers that of its lowest thread.
template <class Key, class Payload>
__device__ void block_atomic_min(Keyed<Key, Payload>* cell, std::type_identity_t<Keyed<Key, Payload>> offer) {
  using T = Keyed<Key, Payload>;
  detail::gpu::combine_block(
      offer, [](T a, T b) { return Lowest{}(b.key, a.key) ? b : a; },
      [cell](T least) { atomic_min(cell, least); });
}

}  // namespace brushfire
