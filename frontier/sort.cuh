#pragma once

#include <brushfire/frontier/compact.cuh>
#include <brushfire/frontier/detail/sort_arguments.hpp>
#include <brushfire/frontier/gpu/radix_sort.cuh>
#include <brushfire/frontier/scratch.cuh>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <span>

// Each call reads the first `count` items of `in`, overwrites both buffers, and leaves its result in `in`.
namespace brushfire {

namespace detail::gpu {

/// Calls `run(scratch, bytes)` as CUB wants: once to learn the bytes, and once to work.
template <class Run>
void with_cub_scratch(DeviceArena& arena, Run run) {
  std::size_t bytes = 0;
  run(nullptr, bytes);
  run(arena.reserve<std::byte>(Arena::kTable, std::max<std::size_t>(bytes, 1)), bytes);
}

template <class Value, class Better>
struct BestOf {
  Better better;

  __device__ Value operator()(const Value& first, const Value& second) const {
    return better(second, first) ? second : first;
  }
};

}  // namespace detail::gpu

/// Queues a stable sort of integer or real keys, and each value moves with its key.
template <Order Direction = Order::kAscending, class Key, class Value>
void radix_sort(GpuScratch& scratch, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values, std::size_t count,
                const BitRange& bits = {}) {
  const unsigned end = detail::checked_end<Key>(bits);
  detail::check_buffers(detail::gpu::check_arrays, "radix_sort", count, keys, values);
  if (count == 0 || bits.begin == end) return;
  detail::gpu::with_cub_scratch(scratch.detail(), [&](void* memory, std::size_t& bytes) {
    detail::gpu::sort_bits<Direction == Order::kDescending>(memory, bytes, keys, values, count, bits.begin,
                                                            end, scratch.stream());
  });
}

template <Order Direction = Order::kAscending, class Key>
void radix_sort(GpuScratch& scratch, DoubleBuffer<Key>& keys, std::size_t count, const BitRange& bits = {}) {
  DoubleBuffer<detail::NoValue> none;
  radix_sort<Direction>(scratch, keys, none, count, bits);
}

/// Queues the work of `unique`. The number of runs goes to `*runs`, in device memory.
template <class Key>
void unique_async(GpuScratch& scratch, DoubleBuffer<Key>& keys, std::size_t count, std::uint64_t* runs) {
  detail::check_buffers(detail::gpu::check_arrays, "unique", count, keys);
  detail::gpu::check_arrays("unique", {{"runs", std::span<std::uint64_t>(runs, 1)}});
  detail::gpu::compact_into(scratch.detail(), detail::gpu::SelectFirstOfRun<Key>{keys.in}, count,
                            Queue<Key>{keys.out, runs, count});
  keys.swap();
}

/// Keeps the first of each run of equal keys. Waits for the stream, and returns the number of runs.
template <class Key>
std::size_t unique(GpuScratch& scratch, DoubleBuffer<Key>& keys, std::size_t count) {
  return scratch.detail().read_count([&](std::uint64_t* runs) { unique_async(scratch, keys, count, runs); });
}

/// Queues the work of `best_by_key`. The number of runs goes to `*runs`, in device memory.
template <class Key, class Value, class Better>
void best_by_key_async(GpuScratch& scratch, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,
                       std::size_t count, const Better& better, std::uint64_t* runs) {
  detail::check_buffers(detail::gpu::check_arrays, "best_by_key", count, keys, values);
  detail::gpu::check_arrays("best_by_key", {{"runs", std::span<std::uint64_t>(runs, 1)}});
  detail::gpu::with_cub_scratch(scratch.detail(), [&](void* memory, std::size_t& bytes) {
    detail::gpu::check(
        cub::DeviceReduce::ReduceByKey(memory, bytes, keys.in, keys.out, values.in, values.out, runs,
                                       detail::gpu::BestOf<Value, Better>{better}, count, scratch.stream()),
        "finding the best values");
  });
  keys.swap();
  values.swap();
}

/// As `unique`, and each key keeps the best value of its run. `better(a, b)` is a strict weak order, and the
/// first wins a tie.
template <class Key, class Value, class Better = Lowest>
std::size_t best_by_key(GpuScratch& scratch, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,
                        std::size_t count, const Better& better = {}) {
  return scratch.detail().read_count(
      [&](std::uint64_t* runs) { best_by_key_async(scratch, keys, values, count, better, runs); });
}

}  // namespace brushfire
