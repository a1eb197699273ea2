#pragma once

#include <brushfire/frontier/bitmap.hpp>
#include <brushfire/frontier/detail/storage.hpp>

#include <cstdint>

// What one pass of a multisplit works on, on either backend.
namespace brushfire::detail {

template <class Key, class Value = NoValue>
struct SplitColumns {
  std::uint64_t count;
  const Key* keys_in;
  Key* keys_out;
  const Value* values_in = nullptr;
  Value* values_out = nullptr;
};

/// The bits of a bucket's number that a pass groups by. A bucket out of range counts as the last, so that
/// nothing is written out of bounds before it is reported.
struct Digit {
  std::uint32_t last_bucket;
  unsigned shift;
  unsigned mask;
  unsigned values;  ///< How many the digit can take.

  /// The whole number, for a split that takes one pass.
  static Digit whole(unsigned buckets) { return {buckets - 1, 0, ~0U, buckets}; }

  [[nodiscard]] BRUSHFIRE_HD std::uint32_t clamp(std::uint64_t bucket) const {
    return static_cast<std::uint32_t>(bucket < last_bucket ? bucket : last_bucket);
  }
  [[nodiscard]] BRUSHFIRE_HD unsigned of(std::uint64_t bucket) const { return clamp(bucket) >> shift & mask; }
};

struct alignas(16) BadBucket {
  std::uint64_t bucket;
  std::uint64_t buckets;  ///< Of the call at fault; 0 while there is none.
};

}  // namespace brushfire::detail
