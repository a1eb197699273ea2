#pragma once

#include <brushfire/frontier/double_buffer.hpp>

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace brushfire::detail::gpu {

/// The scratch that `sort_unique` needs for up to `capacity` ids.
std::size_t sort_unique_scratch_bytes(std::uint64_t capacity);

/// Radix-sorts the `count` ids in `ids.in` by their low `bits`, and drops repeats. The survivors end in
/// `ids.in`, and their number in `*survivors`, which is device memory.
void sort_unique(DoubleBuffer<Vertex>& ids, std::uint64_t count, unsigned bits, std::uint64_t* survivors,
                 std::span<std::byte> scratch, cudaStream_t stream);

}  // namespace brushfire::detail::gpu
