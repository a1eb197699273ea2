#pragma once

#include <brushfire/engine/gpu/executor.cuh>
#include <brushfire/engine/hierarchy/metric.hpp>
#include <brushfire/frontier/gpu/threads.cuh>

#include <algorithm>

// A warp climbs as one thread does in climb.hpp. Its lanes share each ancestor's steps.
namespace brushfire::detail::hierarchy {

inline constexpr unsigned kClimbWarps = 4;

/// Fills `labels`, by depth. A label that is no shorter than `bound(depth, label)` is not extended.
template <class Length, class Bound>
__device__ void climb(const HierarchyView& hierarchy, const Steps<Length>& steps, Vertex rank, Length* labels,
                      Bound bound) {
  using gpu::kAllLanes;
  using gpu::kLanes;
  const unsigned lane = gpu::lane();
  unsigned depth = hierarchy.depth[rank];
  for (unsigned i = lane; i <= depth; i += kLanes) labels[i] = i == depth ? 0 : kNoPath<Length>;
  __syncwarp();
  while (rank != kNoVertex) {
    // Most ancestors follow their child in rank, so the lanes fetch a run of them at once. It cannot be
    // longer than the way to the root.
    const Vertex own = rank + min(lane, depth);
    const Vertex parent = __ldg(hierarchy.parent + own);
    const std::uint32_t own_end = __ldg(steps.first + own + 1);
    std::uint32_t begin = __ldg(steps.first + rank);
    const unsigned run =
        __ffs(static_cast<int>(__ballot_sync(kAllLanes, parent != own + 1 || lane == kLanes - 1)));
    for (unsigned i = 0; i < run; ++i, --depth) {
      const std::uint32_t end = __shfl_sync(kAllLanes, own_end, i);
      const Length label = labels[depth];
      if (label < bound(depth, label)) {
        for (std::uint32_t step = begin + lane; step < end; step += kLanes) {
          Length& above = labels[__ldg(steps.depths + step)];
          above = relaxed(above, label, __ldg(steps.lengths + step));
        }
        __syncwarp();
      }
      begin = end;
    }
    rank = __shfl_sync(kAllLanes, parent, run - 1);
  }
}

/// Each warp calls `body(index, labels)` for its share of the indices. Without `spilled` its labels lie in
/// shared memory.
template <bool Spills, class Length, class Body>
__global__ void __launch_bounds__(kClimbWarps* gpu::kLanes)
    climb_in_warps(std::uint64_t count, std::uint32_t labels, Length* spilled, Body body) {
  const unsigned warp = blockIdx.x * kClimbWarps + gpu::warp_in_block();
  Length* const own = Spills ? spilled + std::uint64_t{warp} * labels
                             : &gpu::block_shared<Length>() + gpu::warp_in_block() * labels;
  for (std::uint64_t index = warp; index < count; index += gpu::warps_in_grid()) {
    body(index, own);
    __syncwarp();
  }
}

template <class Length, class Body>
void launch_climbs(gpu::DeviceExecutor& executor, std::uint64_t count, std::uint32_t labels,
                   const Body& body) {
  constexpr std::size_t kSharedBytes = 48 << 10;  // that every card gives a block unasked
  constexpr unsigned kBlocksOfMultiprocessor = 16;
  const gpu::DeviceScope scope(executor.device());
  const std::size_t bytes = sizeof(Length) * labels * kClimbWarps;
  const std::uint64_t blocks = ceil_div(count, kClimbWarps);
  if (bytes <= kSharedBytes) {
    return gpu::launch(climb_in_warps<false, Length, Body>,
                       {static_cast<unsigned>(blocks), kClimbWarps * gpu::kLanes, bytes}, executor.stream(),
                       count, labels, nullptr, body);
  }
  const auto resident = static_cast<unsigned>(
      std::min<std::uint64_t>(blocks, kBlocksOfMultiprocessor * executor.multiprocessors()));
  const Array<Length> spilled = executor.scratch<Length>(std::size_t{resident} * kClimbWarps * labels);
  gpu::launch(climb_in_warps<true, Length, Body>, {resident, kClimbWarps * gpu::kLanes}, executor.stream(),
              count, labels, spilled.data(), body);
}

}  // namespace brushfire::detail::hierarchy
