#pragma once

#include <brushfire/frontier/cpu/team.hpp>

#include <array>
#include <cstddef>
#include <utility>

namespace brushfire::detail::cpu {

/// Stably groups `in` by `bucket_of(item)` into `out`, and returns where each bucket starts, then the end.
/// The functor is asked twice for each item, and must answer the same.
template <std::size_t Buckets, class T, class BucketOf>
std::array<std::size_t, Buckets + 1> multisplit(const T* in, std::size_t count, T* out, BucketOf bucket_of) {
  std::array<std::size_t, Buckets + 1> starts{};
  std::array<std::array<std::size_t, Buckets>*, kMaxThreads> cursors_of{};
#pragma omp parallel num_threads(threads_for(count))
  {
    std::array<std::size_t, Buckets> cursors{};
    cursors_of[static_cast<std::size_t>(omp_get_thread_num())] = &cursors;
    const Share share = share_of(count);
    for (std::size_t i = share.begin; i < share.end; ++i) ++cursors[bucket_of(in[i])];
#pragma omp barrier
#pragma omp single
    {
      const auto threads = static_cast<std::size_t>(omp_get_num_threads());
      for (std::size_t bucket = 0, place = 0; bucket < Buckets; starts[++bucket] = place) {
        for (std::size_t thread = 0; thread < threads; ++thread) {
          place += std::exchange((*cursors_of[thread])[bucket], place);
        }
      }
    }
    for (std::size_t i = share.begin; i < share.end; ++i) out[cursors[bucket_of(in[i])]++] = in[i];
  }
  return starts;
}

}  // namespace brushfire::detail::cpu
