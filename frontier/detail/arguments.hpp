#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>

// The arguments of the public primitives, and their checks. Each check throws InputError.
namespace brushfire::detail {

/// Any contiguous range with `data()` and `size()`, a `thrust::device_vector` included.
template <class Range>
auto items_of(Range& range) {
  return std::span(std::to_address(std::data(range)), std::size(range));
}

template <class Range>
using ItemOf = typename decltype(items_of(std::declval<Range&>()))::value_type;

/// One array that a call was given.
struct Argument {
  template <class T>
  Argument(const char* role, std::span<T> items)
      : name(role),
        data(items.data()),
        size(items.size()),
        bytes(items.size_bytes()),
        written(!std::is_const_v<T>) {}

  const char* name;
  const void* data;
  std::size_t size;
  std::size_t bytes;
  bool written;
};

using Arguments = std::initializer_list<Argument>;

/// Refuses null arrays, and an array that is written and overlaps another.
void check_apart(const char* call, Arguments arrays);

void check_same_length(const char* call, const Argument& a, const Argument& b);

void check_bucket_count(std::size_t buckets);

void check_offset_count(std::size_t offsets, std::size_t buckets);

/// `bucket` has been sign-extended.
[[noreturn]] void throw_bad_bucket(std::uint64_t bucket, std::uint64_t buckets);

void check_kept_fit(std::uint64_t kept, std::size_t capacity);

void check_bit_range(unsigned begin, unsigned end, unsigned key_bits, bool integer_keys);

}  // namespace brushfire::detail
