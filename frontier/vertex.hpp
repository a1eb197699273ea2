#pragma once

#include <cstdint>

/// Marks a function that runs on both the CPU and the GPU.
#ifdef __CUDACC__
#define BRUSHFIRE_HD __host__ __device__
#else
#define BRUSHFIRE_HD
#endif

namespace brushfire {

/// Vertices count from 0.
using Vertex = std::uint32_t;

/// The parent of a vertex that was not reached.
inline constexpr Vertex kNoVertex = ~Vertex{0};

/// Leaves ids free for sentinels, and room to round a count up without wrapping.
inline constexpr std::uint64_t kMaxVertices = (std::uint64_t{1} << 32) - (std::uint64_t{1} << 24);

}  // namespace brushfire
