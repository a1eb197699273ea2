#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

// Inputs and plain references for the primitives of both backends.
namespace brushfire::test {

/// Either side of a warp, a block and a queue's capacity, and one that takes many blocks.
inline constexpr std::size_t kSizes[] = {0, 1, 31, 32, 33, 255, 256, 257, 1023, 1024, 1025, 8192, 100'003};

inline std::vector<Vertex> random_ids(std::size_t count, unsigned bits) {
  std::mt19937_64 random(count);
  std::vector<Vertex> ids(count);
  for (Vertex& id : ids) id = static_cast<Vertex>(random() >> (64 - bits));
  return ids;
}

inline std::vector<Vertex> sorted(std::vector<Vertex> ids) {
  std::sort(ids.begin(), ids.end());
  return ids;
}

inline std::vector<Vertex> distinct(std::vector<Vertex> ids) {
  ids = sorted(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace brushfire::test
