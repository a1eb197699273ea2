#include <brushfire/frontier/gpu/radix_sort.cuh>
#include <brushfire/frontier/gpu/sort_unique.cuh>
#include <brushfire/frontier/gpu/stable_compaction.cuh>

#include <algorithm>

namespace brushfire::detail::gpu {

template void sort_bits<false>(void*, std::size_t&, DoubleBuffer<Vertex>&, DoubleBuffer<NoValue>&,
                               std::uint64_t, unsigned, unsigned, cudaStream_t);
template void sort_bits<false>(void*, std::size_t&, DoubleBuffer<Vertex>&, DoubleBuffer<Vertex>&,
                               std::uint64_t, unsigned, unsigned, cudaStream_t);

std::size_t sort_unique_scratch_bytes(std::uint64_t capacity) {
  DoubleBuffer<Vertex> no_ids;
  DoubleBuffer<NoValue> none;
  std::size_t bytes = 0;
  sort_bits<false>(nullptr, bytes, no_ids, none, capacity, 0, 8 * sizeof(Vertex), nullptr);
  return std::max(bytes, compaction_tiles<Vertex>(capacity) * sizeof(TileState));
}

void sort_unique(DoubleBuffer<Vertex>& ids, std::uint64_t count, unsigned bits, std::uint64_t* survivors,
                 std::span<std::byte> scratch, cudaStream_t stream) {
  DoubleBuffer<NoValue> none;
  std::size_t bytes = scratch.size();
  sort_bits<false>(scratch.data(), bytes, ids, none, count, 0, bits, stream);
  compact_stably(SelectFirstOfRun<Vertex>{ids.in}, count, Queue<Vertex>{ids.out, survivors, count},
                 reinterpret_cast<TileState*>(scratch.data()), stream);
  ids.swap();
}

}  // namespace brushfire::detail::gpu
