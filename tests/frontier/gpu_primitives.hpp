#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <cstdint>
#include <vector>

// The GPU's primitives, from host vectors to host vectors. They stand apart from their tests because
// clang-tidy 14 crashes on GoogleTest in CUDA code.
namespace brushfire::test::on_gpu {

struct Queued {
  std::uint64_t size;
  std::vector<Vertex> memory;  ///< Twice the capacity, zero where nothing was written.
};

/// Appends each id as often as its remainder by 3, so that callers diverge, through block queues of 128.
Queued queue_unevenly(const std::vector<Vertex>& ids, std::size_t capacity);

/// The indices of the odd cells.
std::vector<Vertex> compact_odd(const std::vector<Vertex>& cells);

struct Split {
  std::vector<Vertex> ids;
  std::vector<std::uint64_t> starts;
};

/// By remainder. There is one for 1, 5 and 32 buckets.
template <unsigned Buckets>
Split multisplit(const std::vector<Vertex>& ids);

std::vector<Vertex> sort_unique(const std::vector<Vertex>& ids, unsigned bits);

}  // namespace brushfire::test::on_gpu
