#pragma once

#include <brushfire/frontier/detail/storage.hpp>
#include <brushfire/frontier/double_buffer.hpp>
#include <brushfire/frontier/gpu/runtime.cuh>

#include <cstddef>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>

namespace brushfire::detail::gpu {

/// Stably sorts by the bits from `begin` up to `end`. The results end in `in`. Given no scratch, it only sets
/// `bytes` to what it needs.
template <bool Descending, class Key, class Value>
void sort_bits(void* scratch, std::size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,
               std::uint64_t count, unsigned begin, unsigned end, cudaStream_t stream) {
  using Sort = cub::DeviceRadixSort;
  cub::DoubleBuffer<Key> own_keys(keys.in, keys.out);
  cub::DoubleBuffer<Value> own_values(values.in, values.out);
  const auto low = static_cast<int>(begin);
  const auto high = static_cast<int>(end);
  cudaError_t status = cudaSuccess;
  if constexpr (kHasValues<Value> && Descending) {
    status = Sort::SortPairsDescending(scratch, bytes, own_keys, own_values, count, low, high, stream);
  } else if constexpr (kHasValues<Value>) {
    status = Sort::SortPairs(scratch, bytes, own_keys, own_values, count, low, high, stream);
  } else if constexpr (Descending) {
    status = Sort::SortKeysDescending(scratch, bytes, own_keys, count, low, high, stream);
  } else {
    status = Sort::SortKeys(scratch, bytes, own_keys, count, low, high, stream);
  }
  check(status, "sorting");
  keys = {own_keys.Current(), own_keys.Alternate()};
  values = {own_values.Current(), own_values.Alternate()};
}

// A sort takes many seconds to compile, so the library holds the commonest.
extern template void sort_bits<false>(void*, std::size_t&, DoubleBuffer<Vertex>&, DoubleBuffer<NoValue>&,
                                      std::uint64_t, unsigned, unsigned, cudaStream_t);
extern template void sort_bits<false>(void*, std::size_t&, DoubleBuffer<Vertex>&, DoubleBuffer<Vertex>&,
                                      std::uint64_t, unsigned, unsigned, cudaStream_t);

}  // namespace brushfire::detail::gpu
