#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

// Inputs and plain references for the primitives of both backends.
namespace brushfire::test {

/// Either side of a warp, a block and a queue's capacity, and one that takes many blocks.
inline constexpr std::size_t kSizes[] = {0, 1, 31, 32, 33, 255, 256, 257, 1023, 1024, 1025, 100'003};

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

struct Remainder {
  unsigned buckets;

  BRUSHFIRE_HD unsigned operator()(Vertex id) const { return id % buckets; }
};

inline std::vector<Vertex> stably_split(std::vector<Vertex> ids, Remainder bucket_of) {
  std::stable_sort(ids.begin(), ids.end(), [&](Vertex a, Vertex b) { return bucket_of(a) < bucket_of(b); });
  return ids;
}

inline std::size_t count_before(const std::vector<Vertex>& ids, Remainder bucket_of, unsigned bucket) {
  return static_cast<std::size_t>(
      std::count_if(ids.begin(), ids.end(), [&](Vertex id) { return bucket_of(id) < bucket; }));
}

}  // namespace brushfire::test
