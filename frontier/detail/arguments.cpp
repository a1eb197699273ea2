#include <brushfire/frontier/detail/arguments.hpp>
#include <brushfire/frontier/error.hpp>

#include <string>

namespace brushfire::detail {
namespace {

bool overlap(const Argument& a, const Argument& b) {
  const auto a_first = reinterpret_cast<std::uintptr_t>(a.data);
  const auto b_first = reinterpret_cast<std::uintptr_t>(b.data);
  return a.bytes != 0 && b.bytes != 0 && a_first < b_first + b.bytes && b_first < a_first + a.bytes;
}

}  // namespace

void check_apart(const char* call, Arguments arrays) {
  for (const Argument* a = arrays.begin(); a != arrays.end(); ++a) {
    if (a->data == nullptr && a->size != 0) throw InputError(std::string(call) + ": " + a->name + " is null");
    for (const Argument* b = arrays.begin(); b != a; ++b) {
      if ((a->written || b->written) && overlap(*a, *b)) {
        throw InputError(std::string(call) + ": " + a->name + " overlaps " + b->name +
                         "; give each its own memory");
      }
    }
  }
}

void check_same_length(const char* call, const Argument& a, const Argument& b) {
  if (a.size == b.size) return;
  throw InputError(std::string(call) + ": " + a.name + " has " + std::to_string(a.size) + " items, but " +
                   b.name + " has " + std::to_string(b.size) + "; they must have the same length");
}

void check_bucket_count(std::size_t buckets) {
  if (buckets >= 1 && buckets <= std::uint64_t{1} << 32) return;
  throw InputError("multisplit: " + std::to_string(static_cast<std::int64_t>(buckets)) +
                   " buckets were asked for; it takes from 1 to 2^32");
}

void check_offset_count(std::size_t offsets, std::size_t buckets) {
  if (offsets == buckets + 1) return;
  throw InputError("multisplit: offsets has " + std::to_string(offsets) + " items, but " +
                   std::to_string(buckets) + " buckets need " + std::to_string(buckets + 1));
}

void throw_bad_bucket(std::uint64_t bucket, std::uint64_t buckets) {
  throw InputError("multisplit: the functor gave bucket " +
                   std::to_string(static_cast<std::int64_t>(bucket)) + ", but the buckets are 0 to " +
                   std::to_string(buckets - 1));
}

void check_kept_fit(std::uint64_t kept, std::size_t capacity) {
  if (kept <= capacity) return;
  throw InputError("compact: " + std::to_string(kept) + " items were kept, but out has room for " +
                   std::to_string(capacity));
}

void check_bit_range(unsigned begin, unsigned end, unsigned key_bits, bool integer_keys) {
  if (begin > end || end > key_bits) {
    throw InputError("radix_sort: bits " + std::to_string(begin) + " up to " + std::to_string(end) +
                     " are no range within a key of " + std::to_string(key_bits) + " bits");
  }
  if (!integer_keys && end - begin != key_bits)
    throw InputError("radix_sort: real keys are sorted whole; a bit range needs integer keys");
}

}  // namespace brushfire::detail
