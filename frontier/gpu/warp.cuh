#pragma once

#include <brushfire/frontier/gpu/threads.cuh>

#include <cstdint>

// Collectives of a warp. All 32 lanes must make each call together.
namespace brushfire::detail::gpu {

__device__ inline unsigned ballot(bool vote) { return __ballot_sync(kAllLanes, vote); }

template <class T>
__device__ T from_lane(T value, unsigned source) {
  return __shfl_sync(kAllLanes, value, static_cast<int>(source));
}

/// How many of `lanes` stand before the caller.
__device__ inline unsigned rank_in(unsigned lanes) { return __popc(lanes & ((1U << lane()) - 1)); }

template <class T>
__device__ T warp_sum(T value) {
  for (int distance = kLanes / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync(kAllLanes, value, distance);
  return value;
}

template <class T>
__device__ T warp_min(T value) {
  for (int distance = kLanes / 2; distance > 0; distance /= 2) {
    const T other = __shfl_xor_sync(kAllLanes, value, distance);
    value = other < value ? other : value;
  }
  return value;
}

// From Ampere on, one instruction reduces 32-bit values.
#if __CUDA_ARCH__ >= 800
__device__ inline unsigned warp_sum(unsigned value) { return __reduce_add_sync(kAllLanes, value); }
__device__ inline unsigned warp_min(unsigned value) { return __reduce_min_sync(kAllLanes, value); }
#endif

template <class T>
__device__ T warp_inclusive_sum(T value) {
  for (unsigned distance = 1; distance < kLanes; distance *= 2) {
    const T before = __shfl_up_sync(kAllLanes, value, distance);
    if (lane() >= distance) value += before;
  }
  return value;
}

/// Each lane holds a run of items; this numbers them end to end, so that lanes can share them evenly.
class WarpRuns {
 public:
  struct Place {
    unsigned lane;   ///< Whose run holds the item.
    unsigned index;  ///< Where in that run.
  };

  __device__ explicit WarpRuns(unsigned length)
      : start_(warp_inclusive_sum(length) - length), total_(from_lane(start_ + length, kLanes - 1)) {}

  [[nodiscard]] __device__ unsigned total() const { return total_; }

  /// Finds an item by bisection. Numbers past the end give the last item, so that loads need no guard.
  [[nodiscard]] __device__ Place find(unsigned item) const {
    item = item < total_ ? item : total_ - 1;
    Place place{0, item};
#pragma unroll
    for (unsigned stride = kLanes / 2; stride > 0; stride /= 2) {
      const unsigned start = from_lane(start_, place.lane + stride);
      if (start <= item) place = {place.lane + stride, item - start};
    }
    return place;
  }

 private:
  unsigned start_;
  unsigned total_;
};

}  // namespace brushfire::detail::gpu
