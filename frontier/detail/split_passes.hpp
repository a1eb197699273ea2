#pragma once

#include <brushfire/frontier/detail/arena.hpp>
#include <brushfire/frontier/detail/arguments.hpp>
#include <brushfire/frontier/detail/split.hpp>

#include <bit>
#include <cstdint>
#include <span>

// The host's side of a public multisplit, on either backend.
namespace brushfire::detail {

template <class Key, class Value>
struct SplitArguments {
  std::span<const Key> keys_in;
  std::span<Key> keys_out;
  std::span<const Value> values_in{};
  std::span<Value> values_out{};

  [[nodiscard]] SplitColumns<Key, Value> checked_columns(void (*check)(const char*, Arguments),
                                                         std::span<std::uint64_t> offsets = {}) const {
    check_same_length("multisplit", {"keys_in", keys_in}, {"keys_out", keys_out});
    if constexpr (kHasValues<Value>) {
      check_same_length("multisplit", {"keys_in", keys_in}, {"values_in", values_in});
      check_same_length("multisplit", {"keys_in", keys_in}, {"values_out", values_out});
    }
    check("multisplit", Arguments{{"keys_in", keys_in},
                                  {"keys_out", keys_out},
                                  {"values_in", values_in},
                                  {"values_out", values_out},
                                  {"offsets", offsets}});
    return {keys_in.size(), keys_in.data(), keys_out.data(), values_in.data(), values_out.data()};
  }
};

template <class KeysIn, class KeysOut>
SplitArguments<ItemOf<KeysOut>, NoValue> split_arguments(const KeysIn& keys_in, KeysOut& keys_out) {
  return {items_of(keys_in), items_of(keys_out)};
}

template <class KeysIn, class KeysOut, class ValuesIn, class ValuesOut>
SplitArguments<ItemOf<KeysOut>, ItemOf<ValuesOut>> split_arguments(const KeysIn& keys_in, KeysOut& keys_out,
                                                                   const ValuesIn& values_in,
                                                                   ValuesOut& values_out) {
  return {items_of(keys_in), items_of(keys_out), items_of(values_in), items_of(values_out)};
}

/// A radix sort on just the bits that number the buckets: calls `pass(columns, digit)` for each digit of up
/// to `most_bits`, from the lowest. Asking the functor again in each pass is cheaper than moving labels
/// along.
template <class Key, class Value, class Pass>
void sort_by_bucket(Arena& arena, const SplitColumns<Key, Value>& columns, std::uint64_t buckets,
                    unsigned most_bits, Pass pass) {
  const auto last = static_cast<std::uint32_t>(buckets - 1);
  const auto bits = static_cast<unsigned>(std::bit_width(last));
  auto* spare_keys = arena.reserve<Key>(Arena::kKeys, columns.count);
  auto* spare_values = arena.reserve<Value>(Arena::kValues, kHasValues<Value> ? columns.count : 0);
  SplitColumns<Key, Value> step = columns;
  for (unsigned left = ceil_div(bits, most_bits), shift = 0; left > 0; --left) {
    const unsigned width = ceil_div(bits - shift, left);
    const bool to_spare = left % 2 == 0;
    step.keys_out = to_spare ? spare_keys : columns.keys_out;
    step.values_out = to_spare ? spare_values : columns.values_out;
    pass(step, Digit{last, shift, (1U << width) - 1, 1U << width});
    step.keys_in = step.keys_out;
    step.values_in = step.values_out;
    shift += width;
  }
}

}  // namespace brushfire::detail
