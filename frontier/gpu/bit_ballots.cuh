#pragma once

#include <cuda_runtime.h>

// Ballots on one bit of a value. They are in PTX so that, in a loop over the bits, one instruction turns
// seven of them into predicates; from C++ each takes three. All 32 lanes must make each call together.
namespace brushfire::detail::gpu {

/// The lanes whose `value` has `bit` set.
__device__ inline unsigned lanes_with_bit(unsigned value, unsigned bit) {
  unsigned lanes = 0;
  asm volatile(
      "{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0; vote.sync.ballot.b32 %0, set, -1; }"
      : "=r"(lanes)
      : "r"(value), "r"(1U << bit));
  return lanes;
}

/// The lanes whose `value` agrees with the caller's in `bit`.
__device__ inline unsigned lanes_sharing_bit(unsigned value, unsigned bit) {
  unsigned lanes = 0;
  asm volatile(
      "{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0; vote.sync.ballot.b32 %0, set, -1;"
      "  @!set not.b32 %0, %0; }"
      : "=r"(lanes)
      : "r"(value), "r"(1U << bit));
  return lanes;
}

}  // namespace brushfire::detail::gpu
