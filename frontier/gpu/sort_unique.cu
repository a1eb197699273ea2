#include <brushfire/frontier/gpu/runtime.cuh>
#include <brushfire/frontier/gpu/sort_unique.cuh>

#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

namespace brushfire::detail::gpu {
namespace {

// Given no scratch, each of these only sets `bytes` to what it needs.

void sort(void* scratch, std::size_t& bytes, DoubleBuffer<Vertex>& ids, std::uint64_t count, unsigned bits,
          cudaStream_t stream) {
  cub::DoubleBuffer<Vertex> keys(ids.in, ids.out);
  check(cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, count, 0, static_cast<int>(bits), stream),
        "sorting a frontier");
  ids = {keys.Current(), keys.Alternate()};
}

void unique(void* scratch, std::size_t& bytes, DoubleBuffer<Vertex>& ids, std::uint64_t count,
            std::uint64_t* survivors, cudaStream_t stream) {
  check(cub::DeviceSelect::Unique(scratch, bytes, ids.in, ids.out, survivors,
                                  static_cast<std::int64_t>(count), stream),
        "dropping repeats from a frontier");
  ids.swap();
}

}  // namespace

std::size_t sort_unique_scratch_bytes(std::uint64_t capacity) {
  DoubleBuffer<Vertex> none;
  std::size_t sort_bytes = 0;
  std::size_t unique_bytes = 0;
  sort(nullptr, sort_bytes, none, capacity, 8 * sizeof(Vertex), nullptr);
  unique(nullptr, unique_bytes, none, capacity, nullptr, nullptr);
  return std::max(sort_bytes, unique_bytes);
}

void sort_unique(DoubleBuffer<Vertex>& ids, std::uint64_t count, unsigned bits, std::uint64_t* survivors,
                 std::span<std::byte> scratch, cudaStream_t stream) {
  std::size_t bytes = scratch.size();
  sort(scratch.data(), bytes, ids, count, bits, stream);
  unique(scratch.data(), bytes, ids, count, survivors, stream);
}

}  // namespace brushfire::detail::gpu
